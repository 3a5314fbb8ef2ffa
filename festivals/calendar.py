"""Festival days, from the Chinese calendar.

Computed here because browsers' own Chinese calendar puts the New Year of 2027 and 2030 on the
wrong day.
"""

from datetime import date, timedelta
from functools import lru_cache

from django.db import models
from django.utils.translation import gettext_lazy as _
from lunar_python import Lunar, Solar

WEEKDAYS = (
    ("Monday", "星期一"),
    ("Tuesday", "星期二"),
    ("Wednesday", "星期三"),
    ("Thursday", "星期四"),
    ("Friday", "星期五"),
    ("Saturday", "星期六"),
    ("Sunday", "星期日"),
)
# Further from its anchor than this, a day is known by its weekday.
FESTIVE_DAYS = 30


class Kind(models.TextChoices):
    CNY = "cny", _("Chinese New Year")
    MID_AUTUMN = "midAutumn", _("Mid-Autumn")
    WINTER_SOLSTICE = "winterSolstice", _("Winter Solstice")
    PLAIN = "plain", _("Plain dates")


FEASTS = {
    Kind.MID_AUTUMN: ("Mid-Autumn", "中秋"),
    Kind.WINTER_SOLSTICE: ("Winter Solstice", "冬至"),
}


@lru_cache(maxsize=256)
def anchor(kind: str, year: int) -> date:
    """The day that a festival's other days are counted from; 1 January for plain dates."""
    match Kind(kind):
        case Kind.CNY:
            day = Lunar.fromYmd(year, 1, 1).getSolar()
        case Kind.MID_AUTUMN:
            day = Lunar.fromYmd(year, 8, 15).getSolar()
        case Kind.WINTER_SOLSTICE:
            # The table's "冬至" is the solstice before the lunar year; this key is the one in it.
            day = Lunar.fromYmd(year, 8, 15).getJieQiTable()["DONG_ZHI"]
        case Kind.PLAIN:
            return date(year, 1, 1)
    return date(day.getYear(), day.getMonth(), day.getDay())


def day_names(kind: str, day: date) -> tuple[str, str]:
    """What guests call a day, in English and Chinese."""
    offset = _offset(kind, day)
    if kind == Kind.PLAIN or abs(offset) >= FESTIVE_DAYS:
        return WEEKDAYS[day.weekday()]
    if kind == Kind.CNY:
        return _new_year_names(day, offset)
    english, chinese = FEASTS[Kind(kind)]
    if offset == 0:
        return english, chinese
    if offset == -1:
        return f"{english} Eve", f"{chinese}前夕"
    return WEEKDAYS[day.weekday()]


def lunar_name(day: date) -> str:
    """Such as 腊月廿八."""
    lunar = Solar.fromYmd(day.year, day.month, day.day).getLunar()
    return f"{lunar.getMonthInChinese()}月{lunar.getDayInChinese()}"


def same_day_in(kind: str, day: date, year: int) -> date:
    """The day as far from that year's anchor as `day` is from its own.

    Plain dates keep their month and day, and 29 February becomes the 28th.
    """
    if kind == Kind.PLAIN:
        return date(year, day.month, 28 if (day.month, day.day) == (2, 29) else day.day)
    return anchor(kind, year) + timedelta(days=_offset(kind, day))


def years_on(kind: str, day: date, years: int) -> date:
    """The same day of the festival, so many years later or earlier."""
    return same_day_in(kind, day, year_of(kind, day) + years)


def year_of(kind: str, day: date) -> int:
    """The year of the feast that a day belongs to, which may be a neighbouring one."""
    if kind == Kind.PLAIN:
        return day.year
    years = (day.year - 1, day.year, day.year + 1)
    return min(years, key=lambda year: abs(day - anchor(kind, year)))


def _offset(kind: str, day: date) -> int:
    return (day - anchor(kind, year_of(kind, day))).days


def _new_year_names(day: date, offset: int) -> tuple[str, str]:
    if offset == -1:
        return "Reunion Eve", "除夕"
    if offset == 14:
        return "Chap Goh Mei", "元宵"
    in_full = lunar_name(day)
    if offset == -2:
        return "Day before Eve", in_full
    if offset < 0:
        return f"{-offset - 1} days before Eve", in_full
    return f"Day {offset + 1}", in_full.removeprefix("正月") if offset < 10 else in_full
