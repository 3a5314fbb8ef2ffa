"""Numbers, sums, times and phones, as people type them and as Excel changes them."""

import datetime as dt
import re
import unicodedata
from decimal import Decimal

from django.utils.translation import gettext as _

from booking.spreadsheets.problems import Unreadable
from festivals.countries import country_using
from festivals.prices import ZERO, cents
from festivals.refusals import Refusal
from festivals.typed import read_phone

_NOTHING = {"", "-", "--", "–", "—", "/", "nil", "none", "n/a", "na", "null", "无", "無", "没有"}
_UNITS = re.compile(r"pax|ppl|people|persons?|guests?|adults?|tables?|p$|[位人名桌席围个]")
_DIGITS = {c: n for n, c in enumerate("零一二三四五六七八九")} | {"两": 2}
_CHINESE_NUMBER = re.compile(
    "([一二三四五六七八九]?十|廿)[一二三四五六七八九]?|[一二两三四五六七八九]"
)
_AMOUNT = re.compile(r"([1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*|\d+)(?:(?!\2)[.,](\d{1,2})0*)?")
_TIME = re.compile(
    r"(上午|中午|下午|傍晚|晚上)?(\d{1,2})(?:[:.h点時时]?(\d\d|半)?)(?::00)?分?(am|pm|hrs)?(?:[-–~至].*)?"
)


def plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def is_nothing(cell: str) -> bool:
    return len(cell) < 5 and plain(cell) in _NOTHING


def with_digits(text: str) -> str:
    """二十五 as 25."""

    def number(match: re.Match[str]) -> str:
        tens, ten, ones = match[0].replace("廿", "二十").rpartition("十")
        return str(_DIGITS.get(ones, 0) + (10 * _DIGITS.get(tens, 1) if ten else 0))

    return _CHINESE_NUMBER.sub(number, text)


def read_count(cell: str) -> int:
    if match := re.fullmatch(
        r"(\d{1,5})(?:[.,]00?)?", with_digits(_UNITS.sub("", plain(cell))).strip()
    ):
        return int(match[1])
    raise Unreadable(_("“%(value)s” is not one whole number."), value=cell)


def read_amount(cell: str, currency: str) -> Decimal:
    symbols = "|".join(map(re.escape, country_using(currency).spellings))
    text = re.sub(rf"{symbols}|元|块|\+\+?$|nett$|/-$", "", plain(cell)).strip()
    if text in _NOTHING:
        return ZERO
    if re.fullmatch(r"\d{1,3}\.\d{3}", text):
        message = _("“%(value)s” could be thousands or cents. Write it as 1000.00 or 1.00.")
        raise Unreadable(message, value=cell)
    match = _AMOUNT.fullmatch(text)
    if match is None or len(text) > 13:
        message = _("“%(value)s” is not a sum in %(currency)s.")
        raise Unreadable(message, value=cell, currency=currency)
    whole = re.sub(r"\D", "", match[1])
    return cents(Decimal(f"{whole}.{match[3] or 0}"))


def read_times(cell: str) -> list[dt.time]:
    """The times that this may be: 5.30 is either of two. None, if it is no time."""
    text = with_digits(plain(cell)).replace(" ", "").replace(".m.", "m").replace(".m", "m")
    if re.fullmatch(r"0[.,]\d+", text):  # Excel's fraction of a day
        minutes = round(float(text.replace(",", ".")) * 1440) % 1440
        return [dt.time(*divmod(minutes, 60))]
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


def read_phones(cell: str, country: str) -> tuple[str, str]:
    """The first number as E.164, and any others as they were typed."""
    text = re.sub(r"""^['’]|^="(.*)"$""", r"\1", plain(cell))
    if match := re.fullmatch(r"(\d)[.,](\d+)e\+?(\d\d?)", text):
        if len(match[2]) < int(match[3]):
            message = _("Excel has cut the phone “%(value)s” short. Format the column as text.")
            raise Unreadable(message, value=cell)
        text = match[1] + match[2]
    if re.fullmatch(r"\d{1,3}(?:,\d{3})+(?:\.00?)?", text):  # formatted as a sum
        text = text.replace(",", "")
    first, *others = re.split(r"(?<=\d{4})\s*(?:/|;|,|or)\s*", re.sub(r"[.,]00?$", "", text))
    try:
        return read_phone(first, country), ", ".join(others)
    except Refusal as refusal:
        raise Unreadable(
            "“%(value)s”: %(why)s", value=cell, why=refusal.message.for_staff()
        ) from None
