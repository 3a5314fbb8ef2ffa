"""The dashboard's charts, as the shares that CSS draws. Every bar carries its own figure."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from booking.stock.availability import levels
from booking.stock.daily import DailyUse
from cms.desk.wording import short_time
from festivals.catalog import Catalog
from festivals.models import Day, DaySitting

MOST_COLUMNS = 45


@dataclass(frozen=True)
class Bar:
    label: str
    figure: str
    percent: int


@dataclass(frozen=True)
class Fullness:
    sitting: DaySitting
    used: int
    held: int
    tables: int

    @property
    def percent(self) -> int:
        return 100 * self.used // max(1, self.tables)

    @property
    def confirmed_percent(self) -> int:
        return 100 * (self.used - self.held) // max(1, self.tables)


def bars(
    values: Iterable[tuple[str, int | Decimal]], show: Callable[[Any], str] = "{:,}".format
) -> list[Bar]:
    rows = list(values)
    most = max((value for _label, value in rows), default=0)
    return [Bar(label, show(n), round(100 * n / most) if n > 0 else 0) for label, n in rows]


def over_time(counts: Mapping[dt.date, int], today: dt.date) -> tuple[list[Bar], int]:
    """A column for each day from the first booking or, over a long season, for each few days."""
    if not counts:
        return [], 1
    first, last = min(counts), max(max(counts), min(today, max(counts) + dt.timedelta(days=7)))
    first = min(first, last - dt.timedelta(days=13))
    step = (last - first).days // MOST_COLUMNS + 1
    columns = [0] * ((last - first).days // step + 1)
    for date, count in counts.items():
        columns[(date - first).days // step] += count
    starts = (first + dt.timedelta(days=n * step) for n in range(len(columns)))
    # Translators: a date format, as in Django's `date` filter.
    return bars(zip((format_date(date, _("j M")) for date in starts), columns, strict=True)), step


def fullness(catalog: Catalog, sittings: Iterable[DaySitting]) -> dict[int, Fullness]:
    slots = {each: [slot.pk for slot in catalog.slots_of(each).values()] for each in sittings}
    counted = levels(catalog, [pk for each in slots.values() for pk in each])
    found = {}
    for sitting, ids in slots.items():
        own = [counted[pk] for pk in ids if pk in counted]
        on_offer = "used" if sitting.closed else "tables"  # a closed one's are only remembered
        sums = (sum(getattr(level, name) for level in own) for name in ("used", "held", on_offer))
        found[sitting.pk] = Fullness(sitting, *sums)
    return found


def window_bars(catalog: Catalog) -> list[Bar]:
    """Each open window's orders, out of the most that it takes."""
    windows = [each for each in catalog.windows.values() if not each.closed]
    use, found = DailyUse(catalog, {each.day.date for each in windows}), []
    for each in windows:
        orders, most = use.orders(each), each.sitting.most_orders or 0
        percent = min(100, 100 * orders // max(1, most))
        found.append(Bar(short_time(each), f"{orders} / {most}", percent))
    return found


def fullness_grid(catalog: Catalog) -> list[tuple[Day, list[Fullness | None]]]:
    cells = fullness(catalog, catalog.day_sittings.values())
    rows = [(day, catalog.sittings_on(date)) for date, day in catalog.days.items()]
    return [
        (day, [cells[own[key].pk] if key in own else None for key in catalog.sittings])
        for day, own in rows
    ]
