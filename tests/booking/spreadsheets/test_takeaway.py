"""Takeaway in a book, alone or among the tables."""

import io
from decimal import Decimal

import pytest

from booking.models import Reservation
from booking.payments.account import account_of
from booking.spreadsheets.exporting import write_csv, write_excel
from booking.stock.purchases import bought
from cms.owner.copying import copy_festival
from tests.booking.spreadsheets.conftest import as_csv, date, imported, problems, row
from tests.fixtures.bookings import book, catalog, edit, pay_cash, refusal, takeaway

HOME = "8 Jalan Contoh, 55100 KL"


def order(items="盆菜; 2 x Salmon yee sang", **cells):
    own = {"Time": "2.30pm", "Pax": "", "Set": "", "Takeaway": items, "Deliver to": ""}
    return row(**own | cells)


def table():
    return row(**{"Takeaway": "", "Deliver to": ""})


def test_a_familys_table_and_its_takeaway_stay_two_bookings():
    assert imported(as_csv(table())).counts == {"new": 1}
    report = imported(as_csv(order(Deposit="795.76")), changed="update")
    assert (report.counts, report.absent) == ({"new": 1}, [])
    ordered = Reservation.objects.get(table_count=0)
    assert (ordered.when.hours, ordered.total) == ("14:00–15:00", Decimal("795.76"))
    assert (ordered.status, account_of(ordered).due) == ("confirmed", 0)
    assert refusal(takeaway, {"poon-choi": 20}).code == "SOLD_OUT"
    assert imported(as_csv(table(), order(Deposit="795.76"))).counts == {"same": 2}


def test_a_changed_row_updates_its_order():
    edit(catalog().festival, delivery_fee=25, delivery_postcodes=["55100"])
    imported(as_csv(order()))
    changed = order("nian-gao x 3", Time="16:00", **{"Deliver to": HOME})
    assert imported(as_csv(changed), changed="update").counts == {"update": 1}
    ordered = Reservation.objects.get()
    assert bought(ordered).quantities == {"nian-gao": 3}
    assert (ordered.when.sitting.key, ordered.deliver_to, ordered.total) == ("16:00", HOME, 109)


def test_each_item_may_have_a_column_of_its_own():
    sheet = f"Date,Pickup time,Name,Poon choi,年糕\n{date()},11am,Mr Ong,2,\n{date()},4pm,Mr Ho,0,5"
    assert imported(sheet, {"Poon choi": "Takeaway", "年糕": "Takeaway"}).problems == []
    quantities = [bought(each).quantities for each in Reservation.objects.order_by("id")]
    assert quantities == [{"poon-choi": 2}, {"nian-gao": 5}]


def test_a_book_keeps_to_the_caps_and_does_not_mix_a_row():
    takeaway({"poon-choi": 5})
    others = {"Name": "Mr Ho", "Phone": "016-220 1144"}
    rows = order("poon-choi × 10"), order("poon-choi × 6", **others), order(Pax="10", Name="Mr Ng")
    [(third, too_many), (fourth, mixed)] = problems(as_csv(*rows))
    assert (third, fourth) == (3, 4)
    assert "only 5 left" in too_many and "A takeaway order cannot have this" in mixed
    assert Reservation.objects.count() == 1


@pytest.mark.parametrize("write", [write_csv, write_excel])
def test_an_export_imports_again_as_the_same_and_into_a_copy_as_new(write):
    edit(catalog().festival, delivery_fee=25, delivery_postcodes=["55100"])
    book(), pay_cash(takeaway(deliverTo=HOME)), takeaway({"nian-gao": 2}, window="16:00")
    write(catalog(), file := io.BytesIO())
    assert imported(file.getvalue()).counts == {"same": 3}

    old = catalog()
    copy_festival(old.festival.pk, year=date().year, outlet=old.outlet)
    assert imported(file.getvalue()).counts == {"new": 3}
    delivered = catalog().festival.reservations.get(deliver_to=HOME)
    assert (delivered.total, len(bought(delivered).lines)) == (Decimal("820.76"), 3)
