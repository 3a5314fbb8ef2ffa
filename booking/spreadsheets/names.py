"""Matching a book's words to the festival's own days, sittings, seatings and sets."""

import datetime as dt
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache

from django.utils.translation import gettext as _

from booking.models.reservation import STATUS_TEXT
from booking.spreadsheets.dates import Days, UnknownDay
from booking.spreadsheets.reader.cells import bare, folded, read_amount, read_times
from booking.spreadsheets.reader.problems import Question, Unreadable
from booking.spreadsheets.reader.questions import Answers
from festivals.catalog import Catalog
from festivals.dietary import DIETARY_TEXT
from festivals.text import Text

_STATUSES = {
    "confirmed": "ok, yes, confirm, paid, booked, done, 确认, 已確認, 已付",
    "held": "hold, pending, tentative, unpaid, 留位, 待确认, 未付",
    "seated": "arrived, 已到",
    "noShow": "no show",
    "cancelled": "canceled, cancel, cxl, 取消",
}
_AROUND_A_SET = re.compile(r"\b(?:set|menu)\b|套餐")


def choices(catalog: Catalog, column: str) -> dict[str, Text]:
    """What a value in this column may stand for, by key."""
    if column == "date":
        return {date.isoformat(): day.title for date, day in catalog.days.items()}
    if column in ("status", "dietary"):
        return STATUS_TEXT if column == "status" else DIETARY_TEXT
    if column == "window":
        held = (each for each in catalog.windows.values() if not each.closed)
        return {each.sitting.key: each.sitting.title for each in held}
    things: dict[str, Mapping] = {
        "items": catalog.takeaway,
        "sitting": catalog.sittings,
        "seating": catalog.seatings,
        "set": catalog.sets,
        "add_ons": catalog.add_ons,
    }
    return {key: thing.title for key, thing in things[column].items()}


def labels(catalog: Catalog, column: str) -> dict[str, str]:
    return {key: f"{title.for_staff()} ({key})" for key, title in choices(catalog, column).items()}


class Names:
    """Reads one book. Most values come again and again, so each is worked out once."""

    def __init__(self, catalog: Catalog, answers: Answers, sold: Collection[str] = ()) -> None:
        """`sold` are the keys of sets and add-ons that bookings have, even if withdrawn since."""
        self.catalog, self.answers, self.sold, self.days = catalog, answers, sold, Days(catalog)
        self.scope = f"book {catalog.festival.pk}"  # Set A is another set next year
        self.date, self.key, self._found = cache(self._date), cache(self._key), cache(self._search)

    def matched(self, column: str, cell: str, date: dt.date | None = None) -> str | None:
        """What it plainly means, with nobody asked."""
        found = self._found(column, cell, date)
        return found[0] if len(found) == 1 else None

    def _question(self, column: str, cell: str, text: str = "") -> Question:
        return Question(column, cell, text, labels(self.catalog, column), scope=self.scope)

    def _date(self, cell: str) -> dt.date:
        def spelled(meaning: str) -> str:
            return str(self.days.find(meaning))

        if not (meant := self.answers.said(self._question("date", cell), spelled)):
            try:
                return self.days.read(cell)
            except UnknownDay as unknown:
                meant = self.answers.ask(self._question("date", cell, str(unknown)))
        return dt.date.fromisoformat(meant)

    def _key(self, column: str, cell: str, date: dt.date | None = None) -> str:
        question = self._question(column, cell)
        meant = self.answers.said(question, lambda meaning: self.matched(column, meaning, date))
        if meant := meant or self.matched(column, cell, date) or "":
            return meant
        if column in ("set", "add_ons", "items") and cell in self.sold:
            return cell
        found = self._found(column, cell, date)
        message = (
            _("“%(value)s” could be any of: %(names)s.")
            if found
            else _("“%(value)s” is none of: %(names)s.")
        )
        names = ", ".join(question.options[key] for key in found or question.options)
        text = message % {"value": cell[:60], "names": names[:200]}
        return self.answers.ask(self._question(column, cell, text))

    def _search(self, column: str, cell: str, date: dt.date | None) -> list[str]:
        known = choices(self.catalog, column)
        typed = {bare(cell), bare(_AROUND_A_SET.sub("", folded(cell)))} - {""}
        return (
            [key for key in known if key == cell]
            or [key for key in known if bare(key) in typed]
            or [key for key, title in known.items() if typed & _spellings(column, key, title)]
            or self._by_figure(column, cell, date)
            or self._that_day(column, (k for k in known if _is_part(cell, known[k])), date)
        )

    def _by_figure(self, column: str, cell: str, date: dt.date | None) -> list[str]:
        """A sitting by its start, a window by a time in it, or a set by its price."""
        if column == "window" and date:
            times, windows = read_times(cell), self.catalog.windows_on(date).items()
            return [
                key
                for key, each in windows
                if any(each.starts_at.time() <= time < each.ends_at.time() for time in times)
            ]
        if column == "sitting" and date:
            times, sittings = read_times(cell), self.catalog.sittings_on(date)
            return [key for key, each in sittings.items() if each.starts_at.time() in times]
        with suppress(Unreadable):
            price = read_amount(_AROUND_A_SET.sub("", folded(cell)), self.catalog.currency)
            for day in (date, None) if column == "set" else ():
                sets = (self.catalog.served(key, day) for key in self.catalog.menus)
                if found := [served.key for served in sets if served and served.price == price]:
                    return found
        return []

    def _that_day(self, column: str, keys: Iterable[str], date: dt.date | None) -> list[str]:
        if column == "status":
            return []  # "not" is part of "Did not arrive"
        if column != "sitting" or date is None:
            return list(keys)
        sittings = self.catalog.sittings_on(date)
        return [key for key in keys if key in sittings and not sittings[key].closed]


def _spellings(column: str, key: str, title: Text) -> set[str]:
    others = _STATUSES.get(key, "").split(",") if column == "status" else []
    return {bare(name) for name in (*title, str(title), f"{key} {title.en}", *others)}


def _is_part(cell: str, title: Text) -> bool:
    """As VIP is of VIP Room, and 贵宾 of 贵宾房."""
    if not cell.isascii() and len(bare(cell)) > 1 and bare(cell) in bare(title.zh):
        return True
    words = set(re.findall(r"\w+", folded(cell)))
    named = any(not word.isdigit() and len(word) > 1 for word in words)
    return named and words <= set(re.findall(r"\w+", folded(title.en)))
