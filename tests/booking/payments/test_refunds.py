"""Money going back, by Reunion's doing, the owner's or a bank's."""

import datetime as dt
from decimal import Decimal
from urllib.parse import unquote
from uuid import uuid4

import pytest

from booking.actions import reviews
from booking.actions.cancel import cancel
from booking.actions.close_refund import mark_refunded, retry_refund
from booking.actions.give_refund import give_refund
from booking.actions.stripe.reversals import send_refund
from booking.actors import GUEST
from booking.desk.attention import finish_task, needs_attention
from booking.messages.whatsapp.by_hand import whatsapp_url
from booking.messages.wording import Notice
from booking.models import Method, Status
from booking.payments.ledger import balance, due
from booking.payments.stripe import accounts, gateway
from deploy.standin import demo_account_id
from festivals.refusals import Code
from tenants.jobs.running import MAX_ATTEMPTS, run_due
from tenants.models import Job
from tests.fixtures.bookings import (
    DESK,
    MANAGER,
    amend,
    book,
    catalog,
    confirm,
    day,
    edit,
    fresh,
    hold,
    order,
    refusal,
)
from tests.fixtures.stripe import pay_online, subjects

DEPOSIT = Decimal("747.04")


@pytest.fixture
def paid(jixing, standin):
    reservation = hold(setId="10b")
    reservation.intent = pay_online(standin, reservation)
    return reservation


def call_off(reservation):
    return cancel(reservation_id=reservation.pk, actor=GUEST)


def sent_back(standin):
    return [each["refunded"] for each in standin.statement()]


def kinds():
    return [matter.kind for matter in needs_attention()]


def sums(reservation):
    money = balance(fresh(reservation))
    return money.refunded, money.owed


@pytest.mark.parametrize(("hours", "cents"), [(169, 74704), (167, 37352), (47, 0)])
def test_cancelling_refunds_the_tiers_share(paid, standin, time_machine, hear, hours, cents):
    time_machine.move_to(paid.when.starts_at - dt.timedelta(hours=hours))
    call_off(paid)
    run_due()
    hear()
    assert sent_back(standin) == [cents]
    assert sums(paid) == (Decimal(cents) / 100, 0)
    assert kinds() == []


def test_cutting_tables_the_day_before_is_no_better_than_cancelling(jixing, standin, time_machine):
    party = hold(setId="10b", partySize=80, tables=8)
    pay_online(standin, party)
    time_machine.move_to(party.when.starts_at - dt.timedelta(days=1))
    smaller = amend(party, partySize=40, tables=4)
    run_due()
    assert sent_back(standin) == [0]
    assert (balance(smaller).forfeited, balance(smaller).credit) == (4 * DEPOSIT, 4 * DEPOSIT)


def test_postponing_and_then_cancelling_gains_nothing(paid, standin, time_machine):
    time_machine.move_to(paid.when.starts_at - dt.timedelta(days=1))
    call_off(amend(paid, date=day(5)))
    run_due()
    assert sent_back(standin) == [0]


def test_a_raised_price_stales_an_open_review_and_spares_older_bookings(paid):
    review = reviews.review_booking(catalog(), order(setId="10b"), actor=GUEST)
    edit(catalog().menus["10b"], price=1388)
    refused = refusal(confirm, review)
    assert (refused.code, refused.details["total"]) == (Code.STALE_REVIEW, "1610.08")
    older = amend(paid, notes="A quiet corner, please")
    assert (older.total, due(older, balance(older))) == (Decimal("1494.08"), 0)


def test_an_older_booking_is_refunded_from_the_account_that_took_it(paid, standin):
    accounts.disconnect()
    accounts.onboarding_url(refresh_url="http://localhost/", return_url="http://localhost/")
    new = accounts.current_account()
    standin.set_account_ready(new.account_id)
    accounts.refresh(new)
    pay_online(standin, hold())
    call_off(paid)
    run_due()
    assert [(each["account"], each["refunded"]) for each in standin.statement()] == [
        (demo_account_id("jixing"), 74704),
        (new.account_id, 0),
    ]


@pytest.fixture
def failed(paid, standin, wait, hear):
    call_off(paid)
    wait(days=1)
    standin.fail_refund(standin.statement()[0]["refunds"][0]["id"])
    hear()
    return needs_attention()[0].subject


def test_a_refund_that_fails_a_day_later_is_owed_again(paid, failed):
    assert (sums(paid), kinds()) == ((0, DEPOSIT), ["refundFailed"])
    mark_refunded(failed.pk, method=Method.TRANSFER, actor=DESK)
    assert (sums(paid), kinds()) == ((DEPOSIT, 0), [])
    twice = refusal(mark_refunded, failed.pk, method=Method.CASH, actor=DESK)
    assert twice.code == Code.STALE_REVIEW


@pytest.mark.parametrize("where", ["Reunion", "the dashboard"])
def test_a_failed_refund_can_be_sent_again(paid, failed, standin, hear, where):
    if where == "Reunion":
        retry_refund(failed.pk)
    else:
        standin.refund(paid.intent)
    hear()
    assert (sent_back(standin), sums(paid), kinds()) == ([74704], (DEPOSIT, 0), [])


def test_a_refund_whose_answer_was_lost_is_made_once(paid, standin, wait, monkeypatch):
    create = gateway.create_refund

    def unanswered(*args, **kwargs):
        standin.faults.lose_next = 1
        return create(*args, **kwargs)

    monkeypatch.setattr(gateway, "create_refund", unanswered)
    call_off(paid)
    run_due()
    assert sums(paid) == (0, DEPOSIT)
    wait(days=2)  # by when Stripe has forgotten the key
    assert (len(standin.statement()[0]["refunds"]), sums(paid)) == (1, (DEPOSIT, 0))


def test_a_refund_that_a_restored_backup_forgot_is_not_sent_twice(paid, standin, time_machine):
    time_machine.move_to(paid.when.starts_at - dt.timedelta(days=3))
    gateway.create_refund(demo_account_id("jixing"), paid.intent, amount=DEPOSIT / 2, key=uuid4())
    call_off(paid)
    run_due()
    assert (sent_back(standin), sums(paid)) == ([37352], (DEPOSIT / 2, 0))


def test_refunds_go_out_after_an_outage_of_any_length(paid, standin, wait):
    standin.faults.down = True
    call_off(paid)
    for _ in range(MAX_ATTEMPTS + 2):
        wait(minutes=16)
    assert (sums(paid), kinds()) == ((0, DEPOSIT), ["refundStuck"])
    standin.faults.down = False
    wait(minutes=16)
    assert (sent_back(standin), kinds()) == ([74704], [])
    assert not Job.objects.filter(state=Job.State.FAILED).exists()


@pytest.mark.parametrize("webhooks", [2, 0])
def test_a_dashboard_refund_reaches_the_ledger(paid, standin, hear, wait, webhooks):
    standin.faults.webhook_copies = webhooks
    standin.refund(paid.intent, 10000)
    hear()
    if not webhooks:
        wait(hours=7)
    assert (fresh(paid).status, sums(paid), kinds()) == (Status.CONFIRMED, (100, 0), ["refunded"])
    call_off(paid)
    run_due()
    assert (sent_back(standin), kinds()) == ([74704], [])


def test_refunding_a_forfeit_in_the_dashboard_leaves_nothing_kept(
    paid, standin, hear, time_machine
):
    time_machine.move_to(paid.when.starts_at - dt.timedelta(days=1))
    call_off(paid)
    standin.refund(paid.intent)
    hear()
    assert (sums(paid), fresh(paid).forfeited) == ((DEPOSIT, 0), 0)


@pytest.mark.parametrize(("outcome", "gone"), [("won", 0), ("lost", DEPOSIT)])
def test_a_dispute_takes_the_money_until_it_is_won(paid, standin, hear, outcome, gone):
    dispute = standin.dispute(paid.intent)
    hear()
    assert (sums(paid), kinds()) == ((DEPOSIT, 0), ["dispute"])
    finish_task(needs_attention()[0].subject)
    standin.close_dispute(dispute["id"], outcome)
    hear()
    assert sums(paid) == (gone, 0)
    assert [matter.subject.note for matter in needs_attention()] == [outcome]


def test_a_disputed_payment_is_not_refunded_as_well(paid, standin):
    standin.dispute(paid.intent)
    call_off(paid)
    run_due()
    assert (sent_back(standin), sums(paid), kinds()) == ([0], (DEPOSIT, 0), ["dispute"])


def test_cash_is_owed_back_by_hand(jixing):
    cancelled = call_off(book(setId="10b"))
    run_due()
    assert (sums(cancelled), kinds()) == ((0, DEPOSIT), ["refundByHand"])


def test_a_manager_can_refund_what_the_terms_kept(paid, standin, time_machine, mailoutbox):
    time_machine.move_to(paid.when.starts_at - dt.timedelta(days=1))
    call_off(paid)
    give = {"reservation_id": paid.pk, "amount": Decimal(200)}
    assert refusal(give_refund, **give, actor=DESK).field == "reason"
    give_refund(**give, actor=MANAGER)
    assert refusal(give_refund, **give | {"amount": DEPOSIT}, actor=MANAGER).field == "amount"
    run_due()
    assert (sent_back(standin), fresh(paid).forfeited) == ([20000], DEPOSIT - 200)
    assert subjects(mailoutbox, paid)[-1] == "We are sending you a refund"


def test_the_mail_accounts_for_a_refund_that_has_partly_gone_out(paid, standin):
    amend(paid, addOns=[{"id": "corkage", "quantity": 2}])
    pay_online(standin, fresh(paid))
    call_off(paid)
    send_refund(refund_id=str(paid.refunds.get(amount=Decimal("35.40")).pk))
    said = unquote(whatsapp_url(fresh(paid), Notice.CANCELLED))
    assert "Refunded 已退款: RM 35.40" in said
    assert "RM 747.04 is on its way back to you" in said
