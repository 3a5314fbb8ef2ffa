"""What a guest's copy says of their family's record."""

from collections.abc import Iterator

from booking.desk.families import record_of
from booking.guests.families import phones_of
from booking.guests.meals import Meal
from booking.messages.facts import Fact
from booking.models import Family
from booking.models.reservation import STATUS_TEXT
from booking.ordering.quotes import Needs
from festivals.phones import phone_text
from festivals.text import Text, date_text

_KEEP = {
    True: Text("Keep our table next year", "明年请保留桌位"),
    False: Text("Do not keep our table next year", "明年不需保留桌位"),
    None: Text(),
}


def family_facts(family: Family) -> Iterator[Fact]:
    """Of a booking, only its answer about next year: the rest is there if that was ticked."""
    yield Text("Name", "姓名"), Text(", ".join(_each_of(family, "name")))
    yield Text("Phone", "电话"), Text(", ".join(map(phone_text, phones_of(family))))
    yield Text("Email", "电邮"), Text(", ".join(_each_of(family, "email")))
    yield Text("Our note", "本店备注"), Text(family.note)
    if family.news_since:
        yield Text("Agreed to news", "同意接收消息"), date_text(family.news_since.date())
    for meal in record_of(family).meals:
        yield date_text(meal.date), _KEEP[meal.keep_table] if meal.reservation_id else _row(meal)


def _each_of(family: Family, field: str) -> list[str]:
    values = [getattr(family, field), *family.doubles.values_list(field, flat=True)]
    return list(dict.fromkeys(filter(None, values)))


def _row(meal: Meal) -> Text:
    tables = (f"{each.seating} {each.set_id or ''} × {each.guests}" for each in meal.tables)
    typed = [meal.name, phone_text(meal.phone), meal.email, meal.sitting, *tables, meal.notes]
    needs = Needs(tuple(meal.dietary), wheelchair=meal.wheelchair).said
    said = [*typed, *map(str, [STATUS_TEXT[meal.status], *needs])]
    return Text(" · ".join(filter(None, said)))
