"""`findTables`, the one tool of the platform's own address."""

from itertools import islice

from booking.guests.links import page_url
from booking.planning.listings import Wanted, find_tables
from webmcp.tool import Output, Paged, Tool
from webmcp.tools.planning import Offered, offered

_MORE_THAN_FIT = 5  # in one result, so that it ends with `nextOffset` if there are more
_NONE = (
    "No listed restaurant has such a table on that date. Try another date or fewer wishes. "
    "Restaurants that chose not to be listed were not searched."
)


class Search(Paged, Wanted):
    pass


class Place(Output):
    name: str
    address: str
    page: str
    mcp: str
    currency: str
    option: Offered


class Places(Output):
    restaurants: list[Place]
    advice: str | None


def find(_: None, search: Search) -> Places:
    places = [
        Place(
            name=str(catalog.restaurant_title),
            address=catalog.outlet.address,
            page=page_url(catalog),
            mcp=page_url(catalog, "mcp"),
            currency=catalog.currency,
            option=offered(option),
        )
        for catalog, option in islice(find_tables(search), search.offset + _MORE_THAN_FIT)
    ]
    return Places(restaurants=places, advice=None if places else _NONE)


FIND = Tool(
    "findTables",
    "Find tables at any restaurant",
    "Find restaurants that can seat a party for a festival banquet on a date, each with its best "
    "fit and full total. maxTotal is in each restaurant's own currency, so give currency with "
    "it. To book, send the guest to page, or call reserveTable at mcp with the option, without "
    "its total, and partySize.",
    (),
    Search,
    find,
    long=("restaurants",),
)
