"""From the names in an order to the festival's own days, sittings, seatings and sets."""

import datetime as dt
from collections.abc import Mapping
from typing import TypeVar

from booking.ordering.inputs import invalid
from festivals.catalog import Catalog
from festivals.models import Day, DaySitting, Sitting
from festivals.refusals import Code, Refusal
from festivals.text import Text

Thing = TypeVar("Thing")

_MOST_NAMED = 12
_EVENING = dt.time(16)
_MEALS = {
    **dict.fromkeys(("lunch", "午餐", "午饭", "午市"), "lunch"),
    **dict.fromkeys(("dinner", "晚餐", "晚饭", "晚市"), "dinner"),
}


def one_of[Thing](things: Mapping[str, Thing], key: str, field: str) -> Thing:
    """The thing with this key, in whatever letter case."""
    if key in things:
        return things[key]
    for name, thing in things.items():
        if name.casefold() == key.casefold():
            return thing
    names = ", ".join(list(things)[:_MOST_NAMED]) + ("…" if len(things) > _MOST_NAMED else "")
    if not names:
        raise invalid(field, "There are none to choose from.", "没有可选的项目。")
    raise invalid(field, "Choose one of: {names}.", "请从所列各项中选择。", names=names)


def day_of(catalog: Catalog, date: dt.date) -> Day:
    if date in catalog.days:
        return catalog.days[date]
    if not catalog.days:
        raise invalid("date", "The festival has no days yet.", "尚未设定日期。")
    raise invalid(
        "date",
        "Choose a day of the festival, which runs from {first} to {last}.",
        "请选择 {first} 至 {last} 之间的营业日。",
        first=min(catalog.days),
        last=max(catalog.days),
    )


def meal_of(sitting: Sitting) -> str:
    return "dinner" if sitting.starts >= _EVENING else "lunch"


def sittings_meant(catalog: Catalog, asked: str | None) -> set[str]:
    """For a search: a sitting by its key, or every sitting of a meal, as an eve has two dinners."""
    if asked is None:
        return set(catalog.sittings)
    word = asked.casefold()
    return {
        key
        for key, sitting in catalog.sittings.items()
        if meal_of(sitting) == _MEALS.get(word) or key.casefold() == word
    } or {one_of(catalog.sittings, asked, "sitting").key}


def sitting_of(catalog: Catalog, date: dt.date, key: str) -> DaySitting:
    """The sitting on that day, open or closed."""
    day, sitting = day_of(catalog, date), one_of(catalog.sittings, key, "sitting")
    if found := catalog.sittings_on(date).get(sitting.key):
        return found
    message = Text("There is no {sitting} on {day}.", "{day}不设{sitting}。")
    raise Refusal(
        Code.SITTING_CLOSED, message.fill(sitting=sitting.title, day=day.title), field="sitting"
    )


def require_open(day_sitting: DaySitting) -> None:
    if day_sitting.closed:
        en, zh = Text("{sitting} on {day} is closed. {why}", "{day}{sitting}不营业。{why}").fill(
            sitting=day_sitting.sitting.title,
            day=day_sitting.day.title,
            why=day_sitting.closed_text,
        )
        raise Refusal(Code.SITTING_CLOSED, Text(en.strip(), zh), field="sitting")
