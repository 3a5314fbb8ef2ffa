import csv
import io
from decimal import Decimal

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from booking.actions.cancel import cancel
from booking.actions.change import change, propose_change
from booking.models import Reservation
from booking.ordering.orders import Change, Contact
from booking.ordering.quotes import PricedExtra
from booking.payments.ledger import balance
from booking.spreadsheets.exporting import write_csv, write_excel
from festivals.text import Text
from tenants.jobs.running import run_due
from tests.booking.spreadsheets.conftest import as_csv, imported, problems, row
from tests.fixtures.bookings import (
    DESK,
    MANAGER,
    amend,
    book,
    catalog,
    day,
    edit,
    hold,
    later,
    left,
    slot,
)
from tests.fixtures.offers import a_la_carte, offer


def several(count, **cells):
    return [row(Phone=f"01622011{n:02}", **cells) for n in range(count)]


def exported(write):
    write(catalog(), file := io.BytesIO())
    return file.getvalue()


def test_a_booking_is_confirmed_with_its_money_and_nobody_is_mailed(mailoutbox, time_machine):
    imported(as_csv(row(Pax="20", Deposit="500", Email="koh@example.com")))
    reservation = Reservation.objects.get()
    assert (reservation.status, reservation.channel, left()) == ("confirmed", "import", 13)
    assert (reservation.total, balance(reservation).paid) == (Decimal("2524.16"), 500)
    for _ in range(40):
        time_machine.move_to(later(days=1))
        run_due()
    assert mailoutbox == []


def test_one_bad_row_stops_them_all_and_each_is_named():
    rows = several(4)
    rows[1]["Pax"], rows[3]["Set"] = "many", "12z"
    assert [number for number, _ in problems(as_csv(*rows))] == [3, 5]
    assert not Reservation.objects.exists()


def test_a_dry_run_imports_nothing():
    assert len(imported(as_csv(*several(3)), dry_run=True).new) == 3
    assert not Reservation.objects.exists()


def test_rows_beyond_the_stock_are_refused():
    edit(slot(), tables=4, kept_back=1)
    edit(catalog().add_ons["sucklingPig"], stock=1)
    hold()
    assert [number for number, _ in problems(as_csv(*several(5)))] == [5, 6]
    pigs = several(2, **{"Add-ons": "Suckling pig x 1"})
    assert problems(as_csv(*pigs)) == [(3, "Mdm Koh, Add-ons: Whole suckling pig is sold out.")]
    assert left(staff=True) == 3


def test_a_second_run_adds_nothing_even_after_a_move_or_a_cancellation():
    text = as_csv(*several(3, Deposit="100"), row(Phone="", Name="No phone"))
    assert len(imported(text).new) == 4
    first, second, *_ = Reservation.objects.order_by("id")
    amend(first, actor=DESK, date=day(2))
    cancel(reservation_id=second.pk, actor=DESK)
    again = imported(text)
    assert (again.problems, len(again.rows), again.new) == ([], 4, set())
    assert (Reservation.objects.count(), balance(first).paid) == (4, 100)


def test_a_row_matches_an_online_booking_but_not_a_hold_that_lapsed(time_machine):
    paid, lapsed = book(), hold()
    time_machine.move_to(lapsed.hold_until)
    online = row(Name=paid.name, Phone=paid.phone, Deposit="631.04")
    report = imported(as_csv(online, row(Name=lapsed.name, Phone=lapsed.phone)))
    assert [place.row for place in report.new] == [3]
    assert (left(), balance(paid).paid) == (13, Decimal("631.04"))


def test_one_guest_twice_in_a_sitting_is_not_guessed_at():
    [(number, message)] = problems(as_csv(row(), row(Set="10b")))
    assert (number, message[:33]) == (3, "Mdm Koh: Row 2 has the same guest")


@pytest.mark.parametrize(
    ("cells", "status", "tables_left"),
    [
        ({"Status": "CXL"}, "cancelled", 15),
        ({"Status": "已取消"}, "cancelled", 15),
        ({"Status": "No-show"}, "noShow", 15),
        ({"Status": "Arrived"}, "seated", 14),
        ({"Status": "pending"}, "held", 14),
        ({"Set": ""}, "held", 14),
        ({"Time": "17:30", "Room": "", "Override reason": "Regulars"}, "confirmed", 14),
    ],
)
def test_a_status_column(cells, status, tables_left, time_machine):
    assert imported(as_csv(row(**cells))).problems == []
    time_machine.move_to(later(days=5))
    assert (Reservation.objects.get().current_status, left()) == (status, tables_left)


def test_a_reason_sets_a_rule_aside_but_never_the_stock():
    rows = several(2, Room="VIP", **{"Override reason": "Promised by the owner"})
    assert problems(as_csv(*rows)) == [(3, "Mdm Koh, Time: VIP Room is full at this sitting.")]


def test_a_value_left_over_is_mapped_once_for_all_its_rows():
    text = as_csv(*several(2, Set="Set A", Room="Upstairs"))
    leftovers = {(each.question.kind, each.question.words) for each in imported(text).problems}
    assert leftovers == {("set", "Set A"), ("seating", "Upstairs")}
    assert imported(text, {"set a": "10b", "Upstairs": "包厢"}).problems == []
    assert left(seating="privateRoom") == 2


def test_queries_do_not_grow_with_the_rows():
    def queries(rows):
        with CaptureQueriesContext(connection) as captured:
            assert imported(as_csv(*rows)).new
        return len(captured)

    catalog()
    extras = {"Deposit": "100", "Add-ons": "corkage"}
    imported(as_csv(row(Name="Here before", Date=day(2))))
    few, many = several(2, **extras), several(12, Name="Ho", Time="20:15", **extras)
    assert queries(few) == queries(many)


def a_varied_book():
    plan = [{"setId": "10b", "guests": 11, "seatingType": "vipRoom"}, {"setId": "6a", "guests": 5}]
    book(
        contact=Contact('=HYPERLINK("x") 陈', "+6591230000", "a@example.com"),
        setId=None,
        partySize=16,
        tablePlan=plan,
        addOns=[{"id": "corkage", "quantity": 2}],
        dietary=["noPork", "noBeef"],
        notes='0123, "quoted"\n-第二行',
        infants=1,
        babyChairs=1,
        wheelchair=True,
    )
    book(partySize=80, tables=8, actor=DESK, contact=Contact("007"))
    book(actor=MANAGER, sitting="dinner-2", seatingType="vipRoom")
    book(actor=DESK, setId=None)
    hold(actor=DESK)
    cancel(reservation_id=book().pk, actor=MANAGER, refund=Decimal(100))
    twice = Contact("Twice", "+60162200000")
    book(contact=twice)
    discounted, lines = book(contact=twice), [PricedExtra(Text("Gift", "礼"), Decimal(-50), "++")]
    agreed = propose_change(discounted, Change(), actor=MANAGER, staff_lines=lines)
    change(discounted, Change(), agreed=agreed, actor=MANAGER)


def without_origins(content):
    """Channel and time of booking are the last two columns."""
    return [cells[:-2] for cells in csv.reader(io.StringIO(content.decode("utf-8-sig")))]


@pytest.mark.parametrize("write", [write_csv, write_excel])
def test_an_export_imports_again_unchanged(write):
    with transaction.atomic():
        a_varied_book()
        before, file = exported(write_csv), exported(write)
        report = imported(file)
        assert (report.problems, report.unread, len(report.rows)) == ([], [], 8)
        assert exported(write_csv) == before
        transaction.set_rollback(True)

    elsewhere = imported(file)
    assert (elsewhere.problems, len(elsewhere.new)) == ([], 8)
    assert without_origins(exported(write_csv)) == without_origins(before)


def test_an_export_keeps_offers_children_and_a_la_carte_tables():
    offer("Free yee sang", gift="yeeSang", code="GIFT"), a_la_carte(-1, sitting="dinner-1")
    with transaction.atomic():
        book(date=day(1), code="HUAT8", children=2), book(code="GIFT")
        book(setId=None, alaCarte=True, partySize=7)
        file = exported(write_csv)
        assert not imported(file).new
        transaction.set_rollback(True)
    assert imported(file).problems == []
    assert without_origins(exported(write_csv)) == without_origins(file)


def test_an_export_keeps_its_total_where_the_price_has_since_risen():
    with transaction.atomic():
        book()
        file = exported(write_csv)
        transaction.set_rollback(True)
    edit(catalog().menus["10a"], price=2000)
    imported(file)
    assert Reservation.objects.get().total == Decimal("1262.08")


def test_excel_is_given_text_as_text():
    book(actor=DESK, contact=Contact("=1+1 陈", "+60162201133"), notes="0123")
    headings, cells = load_workbook(io.BytesIO(exported(write_excel))).active.rows
    found = {heading.value: cell for heading, cell in zip(headings, cells, strict=True)}
    typed = {"Name": "=1+1 陈", "Phone": "+60162201133", "Notes": "0123"}
    assert {name: (found[name].value, found[name].data_type) for name in typed} == {
        name: (text, "s") for name, text in typed.items()
    }
    assert found["Paid"].value == 631.04

    content = exported(write_csv)
    [line] = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert content.startswith(b"\xef\xbb\xbf")
    assert {name: line[name] for name in typed} == {k: f"\t{v}" for k, v in typed.items()}
