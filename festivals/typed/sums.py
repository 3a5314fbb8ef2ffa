"""Sums of money."""

import re
import unicodedata
from decimal import Decimal
from functools import cache

from festivals.countries import COUNTRIES, country_using
from festivals.prices import ZERO, cents
from festivals.refusals import Code, Refusal
from festivals.text import Text
from festivals.typed.marks import plain

NOTHING = {"", "-", "--", "–", "—", "/", "nil", "none", "n/a", "na", "null", "无", "無", "没有"}
MOST_DIGITS = 12  # before the point, as sums are stored

_BASIS = re.compile(r"(?:\+\+?|nett?)$")
_FIGURE = re.compile(
    r"(?P<sign>[-−–+]?) ?"
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[,. '’])\d{3}(?:(?P=group)\d{3})*|\d+|(?=\.\d))"
    r"(?:\.|(?!(?P=group))[.,](?P<cents>\d{1,2})0*)?",
    re.ASCII,
)
_AROUND_A_FIGURE = re.compile(r"[-−–+\d.,'’ ]+")
_OTHER_NAMES = {"美元", "美金", "人民币", "港币"}.union(*(c.spellings for c in COUNTRIES.values()))

_NO_SUM = Text(
    "“{typed}” is not a sum in {currency}. Give a number such as 1288.50.",
    "“{typed}”不是 {currency} 金额。请填写数字，例如 1288.50。",
)
_FOREIGN = Text(
    "“{typed}” is not a sum in {currency}, the restaurant's currency. Others are not converted.",
    "“{typed}”不是 {currency} 金额。餐厅只用此货币，其他货币不会换算。",
)
_THOUSANDS_OR_CENTS = Text(
    "“{typed}” could be thousands or cents. Write it as 1000.00 or 1.00.",
    "“{typed}”可能是千位，也可能是小数。请写成 1000.00 或 1.00。",
)
_PART_OF_A_CENT = Text("Give a sum in whole cents.", "最多两位小数。")
_QUOTED = Text(
    "Type the figure alone, without ++, + or nett.", "只需填写数字，不要加 ++、+ 或 nett。"
)


@cache
def _own_signs(currency: str) -> re.Pattern[str]:
    """A sign counts only outside the figure, and whole: `$` is no part of `US$`."""
    signs = "|".join(map(re.escape, country_using(currency).spellings))
    return re.compile(rf"^([-−–+]?) ?(?:(?:{signs}) ?){{1,2}}|(?<=[\d .元块])(?:{signs})$")


def names_currency(typed: str, currency: str) -> bool:
    return bool(_own_signs(currency).search(plain(typed).casefold()))


def read_sum(
    typed: str, currency: str, *, signed: bool = False, alone: bool = False, field: str = ""
) -> Decimal:
    """`RM 1,288.50`, `1.288,50`, `500元` or `nil`, to the cent.

    Only a `signed` sum may be below zero. One that must stand `alone` is refused with `++` or
    `nett` after it, for a form that would otherwise ignore what that means.
    """
    shown = plain(typed)

    def refused(why: Text) -> Refusal:
        message = why.fill(typed=shown[:40], currency=currency)
        return Refusal(Code.INVALID_INPUT, message, field=field)

    text = shown.casefold()
    if quoted := re.search(r"\d", text) and _BASIS.search(text):
        text = text[: quoted.start()].strip()
    text = _own_signs(currency).sub(r"\1", text.removesuffix("/-").strip()).strip()
    text = text.removesuffix("元").removesuffix("块").strip()
    if text in NOTHING:
        return ZERO
    if re.fullmatch(r"[-−–+]? ?[1-9]\d{0,2}\.\d{3}", text):
        raise refused(_THOUSANDS_OR_CENTS)
    figure = _FIGURE.fullmatch(text)
    if figure is None:
        raise refused(_fault_in(text))
    whole, negative = re.sub(r"\D", "", figure["whole"]), figure["sign"] not in ("", "+")
    if len(whole) > MOST_DIGITS or (negative and not signed):
        raise refused(_NO_SUM)
    if quoted and alone:
        raise refused(_QUOTED)
    amount = cents(Decimal(f"{whole}.{figure['cents'] or 0}"))
    return -amount if negative else amount


def _fault_in(text: str) -> Text:
    if re.fullmatch(r"[-−–+]?[\d,]*\.\d{3,}", text):
        return _PART_OF_A_CENT
    words = [word for word in _AROUND_A_FIGURE.split(text) if word]
    if len(words) == 1 and words != [text] and _is_currency(words[0]):
        return _FOREIGN
    return _NO_SUM


def _is_currency(word: str) -> bool:
    return (
        word in _OTHER_NAMES
        or unicodedata.category(word[-1]) == "Sc"
        or bool(re.fullmatch("[a-z]{3}", word))
    )
