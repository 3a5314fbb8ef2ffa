"""`planBanquet`."""

import datetime as dt
from decimal import Decimal
from typing import Any

from pydantic import Field

from booking.planning.planner import Option, Party, Why, plan
from webmcp.tool import EVERY_VIEW, Call, Output, Paged, Tool

_OR_WAIT = "Offer the guest those in relax. If their own sitting is full, see joinWaitlist."


class Wishes(Paged, Party):
    pass


class Table(Output):
    set_id: str
    guests: int


class Described(Output):
    """What an option says for a person's sake. An order may come with these, and ignores them."""

    why: list[Why]
    set_names: list[str]
    day: str
    time: str
    also_at: list[str] | None = Field(description="That day's other sittings with room for it.")
    discount: Decimal | None


class Choice(Output):
    set_id: str | None = None
    table_plan: list[Table] | None = None
    date: dt.date
    sitting: str
    seating_type: str
    tables: int
    total: Decimal


class Offered(Described, Choice):
    pass


class Relaxed(Output):
    without: tuple[str, ...]
    option: Offered


class Options(Output):
    currency: str
    options: list[Offered]
    advice: str | None = None
    relax: list[Relaxed] | None = None
    next: str | None = None


def offered(option: Option) -> Offered:
    about: dict[str, Any] = {
        "why": option.why,
        "setNames": [str(served.title) for served in option.banquet.sets],
        "day": str(option.when.day.title),
        "time": option.when.hours,
        "alsoAt": [each.sitting.key for each in option.also_at] or None,
        "discount": option.banquet.discount or None,
    }
    return Offered.model_validate(option.as_json() | about)


def plan_banquet(call: Call, party: Wishes) -> Options:
    found = plan(call.catalog, party)
    relax = [Relaxed(without=way.without, option=offered(way.option)) for way in found.compromises]
    elsewhere = any({"date", "sitting", "seatingType"} & set(way.without) for way in relax)
    return Options(
        currency=call.catalog.currency,
        options=[offered(option) for option in found.options],
        advice=str(found.advice) or None,
        relax=relax or None,
        next=_OR_WAIT if elsewhere and call.catalog.festival.waitlist else None,
    )


PLAN = Tool(
    "planBanquet",
    "Plan a banquet",
    "Start here. Gives the best fit, the cheapest and the finest that can be booked now, with "
    "full totals; or says which wish to relax. Pass an option, without its total, to "
    "reserveTable, with the same partySize, dietary, children and addOns.",
    EVERY_VIEW,
    Wishes,
    plan_banquet,
    sells="tables",
    long=("options", "relax"),
)
