"""What staff can do by mistake is questioned, refused, or can be undone."""

from decimal import Decimal

import pytest

from booking.actions.cancel import cancel
from booking.actors import GUEST
from booking.payments.account import account_of
from tenants.jobs.running import run_due
from tests.cms.money.screens import answer, last_mail, money_url, page_of, sums_on, words
from tests.fixtures.bookings import DESK, book, catalog, day, edit, fresh, hold

pytestmark = pytest.mark.usefixtures("jixing")

DEPOSIT = Decimal("631.04")


@pytest.fixture
def sent(upload):
    """A hold whose receipt waits, and the address that confirms it."""
    held = hold(date=day(2))
    upload(held)
    return held, money_url("confirm_receipt", held.transfer_receipts.get().pk)


@pytest.mark.parametrize("typed", ["63104", "6310.40", "63.10", "1631.04"])
def test_a_sum_with_a_slipped_digit_is_questioned_first(sent, desk_client, mailoutbox, typed):
    held, confirm = sent
    run_due()
    mailoutbox.clear()
    asked = desk_client.post(confirm, {"amount": typed})
    run_due()
    assert f"You typed RM {Decimal(typed):,.2f}, but RM 631.04 was due" in words(asked)
    assert not held.ledger.exists() and not mailoutbox
    assert desk_client.post(confirm, {"amount": "631.04"}).status_code == 302
    assert (fresh(held).status, account_of(held).paid) == ("confirmed", DEPOSIT)


def test_an_answer_vouches_only_for_the_sum_that_was_questioned(sent, desk_client):
    held, confirm = sent
    asked = desk_client.post(confirm, {"amount": "2000"})
    assert "You typed RM 20,000.00" in words(answer(desk_client, asked, "Yes", amount="20000"))
    answer(desk_client, asked, "Yes, RM 2,000.00 was received", amount="2000")
    assert (account_of(held).paid, account_of(held).owed) == (2000, Decimal("737.92"))


def test_a_payment_with_no_bill_to_limit_it_is_questioned_too(desk_client):
    edit(catalog().festival, menu_later_deposit=300)
    held = hold(actor=DESK, setId=None)
    asked = desk_client.post(money_url("record", held.pk), {"amount": "3000", "method": "cash"})
    assert "You typed RM 3,000.00, but RM 300.00 was due" in words(asked)
    assert not held.ledger.exists()


@pytest.mark.parametrize(
    ("button", "paid", "owed"),
    [
        ("This is the payment already recorded", DEPOSIT, 0),
        ("The bank shows a second transfer", 2 * DEPOSIT, DEPOSIT),
    ],
)
def test_the_receipt_of_a_recorded_transfer_counts_once(sent, desk_client, button, paid, owed):
    held, confirm = sent
    desk_client.post(money_url("record", held.pk), {"amount": "631.04", "method": "transfer"})
    asked = desk_client.post(confirm, {"amount": "631.04"})
    assert "A transfer of RM 631.04 is already recorded" in words(asked)
    assert account_of(held).paid == DEPOSIT
    answer(desk_client, asked, button, amount="631.04")
    account = account_of(fresh(held))
    assert (account.paid, account.owed, account.receipt_waits) == (paid, owed, False)


def test_nor_is_a_confirmed_receipt_recorded_again(sent, desk_client):
    held, confirm = sent
    desk_client.post(confirm, {"amount": "631.04"})
    typed = {"amount": "631.04", "method": "transfer"}
    asked = desk_client.post(money_url("record", held.pk), typed)
    answer(desk_client, asked, "This is the payment already recorded", **typed)
    assert account_of(held).paid == DEPOSIT


@pytest.mark.parametrize("typed", ["S$10", "USD 10"])
def test_another_currency_is_refused(desk_client, typed):
    held = hold(actor=DESK)
    refused = desk_client.post(money_url("record", held.pk), {"amount": typed, "method": "cash"})
    assert "not a sum in MYR" in refused.context["form"].errors["amount"][0]
    assert not held.ledger.exists()


def test_returned_in_cash_can_be_undone(desk_client, jixing_client, mailoutbox):
    paid = cancel(reservation_id=book(date=day(2)).pk, actor=GUEST)
    made = money_url("refunded", paid.refunds.get().pk)
    desk_client.post(made, {"method": "cash"})
    assert "We have returned RM 631.04 in cash." in last_mail(mailoutbox, paid).body
    undo = money_url("undo_refund", paid.ledger.last().pk)
    assert undo in desk_client.get(f"/admin/desk/reservations/{paid.pk}/").text
    assert "was never returned" in words(desk_client.get(undo))
    for _ in range(2):
        desk_client.post(undo, {"next": "/admin/"})
    assert last_mail(mailoutbox, paid).subject.startswith("A correction: your refund is still")
    shown = sums_on(page_of(jixing_client, paid))
    assert (shown["Refund owed to you"], shown.get("Refunded")) == (DEPOSIT, None)
    desk_client.post(made, {"method": "transfer"})
    account = account_of(fresh(paid))
    assert (account.owed, account.refunded, account.refunded_by("cash")) == (0, DEPOSIT, 0)
