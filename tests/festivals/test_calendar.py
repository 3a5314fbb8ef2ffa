from datetime import date

import pytest

from festivals.calendar import Kind, anchor, day_names, same_day_in


def test_day_one_falls_on_the_published_dates():
    assert [anchor(Kind.CNY, year).isoformat() for year in range(2026, 2032)] == [
        "2026-02-17",
        "2027-02-06",
        "2028-01-26",
        "2029-02-13",
        "2030-02-03",
        "2031-01-23",
    ]


@pytest.mark.parametrize(
    ("kind", "day"),
    [
        (Kind.MID_AUTUMN, date(2026, 9, 25)),
        (Kind.MID_AUTUMN, date(2028, 10, 3)),
        (Kind.WINTER_SOLSTICE, date(2027, 12, 22)),
        (Kind.WINTER_SOLSTICE, date(2028, 12, 21)),
        (Kind.PLAIN, date(2028, 1, 1)),
    ],
)
def test_other_festivals_are_anchored_in_their_own_year(kind, day):
    assert anchor(kind, day.year) == day


@pytest.mark.parametrize(
    ("kind", "day", "names"),
    [
        (Kind.CNY, "2027-02-03", ("2 days before Eve", "腊月廿七")),
        (Kind.CNY, "2027-02-04", ("Day before Eve", "腊月廿八")),
        (Kind.CNY, "2027-02-05", ("Reunion Eve", "除夕")),  # a year with no 三十
        (Kind.CNY, "2024-02-09", ("Reunion Eve", "除夕")),  # a year with one
        (Kind.CNY, "2027-02-06", ("Day 1", "初一")),
        (Kind.CNY, "2027-02-15", ("Day 10", "初十")),
        (Kind.CNY, "2027-02-16", ("Day 11", "正月十一")),
        (Kind.CNY, "2027-02-20", ("Chap Goh Mei", "元宵")),
        (Kind.CNY, "2030-12-31", ("22 days before Eve", "腊月初七")),
        (Kind.CNY, "2027-06-01", ("Tuesday", "星期二")),
        (Kind.MID_AUTUMN, "2027-09-14", ("Mid-Autumn Eve", "中秋前夕")),
        (Kind.MID_AUTUMN, "2027-09-15", ("Mid-Autumn", "中秋")),
        (Kind.MID_AUTUMN, "2027-09-16", ("Thursday", "星期四")),
        (Kind.WINTER_SOLSTICE, "2027-12-22", ("Winter Solstice", "冬至")),
        (Kind.PLAIN, "2027-01-01", ("Friday", "星期五")),
    ],
)
def test_days_carry_their_festival_names(kind, day, names):
    assert day_names(kind, date.fromisoformat(day)) == names


@pytest.mark.parametrize(
    ("kind", "day", "year", "same"),
    [
        (Kind.CNY, date(2027, 2, 5), 2028, date(2028, 1, 25)),
        (Kind.CNY, date(2030, 12, 31), 2032, date(2032, 1, 19)),
        (Kind.MID_AUTUMN, date(2027, 9, 16), 2028, date(2028, 10, 4)),
        (Kind.WINTER_SOLSTICE, date(2028, 1, 1), 2028, date(2028, 12, 31)),
        (Kind.PLAIN, date(2027, 12, 24), 2028, date(2028, 12, 24)),
        (Kind.PLAIN, date(2028, 2, 29), 2029, date(2029, 2, 28)),
    ],
)
def test_a_day_keeps_its_place_in_another_year(kind, day, year, same):
    assert same_day_in(kind, day, year) == same
