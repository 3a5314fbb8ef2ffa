"""A book's days: as dates, day first, or by their festival names."""

import datetime as dt
import re

from django.utils.translation import gettext as _

from booking.spreadsheets.reader.cells import bare, folded, with_digits
from booking.spreadsheets.reader.problems import Unreadable
from festivals.calendar import Kind, day_names, lunar_name
from festivals.catalog import Catalog

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<m>{'|'.join(MONTHS)})[a-z]*\.?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<y>\d{4}|\d\d)(?![:.]\d)"
SPELLINGS = [
    re.compile(rf"(?<!\d)(?:{spelling})(?!\d)")
    for spelling in (
        r"(?P<y>\d{4})[-/. ](?P<m>\d\d?)[-/. ](?P<d>\d\d?)",
        r"(?:(?P<y>\d{4}|\d\d) ?年 ?)?(?P<m>\d\d?) ?月 ?(?P<d>\d\d?)",
        rf"(?P<y>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}",
        rf"{_DAY}(?: of)?[-/. ]*{_MONTH}(?:[-/, ']*{_YEAR})?",
        rf"{_MONTH}[-/ ]*{_DAY}(?:[-/, ']+{_YEAR})?",
        rf"(?P<d>\d\d?) ?(?P<s>[-/.]) ?(?P<m>\d\d?)(?: ?(?P=s) ?{_YEAR})?",
        r"(?P<y>20\d\d)(?P<m>[01]\d)(?P<d>\d\d)",
    )
]
EXCELS_DAY_ZERO = dt.date(1899, 12, 30)
_EVE = ["三十", "卅", "大年夜", "年夜", "除夕夜", "Eve", "Reunion Dinner", "New Year's Eve"]
_EVE += ["腊月三十", "腊月卅"]  # as people say it, even in a year whose last month has 29 days
_BEFORE_A_NAME = re.compile("^(?:cny|农历|農曆|大年(?!夜)|年(?!夜))+")
_LUNAR_MONTH = re.compile("^[正腊]月")


class UnknownDay(Unreadable):
    """Words that staff may say the meaning of, unlike a date that is plainly wrong."""


def _key(name: str) -> str:
    return _BEFORE_A_NAME.sub("", bare(name)).replace("二十", "廿").replace("臘", "腊")


class Days:
    def __init__(self, catalog: Catalog) -> None:
        self.dates = list(catalog.days)
        self.named: dict[str, set[dt.date]] = {}
        for date, day in catalog.days.items():
            names = [*day.title, str(day.title), *day_names(catalog.festival.kind, date)]
            if catalog.festival.kind == Kind.CNY:
                names += [lunar_name(date), *(_EVE if "除夕" in names else [])]
            for name in names:
                for key in (bare(name), _key(name)):
                    self.named.setdefault(key, set()).add(date)
        # 廿八 may go without its month. But 初二 is Day 2's own name, so it beats 腊月初二.
        short: dict[str, set[dt.date]] = {}
        for key, dates in self.named.items():
            short.setdefault(_LUNAR_MONTH.sub("", key), set()).update(dates)
        self.named = short | self.named

    def read(self, cell: str) -> dt.date:
        """A date and a day's name may stand together, if they agree."""
        text = folded(cell)
        named = self.named.get(bare(text)) or self.named.get(_key(text))
        date, rest = (None, "") if named else self._date_in(text)
        words = re.split(r"[()\[\],/]|\s-\s", rest) + (rest.split() if not rest.isascii() else [])
        for found in filter(None, (self.named.get(_key(word)) for word in words if _key(word))):
            named = found if named is None else named & found or {dt.date.min, dt.date.max}
        if date and date not in self.dates:
            raise Unreadable(
                _(
                    "“%(value)s” reads as %(date)s, as dates are day first. The festival runs "
                    "from %(first)s to %(last)s."
                ),
                value=cell,
                date=f"{date.day} {date:%b %Y}",
                first=self.dates[0],
                last=self.dates[-1],
            )
        if date and (not named or date in named):
            return date
        if named and len(named) == 1 and not date:
            return next(iter(named))
        message = (
            _("“%(value)s” could be more than one day.")
            if named
            else _("“%(value)s” is not a date, or a day of this festival.")
        )
        raise UnknownDay(message, value=cell)

    def find(self, text: str) -> dt.date | None:
        """The festival day that a title or a sheet's name speaks of, if it is just one."""
        try:
            return None if self._date_in(self._date_in(folded(text))[1])[0] else self.read(text)
        except Unreadable:
            return None

    def is_a_name(self, text: str) -> bool:
        return bare(text) in self.named or _key(text) in self.named

    def is_dated(self, text: str) -> bool:
        return any(spelling.search(folded(text)) for spelling in SPELLINGS)

    def _date_in(self, text: str) -> tuple[dt.date | None, str]:
        """The first date in the text, and what else the text says."""
        if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", text):
            return EXCELS_DAY_ZERO + dt.timedelta(days=int(text[:5])), ""
        text = re.sub(
            "[一二三四五六七八九十]+月[一二三四五六七八九十廿]+[日号]",
            lambda m: with_digits(m[0]),
            text,
        )
        for spelling in SPELLINGS:
            if match := spelling.search(text):
                rest = f"{text[: match.start()]},{text[match.end() :].lstrip('日号號')}"
                return self._date(match["y"], match["m"], int(match["d"]), text), rest
        return None, text

    def _date(self, year: str | None, month: str, day: int, text: str) -> dt.date:
        number = MONTHS.index(month) + 1 if month in MONTHS else int(month)
        # A festival may run over the end of a year.
        years = [each.year for each in self.dates if (each.month, each.day) == (number, day)]
        try:
            full = int(year) % 100 + 2000 if year and len(year) == 2 else int(year or 0)
            return dt.date(full or (years or [self.dates[0].year])[0], number, day)
        except ValueError:
            message = _("“%(value)s” is not a date. Dates are day first, such as 5/2/2027.")
            raise Unreadable(message, value=text) from None
