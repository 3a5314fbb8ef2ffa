"""`searchTakeaway` and `orderTakeaway`."""

import datetime as dt
from decimal import Decimal

from pydantic import Field

from booking.ordering.inputs import Date, Line
from booking.ordering.offers import listed_item
from booking.ordering.orders import TakeawayOrder
from booking.ordering.takeaway import open_windows, takeaway_terms_text, windows_in_time
from booking.stock.daily import DailyUse
from booking.stock.offers import public_offers
from festivals.catalog import Catalog
from festivals.matching import best_matches, searchable
from festivals.offers import Goods
from tenants.versions import per_version
from webmcp.tool import Call, Output, Paged, Tool
from webmcp.tools.info import Promotion, promotions
from webmcp.tools.menus import by_name_only
from webmcp.tools.reservations import ONLY_THE_GUEST, Prefill, Reviewed, review_order


class Search(Paged):
    query: Line = Field("", description="A dish, in English or Chinese.")
    date: Date | None = None


class Basket(Prefill, TakeawayOrder):
    pass


class Item(Output):
    id: str
    name: str
    total: Decimal
    left: int | None
    description: str | None


class Open(Output):
    window: str
    start: dt.datetime


class Shop(Output):
    currency: str
    terms: str
    offers: list[Promotion] | None
    dates: list[dt.date] | None
    windows: list[Open] | None
    items: list[Item]
    warning: str | None


@per_version
def _texts(catalog: Catalog) -> dict[str, str]:
    items = catalog.takeaway.items()
    return {key: searchable(key, item.title, item.description_text) for key, item in items}


def search_takeaway(call: Call, search: Search) -> Shop:
    catalog, date, coming = call.catalog, search.date, windows_in_time(call.catalog)
    that_day = open_windows(catalog, date) if date else {}
    use, offers = DailyUse(catalog, [date] if date else []), public_offers(catalog)
    found = (catalog.takeaway[key] for key in best_matches(search.query, _texts(catalog)))
    items = [
        Item(
            id=item.key,
            name=str(item.title),
            total=listed_item(catalog, item, offers, date).total,
            left=use.portions_left(item.pk, date) if date else None,
            description=item.description or item.description_zh or None,
        )
        for item in found
    ]
    windows = [
        Open(window=key, start=each.starts_at)
        for key, each in that_day.items()
        if each in coming and use.orders_left(each) > 0
    ]
    return Shop(
        currency=catalog.currency,
        terms=" ".join(text.en for text in takeaway_terms_text(catalog)),
        offers=promotions(catalog, [rule for rule in offers if Goods.TAKEAWAY in rule.goods]),
        dates=None if date else sorted({each.day.date for each in coming}),
        windows=windows if date else None,
        items=items,
        warning=by_name_only(search.query, items),
    )


def order_takeaway(call: Call, basket: Basket) -> Reviewed:
    return review_order(call, basket, basket)


SEARCH = Tool(
    "searchTakeaway",
    "Search takeaway",
    "List takeaway items, with totals that include tax, and the dates to order for. With a date, "
    "gives the windows that can be ordered for now, and how many of each capped item are left.",
    ("takeaway",),
    Search,
    search_takeaway,
    sells="takeaway",
    long=("windows", "items", "dates", "offers"),
)
ORDER = Tool(
    "orderTakeaway",
    "Order takeaway",
    f"Price a takeaway order for the guest to review. {ONLY_THE_GUEST} Nothing is held until then.",
    ("takeaway",),
    Basket,
    order_takeaway,
    writes=True,
    sells="takeaway",
)
