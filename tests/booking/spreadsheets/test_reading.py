"""A book as people really keep it gives the same bookings as a clean one."""

import datetime as dt
import io
import zipfile

import pytest

from booking.spreadsheets.reader.sheets import MOST_BYTES
from booking.spreadsheets.reader.workbook import MOST_ROWS
from tests.booking.spreadsheets.conftest import (
    as_csv,
    as_excel,
    date,
    imported,
    problems,
    read,
    row,
)
from tests.fixtures.bookings import catalog, day, edit


def one(**cells):
    [found] = read(as_csv(row(**cells)))
    return found


def problem(**cells):
    [(number, message)] = problems(as_csv(row(**cells)))
    assert number == 2
    return message


def test_a_clean_row():
    assert one(Deposit="300", Remarks="Birthday") == {
        "date": day(),
        "sitting": "dinner-1",
        "seatingType": "mainHall",
        "setId": "10a",
        "partySize": 10,
        "name": "Mdm Koh",
        "phone": "+60162201133",
        "paid": "300.00",
        "notes": "Birthday",
    }


def test_every_spelling_of_the_eve():
    eve = date()
    d, m, y = eve.day, eve.month, eve.year
    patterns = ["%F", "%F 00:00:00", "%Y/%m/%d", "%Y%m%d", "%d.%m.%y", "%d-%b-%y", "%a, %d %B %Y"]
    spellings = [f"{eve:{pattern}}" for pattern in patterns] + [
        f"{d}/{m}",
        f"{d}th {eve:%b} (Eve)",
        f"{eve:%B} {d}, {y}".upper(),
        f"{y}年{m}月{d}日",
        f"除夕 {m}月{d}号",
        str((eve - dt.date(1899, 12, 30)).days),
        *["除夕", "年三十", "大年三十", "Reunion Eve", "CNY eve"],
    ]
    assert {each: one(Date=each)["date"] for each in spellings} == dict.fromkeys(spellings, day())


@pytest.mark.parametrize("name", ["初二", "年初二", "大年初二", "正月初二", "Day 2", "CNY day 2"])
def test_a_day_by_its_name(name):
    assert one(Date=name)["date"] == day(1)


def test_a_lunar_day_is_never_taken_for_that_of_another_month():
    assert "not a date, or a day of this festival" in problem(Date="腊月初二")


@pytest.mark.parametrize(
    ("heading", "key", "value", "spellings"),
    [
        (
            "Time",
            "sitting",
            "dinner-1",
            "5.30pm|5:30 P.M.|5.30|1730|17:30:00|17:30-19:45|下午5点半",
        ),
        (
            "Time",
            "sitting",
            "dinner-1",
            "dinner-1|First dinner|晚市首轮|首轮|0.72916667|１７：３０",
        ),
        ("Time", "sitting", "dinner-2", "8.15 PM|815|2015hrs|second|晚上八点15分"),
        ("Set", "setId", "10b", "10B|Set 10b|1288|RM1,288++|1288.00|Lucky Star|吉星高照宴"),
        ("Room", "seatingType", "privateRoom", "Private|PRIVATE ROOM|privateRoom|包厢"),
        ("Room", "seatingType", "mainHall", "Hall|大厅|-"),
        ("Pax", "partySize", 12, "12|12 pax|12PAX|12.0|12位|十二人|１２"),
        ("Deposit", "paid", "1000.50", "1000.5|RM 1,000.50|1.000,50|1000,5|1 000.50|rm1000.500"),
        ("Deposit", "paid", "1000.00", "1,000|1000元|MYR 1000"),
        ("Deposit", "paid", "0.00", "0|-|nil|无"),
        ("Phone", "phone", "+60162201133", "162201133|60162201133|'0162201133|1.62201133E8"),
        ("Phone", "phone", "+60162201133", '="0162201133"|162201133.0|162,201,133|(016) 220-1133'),
        ("Phone", "phone", "+6591230000", "+65 9123 0000|6591230000|0065 9123 0000"),
    ],
)
def test_a_value_however_it_is_typed(heading, key, value, spellings):
    found = {each: one(**{heading: each})[key] for each in spellings.split("|")}
    assert found == dict.fromkeys(found, value)


def test_a_second_phone_is_kept_in_the_notes():
    found = one(Phone="016-220 1133 / 012-999 8888")
    assert (found["phone"], found["notes"]) == ("+60162201133", "012-999 8888")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"Date": "2/13/2027"}, "day first"),
        ({"Date": "1/7/2027"}, "reads as 1 Jul 2027"),
        ({"Date": "除夕 (初二)"}, "more than one day"),
        ({"Date": ""}, "no date"),
        ({"Time": "Dinner"}, "could be any of: First dinner (dinner-1), Second dinner"),
        ({"Time": "6pm"}, "is none of"),
        ({"Time": ""}, "no time"),
        ({"Time": "12:00"}, "is closed"),
        ({"Room": "Room"}, "could be any of"),
        ({"Room": "VIP"}, "Override reason"),
        ({"Set": "10"}, "is none of"),
        ({"Pax": "10+2"}, "not one whole number"),
        ({"Pax": "0"}, "Mdm Koh, Pax: Give 1 or more"),
        ({"Name": ""}, "Name: This is needed"),
        ({"Name": "A\0B"}, "cannot be stored"),
        ({"Deposit": "1.000"}, "thousands or cents"),
        ({"Deposit": "S$300"}, "not a sum in MYR"),
        ({"Deposit": "-300"}, "not a sum"),
        ({"Phone": "6.01622E+10"}, "cut the phone"),
        ({"Phone": "1133"}, "not a phone number"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(cells, cause):
    assert cause in problem(**cells)


def test_two_sets_at_one_price_are_not_guessed_between():
    edit(catalog().menus["10b"], price=1088)
    assert "could be any of" in problem(Set="1088")


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_separators_and_encodings(separator, encoding):
    rows = row(Name="许太太", Remarks="不要辣; 靠窗, 谢谢\n两张椅子"), row(Phone="0162201134")
    text = "吉星, 订位表\r\n\r\n" + as_csv(*rows, separator=separator)
    assert read(text.encode(encoding)) == read(as_csv(*rows))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("陈先生", "gbk"),
        ("李", "gbk"),
        ("René", "utf-8"),
        ("Gië Büsö-Boçdäsî", "utf-8"),  # also fits GB2312
    ],
)
def test_one_name_in_an_english_book_is_not_garbled(name, encoding):
    assert read(as_csv(row(Name=name)).encode(encoding))[0]["name"] == name


def test_a_remark_on_a_row_of_its_own_is_listed():
    report = imported("Date,Time,Name,Pax,Notes\n,,,,checked\n除夕,17:30,A,10,")
    assert (len(report.new), report.unread) == (1, ["Row 2: “checked”."])


def test_chinese_headings_in_any_order():
    headings = ["備註", "订金 (RM)", "套餐", "人数 Pax", "手机", "姓名", "时间", "日期"]
    cells = ["", "", "10a", "10", "0162201133", "Mdm Koh", "17:30", "除夕"]
    assert read(as_csv(dict(zip(headings, cells, strict=True)))) == [one()]


def test_titles_sections_ditto_marks_and_totals():
    book = [
        "Our book",
        "No.,Name,Time,H/P,Pax,Set,Taken by",
        "除夕",
        "1,Total Logistics,17:30,0162201133,10,10a,Ah Mei",
        '2,Mr Ho,"""",0162201134,8,8a,',
        "3,,,,,,",
        ",Total,,,18,,",
        "",
        "初二",
        "No.,Name,Time,H/P,Pax,Set,Taken by",
        "1,Mr Ho,Lunch,0162201134,6,6a,",
        "Printed for the kitchen",
    ]
    report = imported("\n".join(book))
    assert [(at.row, x["date"], x["sitting"]) for at, x in report.rows.items()] == [
        (4, day(), "dinner-1"),
        (5, day(), "dinner-1"),
        (11, day(1), "lunch"),
    ]
    assert report.unread == ["The column “Taken by”.", "Row 12: “Printed for the kitchen”."]


@pytest.mark.parametrize(
    "total", ["Total,,324402267,20,2176,", ",合计：,,20,2176,", ",Total pax,,20,,"]
)
def test_a_totals_row_may_add_up_phones_and_prices_too(total):
    book = f"Time,Name,Tel,Pax,Set,Notes\n除夕\n17:30,A,162201133,10,1088,\n{total}"
    assert [each["name"] for each in read(book)] == ["A"]


def test_a_booking_is_not_taken_for_a_total():
    book = "Name,Pax,Notes\n除夕\n17:30\nSum Yee Mei,10,\nMr Ho,10,total 2 kids\nTotal Gas,10,"
    report = imported(book)
    assert [each["name"] for each in report.rows.values()] == ["Sum Yee Mei", "Mr Ho"]
    assert report.unread == ["Row 6: “Total Gas 10”."]


def test_the_day_on_which_a_book_was_printed_is_not_the_day_of_its_bookings():
    stamps = [["Exported: 2025-01-21"], [f"Updated {date(-2):%d/%m/%Y}"]]
    rows = [*stamps, ["Time", "Name", "Pax", "Set"], ["17:30", "A", 10, "10a"]]
    assert [each["date"] for each in read(as_excel({"除夕": rows}))] == [day()]


def test_bookings_under_a_day_outside_the_festival_do_not_take_the_day_above():
    book = "Name,Time,Pax,Set\n除夕\nA,17:30,10,10a\n25/12/2026\nB,17:30,10,10a"
    assert problems(book) == [(5, "B, Date: It has no date.")]


def test_a_workbook_with_a_sheet_a_day_and_merged_times():
    headings = ["TIME", "NAME", "TEL", "PAX", "MENU"]
    rows = [headings, [dt.time(17, 30), "A", 162201133, 10, 1088], [None, "B", None, 6, "6A"]]
    sheets = {f"{date():%d %b}": rows, "初二": rows, "Prices": [["10a", 1088]]}
    book = as_excel(sheets, lambda sheet: sheet.merge_range("A2:A3", ""))
    assert [(x["date"], x["sitting"], x["setId"], x["phone"]) for x in read(book)] == [
        (when, "dinner-1", *rest)
        for when in (day(), day(1))
        for rest in [("10a", "+60162201133"), ("6a", "")]
    ]


def test_a_date_cell_may_hold_the_time_too():
    when = dt.datetime.combine(date(), dt.time(20, 15))
    [found] = read(as_excel({"Sheet1": [["Date", "Name", "Pax", "Set"], [when, "A", 10, "10a"]]}))
    assert (found["date"], found["sitting"]) == (day(), "dinner-2")


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_overlapping_merges():
    archive = zipfile.ZipFile(io.BytesIO(as_excel({"A": [[1]] * 50})))
    merges = b"</sheetData><mergeCells>%s</mergeCells>" % (b'<mergeCell ref="A1:A50"/>' * 200)
    return zipped(
        **{n: archive.read(n).replace(b"</sheetData>", merges) for n in archive.namelist()}
    )


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "No row of headings"),
        (lambda: b"a,b,c\n1,2,3", "No column is Name"),
        (lambda: b"<html><table><tr><th>Date</th><th>Name</th>", "a web page"),
        (lambda: 'Date,Name,Pax\n除夕,"Tan,10\n除夕,Lim,10', "Row 2 has a quotation mark"),
        (lambda: "Date,Name,Pax\n除夕,Tan, Ah Kow,10", "more cells than there are headings"),
        (lambda: b" " * (MOST_BYTES + 1), "larger than 20 MB"),
        (lambda: b"Date,Name,Pax\n" + b"1,2,3\n" * (MOST_ROWS + 100), "at most 50,000 rows"),
        (lambda: as_excel({"A": [[1]]})[:900], "damaged"),
        (lambda: as_excel({"A": [[1]]}, lambda s: s.write("XFD1048576", 1)), "too large"),
        (lambda: as_excel({"A": [[1]]}, lambda s: s.write("DZ2", 1)), "104 columns"),
        (lambda: as_excel({"A": [["x" * 30_000]] * 800}), "at most 50,000"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(2000), "damaged"),
        (lambda: zipped(**{"xl/workbook.xml": bytes(101 << 20)}), "at most 50,000"),
        (with_overlapping_merges, "damaged"),
        (lambda: zipped(**{"content.xml": ""}), "Save it as Excel"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(make, cause):
    [(_, message)] = problems(make())
    assert cause in message
