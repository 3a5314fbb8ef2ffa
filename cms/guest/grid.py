"""The grid of days and sittings: what is open, nearly gone, full or closed."""

import datetime as dt
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple
from urllib.parse import urlencode

from django.utils.functional import cached_property
from django.utils.safestring import SafeString
from django.utils.timezone import now

from booking.stock.availability import Level, levels
from cms.guest.pages import page_path, part
from festivals.calendar import anchor, year_of
from festivals.catalog import Catalog
from festivals.models import DaySitting, Seating
from festivals.text import Text, date_text
from tenants.versions import per_version

FEW_TABLES = 3
LONGEST_UNPAGED = 12  # days; a longer festival is shown a week at a time

Stock = tuple[str, Text]  # a cell's state, and its words
_OPEN, _UNCOUNTED = ("open", Text("Open", "有位")), ("open", Text("Book", "订位"))
_PAST, _NOT_SELLING = ("past", Text("Too late", "已截止")), ("soon", Text("Not open", "未开放"))


class Cell(NamedTuple):
    key: str
    time: str
    title: Text
    state: str
    words: Text
    link: str = ""  # empty when it cannot be chosen
    chosen: bool = False
    why: Text = Text()


def stock_state(left: int) -> Stock:
    if not left:
        return "full", Text("Full", "已满")
    if left <= FEW_TABLES:
        return "few", Text(f"{left} left", f"剩{left}桌")
    return _OPEN


def serves(seating: Seating, set_id: str) -> bool:
    return not set_id or seating.takes(set_id)


def short_date(date: dt.date) -> Text:
    en, zh = date_text(date)
    return Text(en.rpartition(" ")[0], zh.partition("年")[2])


def days_to_come(catalog: Catalog) -> list[dt.date]:
    today = now().astimezone(catalog.outlet.zone).date()
    return [date for date in catalog.days if date >= today]


def read_date(typed: str | None) -> dt.date | None:
    """A date from a link. One that cannot be read selects nothing."""
    try:
        return dt.date.fromisoformat(typed or "")
    except ValueError:
        return None


@dataclass
class Grid:
    catalog: Catalog
    set_id: str = ""
    week: dt.date | None = None
    date: dt.date | None = None
    sitting: str = ""
    as_choices: bool = False  # radio buttons of a form, in place of links
    counted: bool = True  # a cached page cannot say what is left
    selling: bool = True

    def __post_init__(self) -> None:
        days = days_to_come(self.catalog) if self.counted else self.catalog.days
        dates = [date for date in days if self.catalog.sittings_on(date)]
        weeks = [dates]
        if len(dates) > LONGEST_UNPAGED:
            weeks = [list(week) for _, week in groupby(dates, lambda day: day.isocalendar()[:2])]
        shown = 0
        if len(weeks) > 1:
            wanted = self.week or self.date or self._feast(dates)
            shown = min(range(len(weeks)), key=lambda n: min(abs(d - wanted) for d in weeks[n]))
        self.dates = weeks[shown]
        self.first = self.dates[0].isoformat() if self.dates else ""
        self.earlier = weeks[shown - 1][0].isoformat() if shown else ""
        self.later = weeks[shown + 1][0].isoformat() if shown + 1 < len(weeks) else ""

    def _feast(self, dates: list[dt.date]) -> dt.date:
        """The eve, which is what most guests come for."""
        kind = self.catalog.festival.kind
        return anchor(kind, year_of(kind, dates[-1])) - dt.timedelta(days=1)

    @property
    def address(self) -> str:
        """Where this grid is refreshed from, but for its week."""
        query = {"set": self.set_id, "date": self.date or "", "sitting": self.sitting}
        return f"{page_path(self.catalog)}days/?{urlencode(query)}"

    @cached_property
    def counts(self) -> dict[int, Level]:
        slots = _slots(self.catalog, "")
        return levels(self.catalog, [pk for d in self.dates for _, pks in slots[d] for pk in pks])

    @cached_property
    def _too_late(self) -> dt.datetime:
        return now() + dt.timedelta(minutes=self.catalog.festival.cutoff_minutes)

    @property
    def sold_out(self) -> bool:
        """The days shown have sittings on sale, and not one table left for any set."""
        if not (self.counted and self.selling):
            return False
        slots, on_sale = _slots(self.catalog, ""), False
        for date in self.dates:
            sittings = self.catalog.sittings_on(date).values()
            for each, (starts_at, pks) in zip(sittings, slots[date], strict=True):
                if pks and not each.closed and starts_at > self._too_late:
                    if any(self.counts[pk].left() for pk in pks):
                        return False
                    on_sale = True
        return on_sale

    @property
    def rows(self) -> SafeString:
        catalog, slots, too_late = self.catalog, _slots(self.catalog, self.set_id), self._too_late

        def stock(starts_at: dt.datetime, pks: list[int]) -> Stock:
            if not self.selling:
                return _NOT_SELLING
            if not self.counted:
                return _UNCOUNTED
            if starts_at <= too_late:
                return _PAST
            return stock_state(sum(self.counts[pk].left() for pk in pks))

        rows = (
            _row(
                catalog,
                date,
                self.set_id,
                tuple(stock(*each) for each in slots[date]),
                self.sitting if date == self.date else None,
                self.as_choices,
            )
            for date in self.dates
        )
        return SafeString("".join(rows))


@per_version
def _slots(catalog: Catalog, set_id: str) -> dict[dt.date, list[tuple[dt.datetime, list[int]]]]:
    """Each day's sittings: when it starts, and its slots in which the set can be had."""

    def serving(each: DaySitting) -> list[int]:
        slots = catalog.slots_of(each).values()
        return [slot.pk for slot in slots if slot.tables and serves(slot.seating, set_id)]

    return {
        date: [(each.starts_at, serving(each)) for each in catalog.sittings_on(date).values()]
        for date in catalog.days
    }


@per_version
def _row(
    catalog: Catalog,
    date: dt.date,
    set_id: str,
    stocks: tuple[Stock, ...],
    chosen: str | None,
    as_choices: bool,
) -> str:
    """Most rows read the same from one request to the next, and rendering is the costly part."""
    sittings = catalog.sittings_on(date).items()
    cells = [
        _cell(catalog, each, set_id, stock, chosen=key == chosen)
        for (key, each), stock in zip(sittings, stocks, strict=True)
    ]
    return part(
        "day",
        date=date.isoformat(),
        written=short_date(date),
        title=catalog.days[date].title,
        cells=cells,
        as_choices=as_choices,
        marked=chosen is not None,
    )


def _cell(catalog: Catalog, each: DaySitting, set_id: str, stock: Stock, *, chosen: bool) -> Cell:
    date, key = each.day.date, each.sitting.key
    what = key, f"{each.starts_at:%H:%M}", each.sitting.title
    seatings = [slot.seating for slot in catalog.slots_of(each).values() if slot.tables]
    if each.closed or not seatings:
        return Cell(*what, "closed", Text("Closed", "休息"), why=each.closed_text)
    if set_id and not (catalog.served_at(set_id, each) and any(s.takes(set_id) for s in seatings)):
        return Cell(*what, "closed", Text("Not served", "不供应"))
    if stock in (_PAST, _NOT_SELLING):
        return Cell(*what, *stock)
    link = f"{page_path(catalog)}book/?date={date}&sitting={key}"
    return Cell(*what, *stock, link + (f"&setId={set_id}" if set_id else ""), chosen)
