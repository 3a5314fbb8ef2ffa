"""Numbers, sums and times, as people type them and as Excel changes them."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import lru_cache

from django.utils.translation import gettext as _

from booking.spreadsheets.reader.problems import Unreadable
from festivals.prices import cents
from festivals.refusals import Refusal
from festivals.typed import plain, read_sum
from festivals.typed.sums import NOTHING

_YES = {"yes", "y", "true", "1", "paid", "ok", "done", "是", "有", "已付", "✓", "✔", "√"}
_NO = {"no", "n", "false", "0", "unpaid", "not yet", "否", "未付", "✗"}
_UNITS = re.compile(r"pax|ppl|people|persons?|guests?|adults?|tables?|p$|[位人名桌席围个]")
_DIGITS = {c: n for n, c in enumerate("零一二三四五六七八九")} | {"两": 2}
_CHINESE_NUMBER = re.compile(
    "([一二三四五六七八九]?十|廿)[一二三四五六七八九]?|[一二两三四五六七八九]"
)
_TIME = re.compile(
    r"(上午|中午|下午|傍晚|晚上)?(\d{1,2})(?:[:.h点時时]?(\d\d|半)?)(?::00)?分?(am|pm|hrs)?(?:[-–~至].*)?"
)


class Figure(str):
    """A cell that a workbook holds as a number, so that its point can only be a point."""


def folded(cell: str) -> str:
    return plain(cell).casefold()


@lru_cache(maxsize=4096)
def bare(text: str) -> str:
    """Without case, width, spaces or punctuation."""
    return re.sub(r"[\W_]", "", folded(text))


def is_nothing(cell: str) -> bool:
    return len(cell) < 7 and folded(cell) in NOTHING


@contextmanager
def as_unreadable() -> Iterator[None]:
    """For the readers that forms use too."""
    try:
        yield
    except Refusal as refusal:
        raise Unreadable("%(why)s", why=refusal.message.for_staff()) from None


def read_tick(cell: str) -> bool | None:
    text = folded(cell)
    return True if text in _YES else False if text in _NO else None


def with_digits(text: str) -> str:
    """二十五 as 25."""

    def number(match: re.Match[str]) -> str:
        tens, ten, ones = match[0].replace("廿", "二十").rpartition("十")
        return str(_DIGITS.get(ones, 0) + (10 * _DIGITS.get(tens, 1) if ten else 0))

    return _CHINESE_NUMBER.sub(number, text)


def read_count(cell: str) -> int:
    if match := re.fullmatch(
        r"(\d{1,5})(?:[.,]00?)?", with_digits(_UNITS.sub("", folded(cell))).strip()
    ):
        return int(match[1])
    raise Unreadable(_("“%(value)s” is not one whole number."), value=cell)


def read_amount(cell: str, currency: str, *, signed: bool = False) -> Decimal:
    """A formula's result may run past the cent, and is rounded as the sheet shows it."""
    places = "3" if isinstance(cell, Figure) else "4"
    if re.fullmatch(rf"-?\d{{1,12}}\.\d{{{places},20}}", cell, re.ASCII):
        cell = str(cents(Decimal(cell)))
    with as_unreadable():
        return read_sum(cell, currency, signed=signed)


def read_times(cell: str) -> list[dt.time]:
    """The times that this may be: 5.30 is either of two. None, if it is no time."""
    text = with_digits(folded(cell)).replace(" ", "").replace(".m.", "m").replace(".m", "m")
    if re.fullmatch(r"0[.,]\d+", text):  # Excel's fraction of a day
        minutes = round(float(text.replace(",", ".")) * 1440) % 1440
        return [dt.time(*divmod(minutes, 60))]
    text = re.sub(r"^\d\d?[.,][1-5]$", r"\g<0>0", text).replace(",", ".")  # 5.30, as a number
    text = re.sub(r"^\d{4}-\d\d-\d\dt?|^(\d)(\d\d)$", r"\1:\2", text).lstrip(":")
    if not (match := _TIME.fullmatch("12:00" if text in ("noon", "12noon") else text)):
        return []
    hour, minute = int(match[2]), 30 if match[3] == "半" else int(match[3] or 0)
    if match[4] == "am" or match[1] == "上午":
        hours = [hour % 12]
    elif match[4] == "pm" or match[1] in ("下午", "傍晚", "晚上"):
        hours = [hour % 12 + 12]
    else:
        hours = [hour, hour + 12]
    return [dt.time(each, minute) for each in hours if max(hour, each) < 24 and minute < 60]
