"""A family's meals in one shape, whether each is a booking or a row of an earlier year's book."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from booking.actors import Channel
from booking.models import Status, Table, Visit
from booking.stock.purchases import sold_sets
from festivals.calendar import year_of
from festivals.catalog import catalog_of


class Seat(NamedTuple):
    """One table. Its words are keys, but for those of a book that matched none."""

    set_id: str | None
    guests: int
    seating: str


class Meal(NamedTuple):
    visit_id: int
    family_id: int
    keep_table: bool | None
    reservation_id: int | None
    festival_id: int | None
    kind: str
    date: dt.date
    sitting: str
    tables: tuple[Seat, ...]
    by_invitation: bool
    status: str
    name: str
    phone: str
    email: str
    dietary: Sequence[str]
    wheelchair: bool
    notes: str

    @property
    def guests(self) -> int:
        return sum(table.guests for table in self.tables)

    @property
    def stood(self) -> bool:
        """Many restaurants never mark who arrived, so a confirmed party is taken to have come."""
        return self.status in (Status.CONFIRMED, Status.SEATED)

    @property
    def occasion(self) -> tuple[str, int]:
        return self.kind, year_of(self.kind, self.date)


_VISIT = ("id", "family", "keep_table")
_EITHER = ("status", "name", "phone", "email", "dietary", "wheelchair", "notes")


def meals_of(visits: QuerySet[Visit]) -> list[Meal]:
    """In order of date, in four queries for any number."""
    visits = visits.exclude(family=None)
    meals = _from_books(visits.filter(reservation=None)) + _booked(visits.exclude(reservation=None))
    return sorted(meals, key=lambda meal: (meal.date, meal.visit_id))


def _from_books(visits: QuerySet[Visit]) -> list[Meal]:
    rows = visits.values_list(*_VISIT, "kind", "date", "sitting", "tables", *_EITHER)
    return [
        Meal(pk, family, keep, None, None, kind, date, sitting, _seats(tables), False, *rest)
        for pk, family, keep, kind, date, sitting, tables, *rest in rows
    ]


def _seats(stored: list[list]) -> tuple[Seat, ...]:
    return tuple(Seat(*each) for each in stored)


def _booked(visits: QuerySet[Visit]) -> list[Meal]:
    own = (f"reservation__{name}" for name in ("festival", "day_sitting", "channel", *_EITHER))
    rows = list(visits.values_list(*_VISIT, "reservation", *own))
    catalogs = {pk: catalog_of(pk) for pk in {row[4] for row in rows}}
    seatings = {pk: x.seating.key for each in catalogs.values() for pk, x in each.slots.items()}
    tables = defaultdict(list)
    theirs = Table.objects.filter(reservation__visit__in=visits) if rows else Table.objects.none()
    seated = list(theirs.values_list("reservation", Cast("sold", TextField()), "guests", "slot"))
    sold = sold_sets({UUID(digest) for digest in {row[1] for row in seated} if digest})
    keys = {str(digest): served.key for digest, served in sold.items()}
    for party, digest, guests, slot in seated:
        tables[party].append(Seat(keys.get(digest), guests, seatings[slot]))
    meals = []
    for pk, family, keep, party, festival, sitting, channel, *rest in rows:
        kind, when = catalogs[festival].festival.kind, catalogs[festival].times[sitting]
        what = kind, when.day.date, when.sitting.key, tuple(tables[party])
        meals.append(
            Meal(pk, family, keep, party, festival, *what, channel == Channel.INVITE, *rest)
        )
    return meals
