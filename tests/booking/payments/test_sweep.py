"""Every cent at Stripe is in the ledger or before staff: after a refusal, and after a restore."""

from contextlib import contextmanager

import pytest
from django.db import transaction

from booking.actions.stripe.checkout import checkout_url
from booking.actions.stripe.settle import open_checkout_of
from booking.actions.stripe.sweep import plan_catch_up
from booking.models import Status, StrayPayment
from booking.payments.ledger import balance
from booking.payments.stripe import accounts
from booking.payments.stripe.gateway import StripeUnavailable
from tenants.jobs.running import run_due
from tests.fixtures.bookings import fresh, hold
from tests.fixtures.stripe import ACCOUNT, DEPOSIT, pay_online


@pytest.fixture
def held(jixing, standin):
    standin.faults.webhook_copies = 0
    return hold(setId="10b")


@pytest.fixture
def forgotten(time_machine, wait):
    """What the block does to the database is lost, as `reunion restore` loses it."""

    @contextmanager
    def since_the_backup():
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        wait(seconds=5)
        plan_catch_up(ACCOUNT)

    return since_the_backup


def test_one_403_closes_no_page_and_stops_no_payments(held, standin, wait):
    page = checkout_url(held)
    standin.faults.forbid_next = 2
    accounts.plan_sweep(ACCOUNT, accounts.SOON / 60)
    wait(seconds=30)
    assert (standin.faults.forbid_next, accounts.current_account().can_charge) == (0, True)
    assert open_checkout_of(held)
    standin.pay(page)
    wait(minutes=1)
    assert fresh(held).status == Status.CONFIRMED


def test_a_payment_made_while_the_platform_was_shut_out_is_found_later(held, standin, wait):
    page = checkout_url(held)
    standin.cut_off(ACCOUNT)
    wait(minutes=1)
    standin.pay(page)
    for _ in range(3):
        wait(hours=7)
    assert (open_checkout_of(held), accounts.current_account().can_charge) == (None, False)
    standin.cut_off(ACCOUNT, False)
    wait(hours=7)
    assert (fresh(held).status, balance(held).paid) == (Status.CONFIRMED, DEPOSIT)


def test_a_guest_who_paid_since_the_backup_is_not_charged_again(held, standin, forgotten):
    with forgotten():
        pay_online(standin, held)
    with pytest.raises(StripeUnavailable):
        checkout_url(fresh(held))
    run_due()
    assert (fresh(held).status, checkout_url(fresh(held))) == (Status.CONFIRMED, None)
    assert len(standin.books.all("checkout.session")) == 1


def test_a_page_opened_since_the_backup_is_expired(held, standin, forgotten):
    with forgotten():
        checkout_url(held)
    run_due()
    assert [page["status"] for page in standin.books.all("checkout.session")] == ["expired"]


def test_a_payment_processing_since_the_backup_keeps_its_table(held, standin, forgotten, wait):
    with forgotten():
        standin.pay(page := checkout_url(held), "processing", "fpx")
    run_due()
    wait(hours=1)
    assert (fresh(held).status, checkout_url(fresh(held))) == (Status.HELD, None)
    standin.finish_payment(page)
    wait(hours=1)
    assert fresh(held).status == Status.CONFIRMED


def test_payments_for_bookings_made_since_the_backup_are_listed_once(
    held, standin, forgotten, wait
):
    with forgotten():
        lost = [hold(setId="10b") for _ in range(5)]
        intents = [pay_online(standin, each) for each in lost]
    run_due()
    wait(hours=7)
    strays = StrayPayment.objects.order_by("id")
    assert [(each.payment_intent, each.reference, each.amount) for each in strays] == [
        (intent, each.reference, DEPOSIT) for intent, each in zip(intents, lost, strict=True)
    ]
