"""Matching a book's words to the festival's own days, sittings, seatings and sets."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache

from django.utils.translation import gettext as _

from booking.models.reservation import STATUS_TEXT
from booking.spreadsheets.cells import plain, read_amount, read_times
from booking.spreadsheets.columns import bare
from booking.spreadsheets.dates import Days
from booking.spreadsheets.problems import Unreadable
from festivals.catalog import Catalog
from festivals.dietary import DIETARY_TEXT
from festivals.text import Text

# What staff have said that values mean: column → value, `plain` → key.
Meanings = Mapping[str, Mapping[str, str]]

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
    things: dict[str, Mapping] = {
        "sitting": catalog.sittings,
        "seating": catalog.seatings,
        "set": catalog.menus,
        "add_ons": catalog.add_ons,
    }
    return {key: thing.title for key, thing in things[column].items()}


class Names:
    """Reads one book. Most values come again and again, so each is worked out once."""

    def __init__(self, catalog: Catalog, meanings: Meanings) -> None:
        self.catalog, self.meanings, self.days = catalog, meanings, Days(catalog)
        self.date, self.key = cache(self._date), cache(self._key)

    def _meant(self, column: str, cell: str) -> str | None:
        key = self.meanings.get(column, {}).get(plain(cell))
        return key if key in choices(self.catalog, column) else None

    def _date(self, cell: str) -> dt.date:
        meant = self._meant("date", cell)
        return dt.date.fromisoformat(meant) if meant else self.days.read(cell)

    def _key(self, column: str, cell: str, date: dt.date | None = None) -> str:
        if meant := self._meant(column, cell):
            return meant
        known = choices(self.catalog, column)
        typed = {bare(cell), bare(_AROUND_A_SET.sub("", plain(cell)))} - {""}
        found = (
            [key for key in known if key == cell]
            or [key for key in known if bare(key) in typed]
            or [key for key, title in known.items() if typed & _spellings(column, key, title)]
            or self._by_figure(column, cell, date)
            or self._that_day(column, (k for k in known if _is_part(cell, known[k])), date)
        )
        if len(found) == 1:
            return found[0]
        message = (
            _("“%(value)s” could be any of: %(names)s.")
            if found
            else _("“%(value)s” is none of: %(names)s.")
        )
        names = ", ".join(f"{known[key].for_staff()} ({key})" for key in found or known)
        raise Unreadable(message, value=cell[:60], names=names, leftover=(column, cell))

    def _by_figure(self, column: str, cell: str, date: dt.date | None) -> list[str]:
        """A sitting by its start, or a set by its price."""
        if column == "sitting" and date:
            times, sittings = read_times(cell), self.catalog.sittings_on(date)
            return [key for key, each in sittings.items() if each.starts_at.time() in times]
        with suppress(Unreadable):
            price = read_amount(_AROUND_A_SET.sub("", plain(cell)), self.catalog.currency)
            for day in (date, None) if column == "set" else ():
                offers = (self.catalog.offer(key, day) for key in self.catalog.menus)
                if found := [offer.key for offer in offers if offer and offer.price == price]:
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
    words = set(re.findall(r"\w+", plain(cell)))
    named = any(not word.isdigit() and len(word) > 1 for word in words)
    return named and words <= set(re.findall(r"\w+", plain(title.en)))
