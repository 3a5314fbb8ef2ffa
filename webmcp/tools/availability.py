"""`checkAvailability`."""

import datetime as dt
from itertools import islice
from typing import Any

from django.utils.timezone import now
from pydantic import Field

from booking.ordering.choices import day_of, one_of, require_open, sitting_of, sittings_meant
from booking.ordering.inputs import Count, Date, Key
from booking.ordering.pricing import require_in_time
from booking.ordering.tables import check_set, served_on
from booking.planning.alternatives import MOST, nearest_sittings
from booking.planning.layouts import a_la_carte_layouts, layouts
from booking.stock.availability import Tally
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.refusals import Code, Refusal
from festivals.sets import A_LA_CARTE
from tenants.versions import per_version
from webmcp.tool import Call, Output, Paged, Tool


class When(Paged):
    date: Date
    sitting: Key | None = None
    party_size: Count | None = None
    seating_type: Key | None = None
    set_id: Key | None = None


class Open(Output):
    sitting: str
    start: dt.datetime
    tables_left: dict[str, int]
    fits_party: list[str] | None  # the seatings in which it can be booked
    a_la_carte: bool | None = Field(alias="alaCarte")


class Availability(Output):
    as_of: dt.datetime
    opens_at: dt.datetime | None
    sittings: list[Open]


def check_availability(call: Call, when: When) -> Availability:
    catalog, moment = call.catalog, now().astimezone(call.catalog.outlet.zone)
    set_id = one_of(catalog.menus, when.set_id, "setId").key if when.set_id else None
    try:
        sittings = _sittings(catalog, when, moment)
        seatings = _seatings(catalog, when, set_id)
    except Refusal as refusal:
        if refusal.code != Code.INVALID_INPUT:
            refusal.alternatives = _alternatives(catalog, when, set_id)
        raise
    tally, opens = Tally(catalog), catalog.festival.opens_at
    needed = _tables_needed(catalog, when.party_size, when.date, set_id) if when.party_size else {}

    def counted(day_sitting: DaySitting) -> Open:
        slots = catalog.slots_of(day_sitting)
        offered = (key for key in seatings if key in slots)
        left = {key: tally.left(day_sitting, key) for key in offered}
        plain = bool(catalog.served_at(A_LA_CARTE.key, day_sitting))
        needs = needed
        if plain and when.party_size and not set_id:
            needs = needed | _tables_a_la_carte(catalog, when.party_size)
        fits = [key for key, n in left.items() if key in needs and n >= needs[key]]
        return Open(
            sitting=day_sitting.sitting.key,
            start=day_sitting.starts_at,
            tables_left=left,
            fits_party=fits if when.party_size else None,
            a_la_carte=plain or None,
        )

    return Availability(
        as_of=moment.replace(microsecond=0),
        opens_at=opens.astimezone(moment.tzinfo) if opens and opens > moment else None,
        sittings=[counted(each) for each in tally.each(sittings)],
    )


def _sittings(catalog: Catalog, when: When, moment: dt.datetime) -> list[DaySitting]:
    terms = catalog.terms()
    meant = sittings_meant(catalog, when.sitting)
    served = catalog.sittings_on(day_of(catalog, when.date).date).values()
    that_day = [each for each in served if each.sitting.key in meant]
    if when.sitting and len(that_day) < 2:
        named = that_day[0] if that_day else sitting_of(catalog, when.date, min(meant))
        require_open(named)
        require_in_time(catalog, terms, named.starts_at)
        return [named]
    return [each for each in that_day if not each.closed and moment < terms.cutoff(each.starts_at)]


def _seatings(catalog: Catalog, when: When, set_id: str | None) -> list[str]:
    if set_id:
        served_on(catalog, set_id, catalog.days[when.date])
    if when.seating_type:
        named = one_of(catalog.seatings, when.seating_type, "seatingType")
        if set_id:
            check_set(catalog, named, set_id)
        return [named.key]
    return [key for key, each in catalog.seatings.items() if not set_id or each.takes(set_id)]


@per_version
def _tables_needed(
    catalog: Catalog, party_size: int, date: dt.date, set_id: str | None
) -> dict[str, int]:
    """The fewest tables in each seating that the rules let this party have."""
    needed: dict[str, int] = {}
    for way in layouts(catalog, party_size):
        if date in way.dates and set_id in (None, way.served.key):
            needed[way.seating.key] = min(way.tables, needed.get(way.seating.key, way.tables))
    return needed


@per_version
def _tables_a_la_carte(catalog: Catalog, party_size: int) -> dict[str, int]:
    return {way.seating.key: way.tables for way in a_la_carte_layouts(catalog, party_size)}


def _alternatives(catalog: Catalog, when: When, set_id: str | None) -> list[dict[str, Any]]:
    tally = Tally(catalog)
    seatings = sorted(catalog.seatings.values(), key=lambda each: each.key != when.seating_type)

    def free_seating(day_sitting: DaySitting) -> str | None:
        date = day_sitting.day.date
        if when.party_size:
            needed = _tables_needed(catalog, when.party_size, date, set_id)
        else:
            served = not set_id or catalog.served(set_id, date)
            needed = {s.key: 1 for s in seatings if served and (not set_id or s.takes(set_id))}
        keys = (each.key for each in seatings if each.key in needed)
        return next((key for key in keys if tally.left(day_sitting, key) >= needed[key]), None)

    found = (
        {"date": each.day.date.isoformat(), "sitting": each.sitting.key, "seatingType": seating}
        for each in tally.each(nearest_sittings(catalog, when.date, when.sitting))
        if (seating := free_seating(each))
    )
    return list(islice(found, MOST))


CHECK = Tool(
    "checkAvailability",
    "Check free tables",
    "Count the tables left now at a day's open sittings, by seating. It holds nothing.",
    ("set", "booking"),
    When,
    check_availability,
    sells="tables",
    long=("sittings",),
)
