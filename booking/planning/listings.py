"""Tables across the restaurants that chose to be listed.

Each has a summary in the public schema, which rules most out before their own is read. It is
made anew when a search finds that the restaurant's version has risen.
"""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from pydantic import BaseModel, Field

from booking.ordering.inputs import Count, Date, Input, Key, Line, Sum, invalid
from booking.ordering.orders import Diets
from booking.planning.planner import Option, Party, options_for, within
from festivals.catalog import Catalog, catalog_of, festival_ids
from festivals.countries import COUNTRIES
from festivals.matching import has_every_word, searchable
from festivals.offers import Benefit
from festivals.prices import ZERO
from festivals.refusals import Refusal
from festivals.sets import ServedSet
from tenants.context import entered
from tenants.models import Listing, Restaurant

CURRENCIES = sorted(country.currency for country in COUNTRIES.values())


class Wanted(Input):
    party_size: Count
    date: Date
    max_total: Sum | None = Field(None, description="For the party, with service and tax.")
    currency: Key | None = Field(None, description="Only restaurants that charge in this.")
    dietary: Diets = []
    query: Line = Field("", description="A place, a restaurant or a dish, in English or Chinese.")


class Found(NamedTuple):
    catalog: Catalog
    option: Option


class _Summary(BaseModel):
    """Of one festival. It may let through a party that does not fit, but never the reverse."""

    festival_id: int
    dates: set[dt.date]
    most_guests: int
    diets: list[set[str]]
    least_a_guest: Decimal
    words: str

    def may_fit(self, wanted: Wanted) -> bool:
        return (
            wanted.date in self.dates
            and wanted.party_size <= self.most_guests
            and any(set(wanted.dietary) <= tags for tags in self.diets)
            and within(self.least_a_guest * wanted.party_size, wanted.max_total)
            and has_every_word(wanted.query, self.words)
        )


def find_tables(wanted: Wanted) -> Iterator[Found]:
    """The best fit at each, in order of name. A restaurant is read only when it is reached."""
    restaurants = Restaurant.objects.filter(listed=True, ready=True, suspended=False)
    if wanted.currency:
        if wanted.currency.upper() not in CURRENCIES:
            names = ", ".join(CURRENCIES)
            raise invalid("currency", "Choose one of: {names}.", "请选择：{names}。", names=names)
        restaurants = restaurants.filter(currency=wanted.currency.upper())
    party = Party(**wanted.model_dump(include={"party_size", "date", "max_total", "dietary"}))
    for restaurant in restaurants.select_related("listing").order_by("name", "pk"):
        for summary in _summaries(restaurant):
            if summary.may_fit(wanted):
                yield from _best_at(restaurant, summary.festival_id, party)


def _best_at(restaurant: Restaurant, festival_id: int, party: Party) -> list[Found]:
    with entered(restaurant), suppress(Refusal):  # such as that booking has not opened
        catalog = catalog_of(festival_id)
        return [Found(catalog, option) for option in options_for(catalog, party)[:1]]
    return []


def _summaries(restaurant: Restaurant) -> list[_Summary]:
    listing: Listing | None = getattr(restaurant, "listing", None)
    if listing and listing.version == restaurant.version:
        return [_Summary.model_validate(each) for each in listing.festivals]
    with entered(restaurant):
        catalogs = [catalog_of(pk) for pk in festival_ids().values()]
        summaries = [_summary(each) for each in catalogs if each.festival.published and each.menus]
    made = {"version": restaurant.version}
    festivals = [each.model_dump(mode="json") for each in summaries]
    Listing.objects.update_or_create(made | {"festivals": festivals}, restaurant=restaurant)
    return summaries


def _summary(catalog: Catalog) -> _Summary:
    slots = [slot for slot in catalog.slots.values() if slot.tables and not slot.day_sitting.closed]
    most, menus = catalog.festival.max_online_tables, catalog.menus.values()
    return _Summary(
        festival_id=catalog.festival.pk,
        dates={slot.day_sitting.day.date for slot in slots},
        most_guests=max((min(s.tables, most) * s.seating.max_guests for s in slots), default=0),
        diets=[set(menu.dietary) for menu in menus],
        least_a_guest=_least_a_guest(catalog),
        words=searchable(
            catalog.restaurant_title,
            catalog.festival.title,
            catalog.outlet.title,
            catalog.outlet.address_text,
            *(menu.title for menu in menus),
            *(course.title for menu in menus for course in menu.courses.all()),
        ),
    )


def _least_a_guest(catalog: Catalog) -> Decimal:
    """Before service and tax, and with the best offer that is for everyone."""
    offers = [rule for rule in catalog.offer_rules if rule.automatic and not rule.gift_id]
    if any(rule.benefit != Benefit.PERCENT for rule in offers):
        return ZERO
    sets = {catalog.served(key, date) for key in catalog.menus for date in catalog.days}
    least = min((_a_guest(served) for served in sets if served), default=ZERO)
    # In whole units, so that no rounding of a real bill can go below it.
    return least * (100 - max((rule.value for rule in offers), default=ZERO)) // 100


def _a_guest(served: ServedSet) -> Decimal:
    return min(served.amount(n) / n for n in (served.size, served.size + served.extra_chairs))
