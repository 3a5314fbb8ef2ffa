"""Words in both of the languages that guests read."""

import datetime as dt
import re
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import get_language

_DATE = re.compile(r"[A-Z][a-z]{2} \d\d? [A-Z][a-z]{2} 20\d\d")


class Text(NamedTuple):
    en: str = ""
    zh: str = ""

    def __str__(self) -> str:
        return self.en if self.en == self.zh else f"{self.en} {self.zh}".strip()

    def __bool__(self) -> bool:
        return bool(self.en or self.zh)

    def fill(self, **values: object) -> Text:
        """Fill the `{placeholders}`; a value that is a Text gives each side its own language."""
        pairs = {
            name: (value.en or value.zh, value.zh or value.en)
            if isinstance(value, Text)
            else (value, value)
            for name, value in values.items()
        }
        return Text(
            self.en.format_map({name: pair[0] for name, pair in pairs.items()}),
            self.zh.format_map({name: pair[1] for name, pair in pairs.items()}),
        )

    @property
    def en_unbroken(self) -> str:
        """The English for HTML, in which a date is never split over two lines."""
        if " 20" not in self.en:
            return self.en
        return _DATE.sub(lambda date: date[0].replace(" ", "\xa0"), self.en)

    def for_staff(self) -> str:
        """The one language that the signed-in person has chosen."""
        chinese = (get_language() or "").startswith("zh")
        return (self.zh if chinese else self.en) or self.en or self.zh


def listed(texts: Iterable[Text]) -> Text:
    items = list(texts)
    return Text(
        ", ".join(text.en or text.zh for text in items),
        "、".join(text.zh or text.en for text in items),
    )


def sentences(texts: Iterable[Text]) -> Text:
    items = [text for text in texts if text]
    return Text(" ".join(text.en for text in items), "".join(text.zh for text in items))


_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def date_text(date: dt.date) -> Text:
    return Text(
        f"{_WEEKDAYS[date.weekday()]} {date.day} {_MONTHS[date.month - 1]} {date.year}",
        f"{date.year}年{date.month}月{date.day}日（周{'一二三四五六日'[date.weekday()]}）",
    )


def moment_text(moment: dt.datetime, zone: dt.tzinfo) -> Text:
    local = moment.astimezone(zone)
    return Text("{date}, {time}", "{date}{time}").fill(
        date=date_text(local.date()), time=f"{local:%H:%M}"
    )
