"""A new festival with its usual days, sittings and words, for the owner to adjust."""

import datetime as dt
from itertools import count
from typing import NamedTuple

from django.db import transaction

from booking.editing.days import add_days, copy_tables, dates_between
from booking.editing.slots import serve
from cms.owner.models import FestivalPage, Theme
from cms.owner.naming import new_code, new_slug
from festivals.calendar import Kind, anchor, year_of
from festivals.copy import Copy, Question, Questions
from festivals.models import Festival, Outlet
from festivals.text import Text
from tenants.versions import raise_version

_LUNCH = ("lunch", "Lunch", "午市", dt.time(12), dt.time(14, 30))
_DINNER = ("dinner", "Dinner", "晚市", dt.time(18, 30), dt.time(22))
_FIRST = ("dinner-1", "First dinner", "晚市第一轮", dt.time(17, 30), dt.time(19, 45))
_SECOND = ("dinner-2", "Second dinner", "晚市第二轮", dt.time(20, 15), dt.time(22, 30))


class Starter(NamedTuple):
    name: Text
    days: tuple[int, int]  # the first and last, counted from the feast
    sittings: list[tuple[str, str, str, dt.time, dt.time]]
    theme: Theme
    headline: Text
    intro: Text


_STARTERS = {
    Kind.CNY: Starter(
        Text("Chinese New Year {year}", "新春团圆宴 {year}"),
        (-3, 5),
        [_LUNCH, _FIRST, _SECOND],
        Theme.LANTERN,
        Text("Come home to the reunion table", "围炉团圆，共迎新春"),
        Text(
            "Bring the whole family, and leave the cooking to us. "
            "Choose a set menu and a sitting, and your table will be waiting.",
            "一家老小齐齐来，年菜交给我们。选好套餐与时段，我们为您留桌。",
        ),
    ),
    Kind.MID_AUTUMN: Starter(
        Text("Mid-Autumn {year}", "中秋团圆宴 {year}"),
        (-2, 1),
        [_LUNCH, _DINNER],
        Theme.INK,
        Text("A full moon and a full table", "月圆人团圆"),
        Text(
            "Gather the family for dinner under the year's brightest moon.",
            "一年月色最明夜，邀家人同席，共度中秋。",
        ),
    ),
    Kind.WINTER_SOLSTICE: Starter(
        Text("Winter Solstice {year}", "冬至家宴 {year}"),
        (-1, 0),
        [_LUNCH, _DINNER],
        Theme.JADE,
        Text("The longest night, spent together", "冬至大如年，人间小团圆"),
        Text(
            "Mark the turn of the year with a warm meal and everyone at one table.",
            "冬至时节，一家人围坐一桌，吃顿暖心饭。",
        ),
    ),
    Kind.PLAIN: Starter(
        Text("Banquet season {year}", "时令宴席 {year}"),
        (0, 0),
        [_LUNCH, _DINNER],
        Theme.JADE,
        Text("A table for the occasion", "良辰设宴，恭候光临"),
        Text(
            "Choose a set menu and a sitting, and your table will be waiting.",
            "选好套餐与时段，我们为您留桌。",
        ),
    ),
}

_AT_HOME = Text("The feast, at your own table", "佳肴带回家，阖家共团圆")
_ORDER_AHEAD = Text(
    "Leave the cooking to us. Choose your dishes and a time, and we will have them ready.",
    "节日菜交给我们。选好菜品与时段，我们准时为您备妥。",
)

# Only what is true of every restaurant, since an owner may publish these unread.
_QUESTIONS = [
    Question(
        question=Text("Is the price I see the full price?", "看到的价格就是全部费用吗？"),
        answer=Text(
            "Before you book, we show the total with any service charge and tax.",
            "预订前会列明总额，已包括应付的服务费及税。",
        ),
    ),
    Question(
        question=Text("How do I change or cancel?", "如何更改或取消预订？"),
        answer=Text(
            "Open the link in your confirmation email, or call us. "
            "You see any refund before you decide.",
            "请打开确认邮件中的链接，或致电本店。确认之前会先列明可退的款项。",
        ),
    ),
    Question(
        question=Text("Can we book more than one table?", "可以订多桌吗？"),
        answer=Text(
            "Yes. Tell us how many guests are coming, and we work out the tables.",
            "可以。告诉我们人数，我们会为您安排桌数。",
        ),
    ),
]


def usual_dates(kind: Kind, today: dt.date) -> tuple[dt.date, dt.date]:
    """The first and last day of the next such feast. Plain dates have none."""
    feast = next(day for year in count(today.year) if (day := anchor(kind, year)) >= today)
    first, last = (feast + dt.timedelta(days=n) for n in _STARTERS[kind].days)
    return max(first, today), last


@transaction.atomic
def start_festival(
    *, kind: Kind, outlet: Outlet, first: dt.date, last: dt.date, tables: int
) -> Festival:
    starter, year = _STARTERS[kind], year_of(kind, first)
    name = starter.name.fill(year=year)
    festival = Festival.objects.create(
        outlet=outlet,
        kind=kind,
        name=name.en,
        name_zh=name.zh,
        slug=new_slug(kind, year),
        code=new_code(kind, year),
    )
    hall = festival.seatings.create(key="mainHall", name="Main hall", name_zh="大厅")
    first_day, *others = add_days(festival, dates_between(first, last))
    for key, en, zh, starts, ends in starter.sittings:
        sitting = festival.sittings.create(key=key, name=en, name_zh=zh, starts=starts, ends=ends)
        if tables:
            serve(first_day, sitting, hall, tables)
    copy_tables(first_day, others)
    if not tables:
        starter = starter._replace(headline=_AT_HOME, intro=_ORDER_AHEAD)
    questions = _QUESTIONS if tables else _QUESTIONS[:-1]
    FestivalPage.start(
        festival,
        Copy(
            theme=starter.theme.value,
            headline=starter.headline,
            intro=starter.intro,
            blocks=[Questions(heading=Text("Questions", "常见问题"), questions=questions)],
        ),
    )
    raise_version()
    return festival
