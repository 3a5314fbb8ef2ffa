"""A festival's running totals, which cost the same to read for any number of reservations.

kind      key           detail             count     and
bookings  the channel   the day made       bookings  their tables, guests and value
sets      a `SoldSet`                      tables    their guests
addOns    its name      that in Chinese    portions
money     the method    the kind of entry  entries   their amount

All but money is of the reservations that use tables now.
"""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from django.utils.timezone import now

from booking.desk.triggers import FIGURES, KEYS, SUMS, TOTAL, of_parties
from festivals.catalog import Catalog
from tenants.prepared import rows

_LAPSING = "party.status = 'held' AND party.lapses AND party.hold_until > %(now)s"
_PARTS = f"""(
    SELECT {KEYS}, {FIGURES} FROM {TOTAL} UNION ALL {of_parties("booking_reservation", _LAPSING)}
) parts WHERE festival = %(festival)s"""
_OF_FESTIVAL = f"""
    SELECT kind, key, detail, {SUMS} FROM {_PARTS} GROUP BY kind, key, detail HAVING sum(count) <> 0
"""
_OF_SITTINGS = f"""
    SELECT kind, key, detail,
           array_agg(sitting), array_agg(count), array_agg(guests), array_agg(count * held::int)
    FROM {_PARTS} AND sitting IN (SELECT unnest(%(sittings)s::bigint[])) GROUP BY kind, key, detail
"""


class Sum(NamedTuple):
    key: str
    detail: str
    number: int
    tables: int
    guests: int
    amount: Decimal


class Sales(NamedTuple):
    """Of one set or add-on, in columns. A sitting may come twice, and its parts may cancel out."""

    key: str
    detail: str
    sittings: list[int]
    numbers: list[int]
    guests: list[int]
    on_hold: list[int]


def festival_totals(catalog: Catalog) -> dict[str, list[Sum]]:
    """By kind, as of one instant."""
    found = defaultdict(list)
    for kind, *row in rows(_OF_FESTIVAL, {"festival": catalog.festival.pk, "now": now()}):
        found[kind].append(Sum(*row))
    return found


def sales_at(catalog: Catalog, sittings: Iterable[int]) -> dict[str, list[Sales]]:
    """Sets and add-ons, by kind."""
    found = defaultdict(list)
    asked = {"festival": catalog.festival.pk, "sittings": list(sittings), "now": now()}
    for kind, *row in rows(_OF_SITTINGS, asked):
        found[kind].append(Sales(*row))
    return found
