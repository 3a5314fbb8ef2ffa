"""Sums and dates, as banks write them and as Excel changes them."""

import datetime as dt
import re
from collections.abc import Collection
from decimal import Decimal

from django.utils.translation import gettext as _

from booking.spreadsheets.dates import EXCELS_DAY_ZERO, MONTHS, SPELLINGS
from booking.spreadsheets.reader.cells import Figure, folded, is_nothing, read_amount
from booking.spreadsheets.reader.problems import Question, Unreadable
from booking.spreadsheets.reader.questions import Answers
from festivals.prices import ZERO

_MARKS = {"cr": 1, "+": 1, "dr": -1, "db": -1, "-": -1, "−": -1, "–": -1, "(": -1}
_MARKED = re.compile(r"^(cr|dr|db|\+|[-−–])|(?<=\d) ?(cr|dr|db|\+|[-−–])\.?$|(\()(?=.*\)$)")
_SPELLINGS = [re.compile(r"^(?P<d>\d\d?)(?P<m>[01]\d)(?P<y>20\d\d)$"), *SPELLINGS]
_TIME = re.compile(r"t?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?")
_POSTED_AHEAD = dt.timedelta(days=7)  # a holiday's transfers may bear the next working day


def read_money(cell: str, currency: str) -> tuple[Decimal, int]:
    """The sum, and its mark: 1 for `+` or CR, -1 for `-`, DR or brackets, and 0 for none."""
    if is_nothing(cell):
        return ZERO, 0
    text, mark = cell, 0
    if not isinstance(cell, Figure) and (found := _MARKED.search(folded(cell))):
        mark = _MARKS[found[0].strip(" .")]
        text = _MARKED.sub("", folded(cell), count=1).removesuffix(")")
    amount = read_amount(text, currency, signed=not mark)
    return abs(amount), -1 if amount < 0 else mark


def read_dates(cells: Collection[str], today: dt.date, answers: Answers) -> dict[str, dt.date]:
    """Those of these that are dates. Banks here put the day first, but Excel may swap them."""
    usual, swapped = (
        {cell: date for cell in cells if (date := _read(cell, today, swap))}
        for swap in (False, True)
    )
    if usual == swapped or usual.keys() > swapped.keys():
        return usual
    if swapped.keys() > usual.keys():
        return swapped
    if swapped.keys() != usual.keys():
        message = _("The dates “%(one)s” and “%(other)s” have day and month in different orders.")
        one, other = min(usual.keys() - swapped), min(swapped.keys() - usual)
        raise Unreadable(message, one=one, other=other)
    if not _looks_swapped(usual, swapped, today):
        return usual
    cell = next(cell for cell in usual if usual[cell] != swapped[cell])
    options = {"day": f"{usual[cell]:%d %b %Y}", "month": f"{swapped[cell]:%d %b %Y}"}
    text = _("Which date is “%(value)s”?") % {"value": cell[:40]}
    return usual if answers.ask(Question("dates", "dates", text, options)) == "day" else swapped


def _looks_swapped(usual: dict[str, dt.date], swapped: dict[str, dt.date], today: dt.date) -> bool:
    one, other = sorted(usual.values()), sorted(swapped.values())
    retyped = any(re.match(r"\d\D|\d\d\D\d\D", cell) for cell in usual)  # banks write 05/01
    nearer = abs(other[-1] - today) < abs(one[-1] - today)
    yet_to_come = other[-1] <= today + _POSTED_AHEAD < one[-1]
    return other[-1] - other[0] < one[-1] - one[0] or (retyped and nearer) or yet_to_come


def _read(cell: str, today: dt.date, swapped: bool) -> dt.date | None:
    text = _TIME.sub(" ", folded(cell[:60])).strip()
    if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", text):
        return EXCELS_DAY_ZERO + dt.timedelta(days=int(text[:5]))
    if not (found := next(filter(None, (each.search(text) for each in _SPELLINGS)), None)):
        return None
    day = int(found["d"])
    month = MONTHS.index(found["m"]) + 1 if found["m"] in MONTHS else int(found["m"])
    if swapped and "s" in found.groupdict():
        day, month = month, day
    try:
        if found["y"]:
            return dt.date(int(found["y"]) % 100 + 2000, month, day)
        # With no year, it is the last such day, allowing for a bank that posts ahead.
        year = today.year
        return dt.date(year - (dt.date(year, month, day) > today + dt.timedelta(60)), month, day)
    except ValueError:
        return None
