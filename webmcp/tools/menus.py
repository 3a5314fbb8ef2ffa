"""`searchSetMenus` and `getSetMenuDetails`."""

import datetime as dt
from collections.abc import Sized
from decimal import Decimal

from pydantic import Field

from booking.ordering.choices import day_of, one_of
from booking.ordering.inputs import Count, Date, Key, Line, Sum
from booking.ordering.offers import listed_set
from booking.ordering.orders import Diets
from booking.ordering.tables import served_on
from booking.planning.layouts import layouts_with
from booking.planning.planner import within
from booking.stock.offers import public_offers
from festivals.allergens import allergens_text, is_about_allergy, names_an_allergen
from festivals.catalog import Catalog
from festivals.dietary import DIETARY_TEXT
from festivals.matching import best_matches, searchable
from festivals.offer_words import offer_text
from festivals.offers import OfferRule
from festivals.sets import ServedSet
from tenants.versions import per_version
from webmcp.tool import Call, Output, Paged, Tool


class Search(Paged):
    query: Line = Field("", description="A dish, name or allergen, in English or Chinese.")
    party_size: Count | None = None
    max_total: Sum | None = Field(None, description="With service and tax.")
    dietary: Diets = []
    date: Date | None = None


class Found(Output):
    set_id: str
    name: str
    guests: int
    tables: int | None = None
    total: Decimal
    discount: Decimal | None
    dietary: tuple[str, ...] | None
    varies_by_day: bool | None
    allergens: str | None = None  # when the query is about one


class Menus(Output):
    currency: str
    menus: list[Found]
    warning: str | None


@per_version
def _texts(catalog: Catalog) -> dict[str, str]:
    return {
        key: searchable(
            key,
            menu.title,
            menu.description_text,
            *(course.title for course in menu.courses.all()),
            *(DIETARY_TEXT[tag] for tag in menu.dietary),
        )
        for key, menu in catalog.menus.items()
    }


@per_version
def _unusual_days(catalog: Catalog) -> dict[str, dict[dt.date, ServedSet]]:
    """For each set, the days on which it costs otherwise or, if it is not sold on all, its days."""
    return {
        key: {
            date: served
            for date in catalog.days
            if (served := catalog.served(key, date))
            and (menu.only_listed_days or served.price != menu.price)
        }
        for key, menu in catalog.menus.items()
    }


@per_version
def _priced(
    catalog: Catalog, party_size: int | None, date: dt.date | None, offers: tuple[OfferRule, ...]
) -> list[Found]:
    def found(served: ServedSet, total: Decimal, off: Decimal | None, tables: int | None) -> Found:
        some_days = off and any(rule.automatic and rule.excluded_dates for rule in offers)
        return Found(
            set_id=served.key,
            name=str(served.title),
            guests=party_size or served.size,
            tables=tables,
            total=total,
            discount=off or None,
            dietary=served.dietary or None,
            varies_by_day=(not date and bool(some_days or _unusual_days(catalog)[served.key]))
            or None,
        )

    if party_size is None:
        sets = (catalog.served(key, date) for key in catalog.menus)
        tags = ((served, *listed_set(catalog, served, offers, date)) for served in sets if served)
        return [found(each, total, s.discount if s else None, None) for each, total, s in tags]
    ways = layouts_with(catalog, party_size, offers)
    ways = [way for way in ways if date is None or date in way.dates]
    ways.sort(key=lambda way: -way.discount)
    # Each set as `reserveTable` lays it out by default, and at its usual price if it has one.
    ways.sort(key=lambda way: (way.served.price != catalog.menus[way.served.key].price, way.tables))
    chosen = {way.served.key: way for way in reversed(ways)}.values()
    best_first = sorted(chosen, key=lambda way: (way.misfit, way.total))
    return [found(way.served, way.total, way.discount, way.tables) for way in best_first]


def search_set_menus(call: Call, search: Search) -> Menus:
    catalog = call.catalog
    if search.date:
        day_of(catalog, search.date)
    matches = set(best_matches(search.query, _texts(catalog)))
    allergy = names_an_allergen(search.query)
    if is_about_allergy(search.query) or (allergy and not matches):
        matches = set(catalog.menus)  # a set that was left out would read as safe
    menus = [
        menu
        for menu in _priced(catalog, search.party_size, search.date, public_offers(catalog))
        if menu.set_id in matches
        and within(menu.total, search.max_total)
        and set(search.dietary) <= set(menu.dietary or ())
    ]
    if allergy:
        said = {key: allergens_text(menu.allergens).en for key, menu in catalog.menus.items()}
        menus = [menu.model_copy(update={"allergens": said[menu.set_id]}) for menu in menus]
    return Menus(currency=catalog.currency, menus=menus, warning=by_name_only(search.query, menus))


def by_name_only(query: str, found: Sized) -> str | None:
    """For a search whose result might be taken to say what the food is free of."""
    if not names_an_allergen(query) and (found or not query):
        return None
    return (
        "This searches names, not ingredients. Unless its allergens are recorded, any dish may "
        "contain what was asked about, whether it is listed here or not. Ask the restaurant."
    )


class Which(Paged):
    set_id: Key
    date: Date | None = None


class DayPrice(Output):
    date: dt.date
    price: Decimal
    total: Decimal


class Details(Output):
    set_id: str
    name: str
    guests: int
    per_head: bool | None
    price: Decimal
    child_price: Decimal | None
    child_up_to: int | None
    basis: str
    total: Decimal
    offer: str | None  # already taken off the total
    currency: str
    extra_chairs: int | None
    extra_guest_price: Decimal | None
    dietary: tuple[str, ...]
    allergens: str
    only_on_days: bool | None
    courses: list[str]
    days: list[DayPrice] | None
    description: str | None


def get_set_menu_details(call: Call, which: Which) -> Details:
    catalog = call.catalog
    menu = one_of(catalog.menus, which.set_id, "setId")
    served = (
        served_on(catalog, menu.key, day_of(catalog, which.date)) if which.date else menu.served()
    )
    offers = public_offers(catalog)
    total, saving = listed_set(catalog, served, offers, which.date)
    days = [
        DayPrice(date=date, price=there.price, total=listed_set(catalog, there, offers, date).total)
        for date, there in _unusual_days(catalog)[menu.key].items()
    ]
    return Details(
        set_id=served.key,
        name=str(served.title),
        guests=served.size,
        per_head=served.per_head or None,
        price=served.price,
        basis=served.basis,
        child_price=served.child_price,
        child_up_to=None if served.child_price is None else menu.child_up_to,
        total=total,
        offer=f"{saving.rule.title.en}: {offer_text(catalog, saving.rule).en}" if saving else None,
        currency=catalog.currency,
        extra_chairs=None if served.per_head else served.extra_chairs,
        extra_guest_price=None if served.per_head else served.extra_guest_price,
        dietary=served.dietary,
        allergens=allergens_text(menu.allergens).en,
        only_on_days=menu.only_listed_days or None,
        courses=[str(course) for course in served.courses],
        days=days or None,
        description=str(menu.description_text) or None,
    )


SEARCH = Tool(
    "searchSetMenus",
    "Search set menus",
    "List set menus, with totals that include service and tax. With partySize, totals are for "
    "the party and the closest fit comes first. Dietary tags are the restaurant's own; noPork "
    "does not mean halal.",
    ("home",),
    Search,
    search_set_menus,
    sells="tables",
    long=("menus",),
)
DETAILS = Tool(
    "getSetMenuDetails",
    "Read a set menu",
    "One set's courses, allergens and prices. price is before service and tax, and total after "
    "them.",
    ("home", "set"),
    Which,
    get_set_menu_details,
    sells="tables",
    long=("courses", "days", "description"),
)
