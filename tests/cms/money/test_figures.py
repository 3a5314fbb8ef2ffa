"""The dashboard and the exports state the sums of the bookings' accounts."""

import csv
from decimal import Decimal

import pytest

from booking.actions.stripe.checkout import checkout_url
from booking.models import Reservation
from booking.payments.account import account_of
from booking.spreadsheets.importing import import_book
from tests.booking.spreadsheets.conftest import as_csv
from tests.cms.money.screens import words
from tests.fixtures.bookings import book, catalog, hold
from tests.fixtures.stripe import pay_online

pytestmark = pytest.mark.usefixtures("jixing")

DASHBOARD = "/admin/desk/dashboard/"


@pytest.fixture
def disputed(standin, hear):
    reservation = hold()
    reservation.dispute = standin.dispute(pay_online(standin, reservation))["id"]
    hear()
    return reservation


def test_money_that_is_being_checked_is_not_awaited(upload, standin, hear, manager_client):
    hold()
    upload(hold())
    standin.pay(checkout_url(hold()), outcome="processing")
    hear()
    shown = words(manager_client.get(DASHBOARD))
    assert "Awaited from holds RM 631.04 Being checked RM 1,262.08" in shown


def test_the_dashboard_keeps_a_dispute_apart_from_refunds(disputed, standin, hear, manager_client):
    book()
    shown = words(manager_client.get(DASHBOARD))
    assert "Received, less refunds and disputes RM 631.04 Disputed RM 631.04" in shown
    standin.close_dispute(disputed.dispute, "won")
    hear()
    shown = words(manager_client.get(DASHBOARD))
    assert "Received, less refunds RM 1,262.08" in shown and "Disputed" not in shown


def test_an_export_keeps_a_dispute_apart_from_refunds(disputed, manager_client):
    book = manager_client.get(f"/admin/books/export/{catalog().festival.pk}.csv").getvalue()
    [row] = csv.DictReader(book.decode("utf-8-sig").splitlines())
    assert (row["Paid"], row["Refunded"], row["Disputed"]) == ("631.04", "", "631.04")
    assert import_book(catalog(), book).counts == {"same": 1}

    elsewhere = row | {"Reference": "", "Name": "Mdm Koh", "Phone": "", "Paid": "700"}
    book = as_csv(elsewhere).encode()
    assert import_book(catalog(), book).counts == {"new": 1}
    account = account_of(Reservation.objects.get(name="Mdm Koh"))
    assert (account.credit, account.refunded) == (Decimal("68.96"), 0)
    assert import_book(catalog(), book).counts == {"same": 1}
