"""One feast at every outlet, each against where it stood a year ago."""

import datetime as dt
from dataclasses import astuple, dataclass
from decimal import Decimal

from django.db.models import Count, F, Sum
from django.utils.timezone import localdate

from booking.desk.overview import overview
from booking.models import Reservation, Status
from festivals.calendar import Kind, anchor, same_day_in, year_of
from festivals.catalog import Catalog
from festivals.prices import ZERO
from festivals.sisters import season_of


@dataclass(frozen=True)
class Sales:
    bookings: int = 0
    tables: int = 0
    value: Decimal = ZERO

    def __add__(self, other: Sales) -> Sales:
        return Sales(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Standing:
    catalog: Catalog | None  # none for all of them together
    sales: Sales
    last_year: Sales | None
    received: Decimal
    awaited: Decimal


def standings(catalog: Catalog) -> list[Standing]:
    """A row for each festival of the season and, if there are several, one for all."""
    earlier = season_of(catalog, years_ago=1)
    season = season_of(catalog)
    if len(season) < 2 and not earlier:
        return []
    rows = [_standing(each, earlier) for each in season]
    if len(rows) < 2:
        return rows
    known = [row.last_year for row in rows if row.last_year]
    together = Standing(
        None,
        sum((row.sales for row in rows), Sales()),
        sum(known, Sales()) if known else None,
        sum((row.received for row in rows), ZERO),
        sum((row.awaited for row in rows), ZERO),
    )
    return [*rows, together]


def _standing(catalog: Catalog, earlier: list[Catalog]) -> Standing:
    money, today = overview(catalog), localdate(timezone=catalog.outlet.zone)
    own = [each for each in earlier if each.outlet == catalog.outlet]
    before = min(own, key=lambda each: _apart(each, catalog), default=None)
    return Standing(
        catalog,
        _sales(catalog, dt.date.max),
        _sales(before, _a_year_before(catalog, today)) if before else None,
        sum(money.received.values(), ZERO),
        money.awaited,
    )


def _apart(earlier: Catalog, catalog: Catalog) -> dt.timedelta:
    return abs(min(earlier.days) - _a_year_before(catalog, min(catalog.days)))


def _a_year_before(catalog: Catalog, day: dt.date) -> dt.date:
    """As many days before last year's feast as `day` is before this one."""
    kind = catalog.festival.kind
    if kind == Kind.PLAIN:
        return same_day_in(kind, day, day.year - 1)
    year = year_of(kind, min(catalog.days))
    return day - (anchor(kind, year) - anchor(kind, year - 1))


def _sales(catalog: Catalog, until: dt.date) -> Sales:
    """A no-show counts, since it was a booking like any other until its day."""
    kept = Reservation.objects.standing() | Reservation.objects.filter(status=Status.NO_SHOW)
    figures = kept.filter(festival=catalog.festival, made_on__lte=until).aggregate(
        bookings=Count("id"),
        tables=Sum("table_count", default=0),
        value=Sum(F("subtotal") + F("service") + F("tax"), default=ZERO),
    )
    return Sales(**figures)
