"""Payments through the real SDK and the stand-in: on time, late, twice and never announced."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from threading import Barrier

import pytest
from django.db import IntegrityError, connection, transaction

from booking.actions.cancel import cancel
from booking.actions.stripe.checkout import checkout_url
from booking.actions.stripe.settle import open_checkout_of, settle
from booking.actors import GUEST
from booking.guests.links import manage_url
from booking.models import Checkout, LedgerEntry, Status, Task
from booking.payments.ledger import balance, due
from tenants.context import entered
from tenants.jobs.running import run_due
from tests.fixtures.bookings import amend, book, fresh, hold, left, pay_cash
from tests.fixtures.stripe import pay_online, subjects

VIP = {"setId": "10b", "seatingType": "vipRoom"}  # the sitting has one such table
DEPOSIT = Decimal("747.04")


def test_a_webhook_confirms_the_hold_once(jixing, standin, deliver_webhooks, mailoutbox):
    held = hold(setId="10b")
    standin.pay(checkout_url(held), webhook="twice")
    deliver_webhooks()
    run_due()
    assert (fresh(held).status, balance(held).paid) == (Status.CONFIRMED, DEPOSIT)
    assert subjects(mailoutbox, held) == ["Your table is confirmed"]


def test_a_reservation_has_one_open_page(jixing, standin):
    held = hold()
    first = checkout_url(held)
    assert checkout_url(held) == first
    second = checkout_url(amend(held, setId="10b"))
    states = {page["url"] or first: page for page in standin.books.all("checkout.session")}
    assert (states[first]["status"], states[second]["amount_total"]) == ("expired", 74704)


def test_a_paid_page_is_not_offered_again(jixing, standin):
    held = hold()
    standin.pay(checkout_url(held), webhook="never")
    assert checkout_url(held) is None
    assert fresh(held).status == Status.CONFIRMED


def test_the_sweep_finds_a_payment_that_nobody_announced(jixing, standin, wait):
    held = hold()
    page = checkout_url(held)
    wait(minutes=5)
    standin.pay(page, webhook="never")
    wait(minutes=1)
    assert fresh(held).status == Status.CONFIRMED


@pytest.mark.parametrize("ending", ["lapse", "cancel", "cash"])
def test_the_page_closes_when_nothing_is_due(jixing, standin, wait, ending):
    held = hold()
    checkout_url(held)
    if ending == "cancel":
        cancel(reservation_id=held.pk, actor=GUEST)
    elif ending == "cash":
        pay_cash(held)
    wait(minutes=20 if ending == "lapse" else 0)
    assert [page["status"] for page in standin.books.all("checkout.session")] == ["expired"]
    assert open_checkout_of(held) is None


def test_a_late_payment_takes_a_free_table(jixing, standin, wait):
    held = hold(**VIP)
    page = checkout_url(held)
    standin.faults.down = True  # so that the page outlives the hold
    wait(minutes=21)
    assert fresh(held).status == Status.EXPIRED
    standin.faults.down = False
    standin.pay(page)
    settle(open_checkout_of(held))
    assert (fresh(held).status, left(seating="vipRoom")) == (Status.CONFIRMED, 0)
    assert not Task.objects.exists()


def test_a_late_payment_is_refunded_when_the_table_is_gone(
    jixing, standin, deliver_webhooks, wait, mailoutbox
):
    held = hold(**VIP)
    page = checkout_url(held)
    standin.faults.down = True
    wait(minutes=21)
    winner = book(**VIP)
    mailoutbox.clear()
    standin.faults.down = False
    standin.pay(page, webhook="twice")
    deliver_webhooks()
    wait(minutes=2)
    assert (fresh(held).status, fresh(winner).status) == (Status.EXPIRED, Status.CONFIRMED)
    assert [(each["paid"], each["refunded"]) for each in standin.statement()] == [(74704, 74704)]
    assert (balance(held).refunded, balance(held).owed) == (DEPOSIT, 0)
    assert subjects(mailoutbox, held) == ["We are refunding your payment"]
    assert [task.kind for task in held.tasks.all()] == [Task.Kind.LATE_PAYMENT]


def test_a_late_payment_is_refunded_after_the_cut_off(jixing, standin, time_machine):
    held = hold()
    standin.pay(checkout_url(held), webhook="never")
    time_machine.move_to(held.terms.cutoff(held.when.starts_at))
    run_due()
    assert (fresh(held).status, balance(held).refunded) == (Status.EXPIRED, held.deposit)


@pytest.mark.parametrize("meanwhile", ["cancelled", "paid in cash"])
def test_a_payment_that_is_no_longer_wanted_goes_back_whole(jixing, standin, meanwhile):
    held = hold(setId="10b")
    standin.pay(checkout_url(held), webhook="never")
    if meanwhile == "cancelled":
        cancel(reservation_id=held.pk, actor=GUEST)
    else:
        pay_cash(held)
    run_due()
    assert [each["refunded"] for each in standin.statement()] == [74704]
    assert balance(fresh(held)).credit == (0 if meanwhile == "cancelled" else DEPOSIT)


def test_a_first_attempts_failure_does_not_undo_the_payment(jixing, standin, deliver_webhooks):
    held = hold()
    page = checkout_url(held)
    standin.pay(page, outcome="declined")
    assert checkout_url(held) == page
    standin.pay(page)
    failure, success = standin.outbox.take()
    for webhook in (success, failure):
        deliver_webhooks([webhook])
        run_due()
        assert fresh(held).status == Status.CONFIRMED


def test_webhook_and_return_page_together_make_one_payment_and_one_mail(
    committed, jixing, standin, deliver_webhooks, jixing_client, mailoutbox
):
    held = hold()
    standin.pay(checkout_url(held), webhook="twice")
    deliver_webhooks()
    start, back = Barrier(3), manage_url(held, "paid/")

    def at_once(work):
        start.wait()
        try:
            with entered(jixing):
                work()
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(at_once, [run_due, run_due, lambda: jixing_client.get(back)]))
    run_due()
    assert [entry.amount for entry in held.ledger.all()] == [held.deposit]
    assert subjects(mailoutbox, held) == ["Your table is confirmed"]


def test_a_dearer_change_is_topped_up_and_both_payments_go_back(jixing, standin):
    held = hold()
    pay_online(standin, held)
    changed = amend(held, setId="10b")
    assert due(changed, balance(changed)) == Decimal("116.00")
    pay_online(standin, held)
    cancel(reservation_id=held.pk, actor=GUEST)
    run_due()
    assert [(each["paid"], each["refunded"]) for each in standin.statement()] == [
        (63104, 63104),
        (11600, 11600),
    ]


def test_paying_the_old_sum_after_a_dearer_change_keeps_the_table(jixing, standin, wait):
    held = hold()
    standin.pay(checkout_url(held), webhook="never")
    amend(held, setId="10b")
    wait(seconds=1)
    wait(hours=1)
    held = fresh(held)
    assert (held.overdue, due(held, balance(held))) == (True, Decimal("116.00"))


def test_a_top_up_too_small_to_charge_is_left_for_the_bill(jixing, standin):
    paid = pay_cash(hold(setId="10b"), "747.00")
    assert (paid.status, due(paid, balance(paid))) == (Status.CONFIRMED, 0)
    assert checkout_url(paid) is None


def test_a_payment_on_a_page_that_a_restored_backup_never_knew(jixing, standin, deliver_webhooks):
    held = hold()
    standin.pay(checkout_url(held))
    Checkout.objects.all().delete()
    deliver_webhooks()
    run_due()
    assert fresh(held).status == Status.CONFIRMED


def test_the_ledger_cannot_be_rewritten(jixing):
    book()
    for statement in ("UPDATE {} SET amount = 1", "DELETE FROM {}"):
        with pytest.raises(IntegrityError, match="only ever added"), transaction.atomic():
            connection.cursor().execute(statement.format(LedgerEntry._meta.db_table))
