"""What could mean two things is asked about, and what is plain is not."""

import io
from decimal import Decimal

import pytest
from xlsxwriter import Workbook

from booking.models import Reservation
from booking.payments.ledger import Balance, balance
from tests.booking.spreadsheets.conftest import (
    as_csv,
    as_excel,
    asked,
    date,
    imported,
    problems,
    read,
    row,
)
from tests.fixtures.bookings import day, left


def two_rows():
    rows = row(Deposit=1000.01), row(Name="Lim", Phone="")
    return [list(row()), *(list(each.values()) for each in rows)]


def one(cells, **options):
    [found] = read(as_csv(cells), **options)
    return found


def without(*headings, **cells):
    return {heading: x for heading, x in row().items() if heading not in headings} | cells


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"Pax": "2 tables"}, {"partySize": 20}),
        ({"Pax": "两桌"}, {"partySize": 20}),
        (dict(Name=None, **{"Full Name": "Tan Mei", "Booked By": "Alice"}), {"name": "Tan Mei"}),
        (dict(Name=None, **{"First name": "Mei", "Last name": "Tan"}), {"name": "Mei Tan"}),
        (dict(**{"Reservation Status": "Cancelled"}), {"status": "cancelled"}),
        (dict(Deposit="500", **{"Paid?": "Yes"}), {"paid": "500.00"}),
        (dict(Deposit="500", **{"Paid?": "No"}), {"paid": "0.00"}),
        ({"Time": "5.3"}, {"sitting": "dinner-1"}),
        ({"Phone": "012-345 6701 (wife)"}, {"phone": "+60123456701", "notes": "wife"}),
        ({"Phone": "\u202a012\u2011345 6701\u202c"}, {"phone": "+60123456701", "notes": ""}),
        ({"Deposit": "RM 500\u200e"}, {"paid": "500.00"}),
        ({"Allergies": "prawn"}, {"notes": "Allergies: prawn"}),
    ],
)
def test_what_is_plain_is_read(cells, expected):
    found = one({heading: x for heading, x in row(**cells).items() if x is not None})
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize(
    "book",
    [
        "Visit Date,Visit Time,Guest Name,Phone Number,Size,Status,Table,Reservation Tags\n"
        "{},05:30 PM,Mei,+60123456701,10,Confirmed,12,",
        "Timestamp,Full Name,Contact Number,Email Address,Date of Reservation,Preferred Time,"
        "Number of Pax,Set Menu,Special Requests\n"
        "2026/12/20 3:04:11 PM GMT+8,Mei,0123456701,mei@example.com,{},17:30,10,10a,",
    ],
)
def test_other_systems_exports_need_no_renaming(book):
    [found] = read(book.format(day()))
    facts = [found[key] for key in ("date", "sitting", "name", "phone", "partySize")]
    assert facts == [day(), "dinner-1", "Mei", "+60123456701", 10]


def test_headings_that_nobody_foresaw_can_all_be_mapped():
    book = f"Buku kami\nBila;Pukul;Siapa;Berapa\n{day()};17:30;Aminah;10"
    assert problems(book) == [(2, "No column is Name. Say which one is, or add it.")]
    [found] = read(book, maps={"Bila": "date", "Pukul": "Time", "Siapa": "name", "Berapa": "Pax"})
    assert (found["name"], found["partySize"], found["date"]) == ("Aminah", 10, day())


def test_two_columns_that_compete():
    cells = {"Booking Date": day(-3)} | without("Date", **{"Dining Date": day(1)})
    assert asked(as_csv(cells)) == [(1, "heading")] * 2
    assert one(cells, maps={"Dining Date": "date"})["date"] == day(1)
    twice = f"Date,Time,Name,Pax,Pax\n{day()},17:30,A,8,10"
    assert read(twice, maps={"Pax [E]": "guests"})[0]["partySize"] == 10


@pytest.mark.parametrize(
    "cells",
    [
        {"Deposit (due)": "500"},
        {"订金 Balance": "500"},
        {"Payment state": "x"},
        {"Vegetarian": "2"},
        {"Kids": "2"},
        {"Misc": "CXL"},
        {"": "RM 200"},
        {"Extra info": "no pork"},
    ],
)
def test_a_column_that_may_matter_is_never_passed_over(cells):
    assert asked(as_csv(without("Deposit", **cells))) == [(1, "heading")]


def test_such_columns_once_mapped():
    maps = {"Kids": "more_guests", "Vegetarian": "notes", "Balance": "ignore"}
    found = one(row(Pax="8", Kids="2", Vegetarian="2", Balance="500"), maps=maps)
    assert (found["partySize"], found["notes"], found["paid"]) == (10, "Vegetarian: 2", "0.00")


def test_a_number_in_a_workbook_is_read_as_the_sheet_shows_it():
    [found] = read(as_excel({"A": [list(row()), list(row(Time=5.3, Deposit=378.624).values())]}))
    assert (found["sitting"], found["paid"]) == ("dinner-1", "378.62")


@pytest.mark.parametrize(
    ("answer", "paid"),
    [
        ("evenly", ["500.01", "500.00"]),
        ("first", ["1000.01", "0.00"]),
        ("each", ["1000.01", "1000.01"]),
    ],
)
def test_a_sum_merged_across_rows(answer, paid):
    book = as_excel({"A": two_rows()}, lambda sheet: sheet.merge_range("H2:H3", ""))
    assert asked(book) == [(2, "merged")]
    assert [each["paid"] for each in read(book, maps={"row 2": answer})] == paid


def test_a_row_that_is_struck_through_in_whole_or_in_part():
    with Workbook(file := io.BytesIO()) as workbook:
        sheet, struck = workbook.add_worksheet(), workbook.add_format({"font_strikeout": True})
        for n, cells in enumerate(two_rows()):
            sheet.write_row(n, 0, cells, struck if n == 2 else None)
        sheet.write_rich_string("I2", struck, "no pork", " anything")
    book = file.getvalue()
    assert asked(book) == [(2, "struck"), (3, "struck")]
    found = read(book, maps={"row 2": "read", "row 3": "cancelled"})
    assert [each.get("status") for each in found] == [None, "cancelled"]
    report = imported(book, {"row 2": "read", "row 3": "leave"})
    assert (len(report.new), report.unread) == (1, ["Row 3: “Lim”."])


def test_a_hidden_sheet():
    sheets = {"Now": two_rows()[:2], "Old": two_rows()[::2]}
    book = as_excel(sheets, lambda sheet: sheet.name == "Old" and sheet.hide())
    assert asked(book) == [(1, "hidden")]
    assert [len(read(book, maps={"Old": answer})) for answer in ("leave", "read")] == [1, 2]


def test_titles_that_are_not_understood():
    lines = ["Lunch", "Dinner 1st session", "晚市第二轮"]
    rows = [each for title in lines for each in ([title], ["Mr Kee", 10, "10a"])]
    book = as_excel({"Day 5": [["Name", "Pax", "Set"], *rows]})
    assert asked(book) == [(4, "title"), (6, "title")]
    found = read(book, maps={lines[1]: "dinner-1", lines[2]: "8.15pm"})
    assert [(x["date"], x["sitting"]) for x in found] == [
        (day(4), sitting) for sitting in ("lunch", "dinner-1", "dinner-2")
    ]


def test_a_title_above_the_headings_may_give_the_day_and_the_sitting():
    block = "Name,Pax,Set\nMr Kee,10,10a"
    book = (
        f"Our book\n初二 Lunch\n{block}\nSecond dinner\n{block}\n{date(2):%d %b} - 5.30pm\n{block}"
    )
    assert [(x["date"], x["sitting"]) for x in read(book)] == [
        (day(1), "lunch"),
        (day(1), "dinner-2"),
        (day(2), "dinner-1"),
    ]


def test_bookings_under_a_title_such_as_cancelled_are_not_confirmed():
    book = "Date,Time,Name,Pax\n除夕,17:30,A,10\nCANCELLED\n除夕,17:30,B,10"
    assert asked(book) == [(3, "title")]
    found = read(book, maps={"Cancelled": "cancelled"})
    assert [each.get("status") for each in found] == [None, "cancelled"]
    assert asked(as_excel({"Waiting list": two_rows()})) == [(1, "title")]


@pytest.mark.parametrize(
    ("name", "encoding"), [("陈喆", "gbk"), ("陳先生", "big5"), ("O’Brien", "cp1252")]
)
def test_an_encoding_that_the_file_leaves_in_doubt(name, encoding):
    book = as_csv(row(Name=name)).encode(encoding)
    [problem] = imported(book).problems
    assert any(label.startswith(name) for label in problem.question.options.values())
    assert read(book, encoding=encoding)[0]["name"] == name
    assert "not in the encoding" in problems(book, encoding="utf-8")[0][1]
    assert "No encoding is called" in problems(book, encoding="rot13")[0][1]


def test_the_country_of_phones_is_asked_once_for_the_file():
    book = as_csv(row(Phone="9137 7948"), row(Phone="91377949"), row())
    assert asked(book) == [(2, "country"), (3, "country")]
    phones = [each["phone"] for each in read(book, maps={"country": "Singapore"})]
    assert phones == ["+6591377948", "+6591377949", "+60162201133"]


def test_a_deposit_above_the_bill():
    book = as_csv(row(Deposit="5000"))
    assert asked(book) == [(2, "surplus")]
    imported(book, {"row 2": "owed"})
    money = balance(Reservation.objects.get())
    assert (money.credit, money.owed) == (Decimal("1262.08"), Decimal("3737.92"))


@pytest.mark.parametrize(
    ("answer", "money"),
    [
        ("kept", Balance(paid=200, forfeited=200)),
        ("owed", Balance(paid=200, owed=200)),
        ("refunded", Balance(paid=200, refunded=200)),
        ("uncounted", Balance()),
    ],
)
def test_a_cancelled_rows_deposit(answer, money):
    book = as_csv(row(Deposit="200", Status="CXL", Remarks="no refund next week"))
    assert asked(book) == [(2, "deposit")]
    for _ in range(2):
        assert imported(book, {"row 2": answer}).problems == []
    assert (balance(Reservation.objects.get()), left()) == (money, 15)


def test_an_error_names_its_guest_and_every_bad_column():
    found = problems(as_csv(row(Pax="many", Deposit="lots")))
    assert sorted(message.split(":")[0] for _row, message in found) == [
        "Mdm Koh, Deposit",
        "Mdm Koh, Pax",
    ]
