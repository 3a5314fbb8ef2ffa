"""`planBanquet`."""

from typing import Any

from booking.planning.planner import Party, plan
from webmcp.tool import EVERY_VIEW, Call, Output, Tool


class Relaxed(Output):
    without: tuple[str, ...]
    option: dict[str, Any]


class Options(Output):
    currency: str
    options: list[dict[str, Any]]
    advice: str | None = None
    relax: list[Relaxed] | None = None


def plan_banquet(call: Call, party: Party) -> Options:
    found = plan(call.catalog, party)
    relax = [Relaxed(without=way.without, option=way.option.as_json()) for way in found.compromises]
    return Options(
        currency=call.catalog.currency,
        options=[option.as_json() for option in found.options],
        advice=str(found.advice) or None,
        relax=relax or None,
    )


PLAN = Tool(
    "planBanquet",
    "Start here. Gives up to three options that can be booked now, best first, with full totals; "
    "or says which wish to relax. Pass an option, without its total, and partySize to "
    "reserveTable.",
    EVERY_VIEW,
    Party,
    plan_banquet,
    sells="tables",
)
