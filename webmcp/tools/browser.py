"""The tools that the page runs itself, in `static/webmcp`."""

from booking.ordering.inputs import Count, Date, Input, Key
from webmcp.tool import EVERY_VIEW, Tool, View


class Destination(Input):
    view: View
    set_id: Key | None = None
    date: Date | None = None
    sitting: Key | None = None
    party_size: Count | None = None
    seating_type: Key | None = None


OPEN_VIEW = Tool(
    "openView",
    "Open a view",
    "Show the guest a view, with choices filled in, and get its tools. reserveTable is in "
    "booking and orderTakeaway in takeaway; changing and cancelling are in manage.",
    EVERY_VIEW,
    Destination,
)
PAGE_STATE = Tool(
    "getPageState",
    "Read the page",
    "What the guest sees now: the view, their choices, its tools and any open review.",
    EVERY_VIEW,
    Input,
)
