import datetime as dt
import pkgutil
from importlib import import_module

from django.db import connection
from django.utils.timezone import now

from booking import migrations
from booking.actions.void_payment import void_payment
from booking.models import LedgerEntry, Reservation
from booking.payments.ledger import balance
from booking.payments.report import reconcile
from tests.booking.spreadsheets.conftest import as_csv, imported, row
from tests.fixtures.bookings import MANAGER, pay_cash


def received_today():
    today = now().date()
    return reconcile(today, today, dt.UTC).total.columns[0]


def test_a_books_deposit_is_not_in_the_days_takings():
    imported(as_csv(row(Deposit="500")))
    reservation = pay_cash(Reservation.objects.get(), 100)
    assert (balance(reservation).paid, received_today()) == (600, 100)

    void_payment(reservation.ledger.first(), actor=MANAGER)
    assert (balance(reservation).paid, received_today()) == (100, 100)


def test_the_upgrade_corrects_deposits_that_were_imported_as_cash():
    imported(as_csv(row()))
    reservation = Reservation.objects.get()
    as_released = {"kind": "payment", "method": "cash"}
    alter = "SET CONSTRAINTS ALL IMMEDIATE; ALTER TABLE booking_ledgerentry"  # to have its old note
    connection.cursor().execute(f"{alter} ADD note text DEFAULT 'From the book 订位簿'")
    for amount in (500, 40):
        entry = LedgerEntry.objects.create(reservation=reservation, amount=amount, **as_released)
    connection.cursor().execute(f"{alter} ALTER note SET DEFAULT ''")
    void_payment(entry, actor=MANAGER)
    pay_cash(reservation, 100)

    names = (module.name for module in pkgutil.iter_modules(migrations.__path__))
    [name] = [each for each in names if each.endswith("money_received_earlier")]
    with connection.cursor() as cursor:
        cursor.execute(import_module(f"booking.migrations.{name}").RELABEL)

    assert [each.method for each in reservation.ledger.all()] == ["earlier"] * 3 + ["cash"]
    assert (balance(reservation).paid, received_today()) == (600, 100)
