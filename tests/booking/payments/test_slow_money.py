"""Refunds that Stripe holds back, payments that a bank sits on, and disputes that are appealed."""

import pytest

from booking.actions.cancel import cancel
from booking.actions.close_refund import mark_refunded
from booking.actions.stripe.checkout import checkout_url
from booking.actors import GUEST
from booking.desk.attention import finish_task, needs_attention
from booking.models import Method, Status
from booking.payments.ledger import balance
from festivals.refusals import Code
from tenants.jobs.running import run_due
from tests.fixtures.bookings import DESK, fresh, hold, left, refusal
from tests.fixtures.stripe import ACCOUNT, DEPOSIT, pay_online

VIP = {"setId": "10b", "seatingType": "vipRoom"}  # the sitting has one such table


def kinds():
    return [matter.kind for matter in needs_attention()]


def sums(reservation):
    money = balance(fresh(reservation))
    return money.refunded, money.owed


def call_off(reservation):
    cancel(reservation_id=reservation.pk, actor=GUEST)
    run_due()


@pytest.fixture
def held(jixing, standin):
    return hold(**VIP)


@pytest.fixture
def short(held, standin):
    """Paid by card and cancelled, after the deposits were paid out."""
    pay_online(standin, held)
    standin.set_balance_short(ACCOUNT)
    call_off(held)
    return held


@pytest.mark.parametrize("webhooks", [2, 0])
def test_a_pending_refund_is_owed_until_it_succeeds(short, standin, hear, wait, webhooks):
    hear()
    wait(days=3)
    assert sums(short) == (0, DEPOSIT)
    refund = short.refunds.get()
    by_hand = refusal(mark_refunded, refund.pk, method=Method.CASH, actor=DESK)
    assert (refund.pending, by_hand.code) == ("insufficient_funds", Code.STALE_REVIEW)
    standin.faults.webhook_copies = webhooks
    standin.set_balance_short(ACCOUNT, False)
    hear()
    if not webhooks:
        wait(hours=7)
    assert (sums(short), kinds(), len(standin.books.all("refund"))) == ((DEPOSIT, 0), [], 1)


def test_the_guest_is_told_once_when_a_pending_refund_leaves(
    short, standin, hear, wait, mailoutbox
):
    standin.set_balance_short(ACCOUNT, False)
    hear()
    wait(hours=7)
    assert sum("Your refund has been sent" in mail.subject for mail in mailoutbox) == 1
    assert "Refunded 已退款: RM 747.04" in mailoutbox[-1].body.replace("\xa0", " ")


@pytest.mark.parametrize(
    ("still_short", "subject"),
    [(False, "Your refund has been sent"), (True, "We are sending you a refund")],
)
def test_a_guest_asked_to_call_is_told_of_a_refund_in_the_dashboard(
    short, standin, hear, mailoutbox, still_short, subject
):
    standin.fail_refund(short.refunds.get().stripe_id)
    hear()
    assert "to arrange it" in mailoutbox[-1].body
    standin.set_balance_short(ACCOUNT, still_short)
    standin.refund(standin.statement()[0]["payment_intent"])
    hear()
    assert subject in mailoutbox[-1].subject and "to arrange it" not in mailoutbox[-1].body


def test_a_refund_that_waits_45_days_fails_and_is_left_to_staff(short, wait):
    wait(days=46)
    assert (sums(short), kinds()) == ((0, DEPOSIT), ["refundFailed"])


def test_a_pending_refund_from_the_dashboard_is_not_sent_again(held, standin, hear, wait):
    intent = pay_online(standin, held, method="fpx")
    standin.refund(intent, 10000)
    hear()
    assert sums(held) == (0, 100)
    call_off(held)
    assert (sums(held), standin.statement()[0]["refunded"]) == ((0, DEPOSIT), 74704)
    wait(days=8)
    assert (sums(held), kinds()) == ((DEPOSIT, 0), [])


def test_an_fpx_payment_too_old_to_refund_is_left_to_staff(held, standin):
    pay_online(standin, held, method="fpx")
    [charge] = standin.books.all("charge")
    standin.books.save(charge | {"created": charge["created"] - 61 * 24 * 3600})
    call_off(held)
    assert (sums(held), kinds()) == ((0, DEPOSIT), ["refundFailed"])
    assert "only within 60 days" in held.refunds.get().failure


@pytest.mark.parametrize("webhook", ["twice", "never"])
def test_a_processing_payment_keeps_its_table(held, standin, hear, wait, webhook):
    page = checkout_url(held)
    standin.pay(page, "processing", "fpx", webhook)
    hear()
    wait(minutes=1)
    wait(days=2)
    assert (fresh(held).current_status, left(seating="vipRoom")) == (Status.HELD, 0)
    assert checkout_url(fresh(held)) is None
    standin.finish_payment(page, webhook=webhook)
    hear()
    wait(days=1)
    assert (fresh(held).status, balance(held).paid) == (Status.CONFIRMED, DEPOSIT)


def test_when_the_bank_declines_the_guest_has_time_to_pay_again(held, standin, hear, wait):
    page = checkout_url(held)
    standin.pay(page, "processing", "fpx")
    hear()
    wait(days=1)
    standin.finish_payment(page, "declined")
    hear()
    wait(minutes=100)
    assert checkout_url(fresh(held)) not in (None, page)
    wait(hours=14)
    assert (fresh(held).status, left(seating="vipRoom")) == (Status.EXPIRED, 1)


def test_a_dispute_that_is_first_seen_on_appeal_has_taken_the_money(held, standin, hear):
    dispute = standin.dispute(pay_online(standin, held))
    standin.close_dispute(dispute["id"], "appeal_under_review")
    hear()
    assert sums(held) == (DEPOSIT, 0)


def test_staff_hear_of_a_lost_dispute_that_is_won_on_appeal(held, standin, hear):
    dispute, heard = standin.dispute(pay_online(standin, held)), []
    for status in ("lost", "appeal_needs_response", "appeal_under_review", "won"):
        standin.close_dispute(dispute["id"], status)
        hear()
        for matter in needs_attention():
            heard.append(matter.subject.note)
            finish_task(matter.subject)
    assert (heard, sums(held)) == (["lost", "appeal_needs_response", "won"], (0, 0))
