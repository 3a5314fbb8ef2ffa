"""A book that is kept going, and imported again."""

from decimal import Decimal

import pytest
from django.utils import timezone

from booking.actions.cancel import cancel
from booking.models import Reservation, Task
from booking.payments.ledger import balance, balances
from booking.spreadsheets import importing
from booking.spreadsheets.models import ImportedRow
from tenants.jobs.running import run_due
from tests.booking.spreadsheets.conftest import as_csv, asked, imported, problems, row
from tests.fixtures.bookings import DESK, amend, book, day, edit, fresh, hold, left, pay_cash, slot

OTHER = {"Name": "Wong", "Phone": "0162209999"}


def first(**cells):
    assert imported(as_csv(row(**cells))).problems == []
    return Reservation.objects.latest("pk")


def updated(*rows, **options):
    report = imported(as_csv(*rows), changed="update", **options)
    assert report.problems == []
    return report


def paid_in_all():
    return sum(each.paid for each in balances(Reservation.objects.all()).values())


def mended_book(mended):
    def guest(n, name, before, after=None):
        usual = {"Date": day(3), "Name": name, "Phone": f"012-34567{n:02}", "Status": ""}
        return row(**usual | before | ((after or {}) if mended else {}))

    return as_csv(
        guest(1, "Mr Lim", {"Deposit": "500"}),
        guest(3, "Mdm Wong", {"Phone": "", "Deposit": "300"}, {"Phone": "012-3456703"}),
        guest(6, "Chong", {"Deposit": "200", "Status": "CXL", "Remarks": "refund next week"}),
        guest(7, "Yap", {"Set": "", "Deposit": "200"}),
        guest(80, "Goh", {"Deposit": "600"}, {"Phone": "012-3456708"}),
        guest(9, "Teh", {"Deposit": "400"}, {"Date": day(4)}),
        guest(10, "Low", {"Deposit": "450"}, {"Status": "CXL"}),
        guest(
            11, "Ng", {"Set": "8b", "Pax": "8", "Deposit": "50"}, {"Pax": "10", "Deposit": "500"}
        ),
    )


def test_five_mended_rows_are_asked_about_kept_and_then_updated(mailoutbox):
    assert imported(mended_book(False)).counts == {"new": 8}
    assert asked(mended_book(True)) == [(n, "like") for n in (3, 6, 7, 8, 9)]

    assert imported(mended_book(True), changed="keep").counts == {"same": 3, "keep": 5}
    assert imported(mended_book(True)).counts == {"same": 3, "keep": 5}
    assert (Reservation.objects.count(), paid_in_all()) == (8, 2700)

    assert imported(mended_book(True), changed="update").counts == {"same": 3, "update": 5}
    assert imported(mended_book(True)).counts == {"same": 8}
    now = {each.name: each for each in Reservation.objects.all()}
    assert (len(now), paid_in_all()) == (8, 3150)
    assert (now["Mdm Wong"].phone, now["Goh"].phone) == ("+60123456703", "+60123456708")
    assert (str(now["Teh"].when.day.date), now["Low"].status) == (day(4), "cancelled")
    assert (now["Ng"].party_size, balance(now["Chong"]).owed) == (10, 200)
    assert (left(date=day(3)), left(date=day(4)), Task.objects.count()) == (10, 14, 0)


def test_the_question_shows_both():
    reservation = first()
    [(number, message)] = problems(as_csv(row(Pax="8")))
    assert (number, message) == (2, f"Mdm Koh: It is like {reservation}, Mdm Koh. Guests: 10 → 8.")


@pytest.mark.parametrize(("answer", "bookings"), [("add", 2), ("leave", 1), ("keep", 1)])
def test_a_row_may_be_added_or_left_out_instead(answer, bookings):
    first()
    assert imported(as_csv(row(Date=day(2))), {"row 2": answer}).problems == []
    assert (Reservation.objects.count(), left()) == (bookings, 14)


def test_an_update_changes_only_what_the_book_changed():
    reservation = first(Remarks="window")
    amend(reservation, actor=DESK, date=day(2), notes="window\nallergic to prawn")
    updated(row(Phone="0162201144", Remarks="cake"))
    now = fresh(reservation)
    assert (now.phone, str(now.when.day.date)) == ("+60162201144", day(2))
    assert now.notes == "window\nallergic to prawn\ncake"


def test_a_guest_whom_the_desk_cancelled_does_not_come_back():
    reservation = book(actor=DESK)
    cells = {"Name": reservation.name, "Phone": reservation.phone}
    assert updated(row(**cells)).counts == {"same": 1}
    cancel(reservation_id=reservation.pk, actor=DESK)
    assert updated(row(**cells)).counts == {"same": 1}
    assert asked(as_csv(row(Pax="9", **cells)), changed="update") == [(2, "like")]
    assert left() == 15


def test_a_row_imported_before_facts_were_kept_does_not_undo_the_desks_move():
    reservation = first(Deposit="100")
    ImportedRow.objects.update(said={})
    amend(reservation, actor=DESK, date=day(2))
    assert updated(row(Deposit="100")).counts == {"same": 1}


@pytest.mark.parametrize(("now_says", "paid"), [(800, 800), (900, 900), (600, 800), (50, 350)])
def test_money_that_the_desk_took_is_not_counted_again_or_lost(now_says, paid):
    reservation = pay_cash(first(Deposit="500"), 300)
    updated(row(Deposit=str(now_says)))
    assert balance(reservation).paid == paid


def test_an_update_with_a_digit_too_many_is_refused():
    first(Deposit="500")
    [(_, message)] = problems(as_csv(row(Deposit="6000")), changed="update")
    assert "more than the whole bill" in message


@pytest.mark.parametrize("phone", ["", "016-220 1133"])
def test_a_second_mr_tan_with_his_own_reference_gets_a_table(phone):
    tans = [row(Name="Mr Tan", Phone=phone, Ref=ref) for ref in ("A1", "A2")]
    updated(tans[0])
    assert updated(*tans[::-1]).counts == {"new": 1, "same": 1}
    assert updated(*tans).counts == {"same": 2}


def test_references_that_are_running_numbers_may_shift():
    updated(row(Ref="1"), row(Ref="2", **OTHER))
    shifted = row(Ref="1", Name="Ho", Phone=""), row(Ref="2"), row(Ref="3", **OTHER)
    assert updated(*shifted).counts == {"new": 1, "same": 2}


def test_a_second_family_on_one_phone_gets_a_table():
    first()
    assert asked(as_csv(row(Name="Wong")), changed="update") == [(2, "like")]
    assert updated(row(Name="Wong"), row()).counts == {"new": 1, "same": 1}


def test_an_online_booking_for_another_day_is_never_moved_or_assumed_unasked():
    online = book()
    text = as_csv(row(Name=online.name, Phone=online.phone, Date=day(2)))
    assert [asked(text, changed=each) for each in ("keep", "update")] == [[(2, "like")]] * 2


def test_a_guest_who_booked_online_is_told_of_an_update(mailoutbox):
    online = book()
    run_due()
    mailoutbox.clear()
    updated(row(Name=online.name, Phone=online.phone, Status="CXL"))
    run_due()
    assert [mail.to for mail in mailoutbox] == [[online.email]]
    assert balance(fresh(online)).paid == Decimal("631.04")


@pytest.mark.parametrize("menu", ["10a", ""])
def test_a_guest_from_the_book_is_not_chased_after_an_update(mailoutbox, wait, menu):
    party = first(Email="koh@example.com", Set=menu, Deposit="100")
    updated(row(Email="koh@example.com", Set=menu, Deposit="100", Pax="20"))
    wait(days=2)
    deadline = party.terms.menu_deadline(party.when.starts_at)
    wait(days=(deadline - timezone.now()).days - 1)
    assert [mail.subject for mail in mailoutbox if mail.to == [party.email]] == []


def test_a_row_that_has_left_the_book_is_named_and_stays_booked():
    updated(row(), row(**OTHER))
    [gone] = updated(row()).absent
    assert ("Wong" in gone, left()) == (True, 13)


def test_a_table_that_one_row_frees_is_there_for_another():
    edit(slot(), tables=1, kept_back=0)
    first()
    new = row(Status="", **OTHER)
    assert updated(new, row(Status="CXL")).counts == {"new": 1, "update": 1}
    assert left(staff=True) == 0


def test_a_guest_who_takes_the_last_table_during_the_import_keeps_it(monkeypatch):
    edit(slot(), tables=2, kept_back=0)
    meanwhile = iter([hold])
    monkeypatch.setattr(importing, "keep_sets", lambda _quotes: next(meanwhile)())
    assert problems(as_csv(row(), row(**OTHER))) == [
        (3, "Wong, Time: Main Hall is full at this sitting.")
    ]
    assert (Reservation.objects.count(), left()) == (1, 1)


def test_the_same_book_imported_twice_at_once_counts_once(monkeypatch):
    def the_other_finishes(_quotes):
        monkeypatch.undo()
        first(Deposit="100")

    monkeypatch.setattr(importing, "keep_sets", the_other_finishes)
    assert updated(row(Deposit="100")).counts == {"same": 1}
    assert (left(), paid_in_all()) == (14, 100)
