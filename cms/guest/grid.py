"""The grid of days and sittings: what is open, nearly gone, full or closed."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple
from urllib.parse import urlencode

from django.utils.safestring import SafeString
from django.utils.timezone import now

from booking.availability import Level, levels
from cms.guest.pages import page_path, part
from festivals.calendar import anchor
from festivals.catalog import Catalog
from festivals.models import DaySitting, Seating
from festivals.text import Text, date_text

FEW_TABLES = 3
LONGEST_UNPAGED = 12  # days; a longer festival is shown a week at a time


class Cell(NamedTuple):
    key: str
    time: str
    title: Text
    state: str
    words: Text
    link: str = ""  # empty when it cannot be chosen
    chosen: bool = False
    why: Text = Text()


def stock_state(left: int) -> tuple[str, Text]:
    if not left:
        return "full", Text("Full", "已满")
    if left <= FEW_TABLES:
        return "few", Text(f"{left} left", f"剩{left}桌")
    return "open", Text("Open", "有位")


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
        return anchor(self.catalog.festival.kind, dates[-1].year) - dt.timedelta(days=1)

    def _sittings(self, date: dt.date) -> list[DaySitting]:
        return list(self.catalog.sittings_on(date).values())

    @property
    def address(self) -> str:
        """Where this grid is refreshed from, but for its week."""
        query = {"set": self.set_id, "date": self.date or "", "sitting": self.sitting}
        return f"{page_path(self.catalog)}days/?{urlencode(query)}"

    @cached_property
    def counts(self) -> dict[int, Level]:
        catalog = self.catalog
        sittings = [each for date in self.dates for each in self._sittings(date)]
        return levels(catalog, [s.pk for each in sittings for s in catalog.slots_of(each).values()])

    @property
    def rows(self) -> SafeString:
        catalog, counts = self.catalog, self.counts if self.counted else None
        too_late = now() + dt.timedelta(minutes=catalog.festival.cutoff_minutes)
        rows = (
            _row(
                date,
                catalog.days[date].title,
                tuple(self._cell(each, counts, too_late) for each in self._sittings(date)),
                self.as_choices,
                date == self.date,
            )
            for date in self.dates
        )
        return SafeString("".join(rows))

    def _cell(
        self, each: DaySitting, counts: dict[int, Level] | None, too_late: dt.datetime
    ) -> Cell:
        catalog, date, key = self.catalog, each.day.date, each.sitting.key
        what = key, f"{each.starts_at:%H:%M}", each.sitting.title
        slots = [slot for slot in catalog.slots_of(each).values() if slot.tables]
        if each.closed or not slots:
            return Cell(*what, "closed", Text("Closed", "休息"), why=each.closed_text)
        slots = [slot for slot in slots if serves(slot.seating, self.set_id)]
        if self.set_id and not (slots and catalog.offer(self.set_id, date)):
            return Cell(*what, "closed", Text("Not served", "不供应"))
        if counts is None:
            state, words = "open", Text("Book", "订位")
        elif each.starts_at <= too_late:
            return Cell(*what, "past", Text("Too late", "已截止"))
        else:
            state, words = stock_state(sum(counts[slot.pk].left() for slot in slots))
        link = f"{page_path(catalog)}book/?date={date}&sitting={key}"
        link += f"&setId={self.set_id}" if self.set_id else ""
        return Cell(*what, state, words, link, (date, key) == (self.date, self.sitting))


@lru_cache(maxsize=4096)
def _row(
    date: dt.date, title: Text, cells: tuple[Cell, ...], as_choices: bool, marked: bool
) -> str:
    """Most rows read the same from one request to the next, and rendering is the costly part."""
    return part(
        "day",
        date=date.isoformat(),
        written=short_date(date),
        title=title,
        cells=cells,
        as_choices=as_choices,
        marked=marked,
    )
