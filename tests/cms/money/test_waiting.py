"""What people see while Stripe or a bank keeps them waiting."""

import pytest

from booking.actions.cancel import cancel
from booking.actions.check_receipt import reject_receipt
from booking.actions.stripe.checkout import checkout_url
from booking.actors import GUEST
from booking.desk.attention import needs_attention
from booking.guests.links import manage_url, payment_url
from booking.models import Status, StrayPayment
from booking.payments.stripe import concurrency
from booking.payments.stripe.accounts import plan_sweep
from tenants.jobs.running import run_due
from tenants.models import Job
from tests.fixtures.bookings import DESK, amend, fresh, hold
from tests.fixtures.stripe import ACCOUNT, open_page, pay_online, subjects

ATTENTION = "/admin/money/attention/"


@pytest.fixture
def held(jixing, standin):
    return hold(setId="10b")


@pytest.fixture
def slow(standin, monkeypatch):
    """Every call outlasts what a request will wait."""
    monkeypatch.setattr(concurrency, "SECONDS", 0.02)
    standin.faults.delay = 0.3


def onward(page):
    return page["Refresh"].partition("url=")[2]


def test_one_press_reaches_a_slow_checkout(takes_transfers, held, slow, standin, jixing_client):
    waiting = jixing_client.post(payment_url(held))
    assert "Opening your payment page" in waiting.text
    again = [jixing_client.post(payment_url(held)), jixing_client.get(onward(waiting))]
    assert [onward(each) for each in again] == [onward(waiting)] * 2
    assert Job.objects.filter(lane="errands").count() == 1
    run_due()
    standin.pay(jixing_client.get(onward(waiting))["Location"], webhook="never")

    back = jixing_client.get(manage_url(held, "paid/"))
    assert "do not pay again" in back.text
    run_due()
    assert "is confirmed" in jixing_client.get(onward(back), follow=True).text


@pytest.mark.parametrize("trouble", ["down", "restricted", "no worker"])
def test_a_guest_who_waited_in_vain_is_told(
    held, slow, standin, jixing_client, time_machine, trouble
):
    time_machine.move_to(held.created_at)
    waiting = jixing_client.get(payment_url(held))
    standin.faults.down = trouble == "down"
    standin.set_account_ready(ACCOUNT, trouble != "restricted")
    if trouble == "no worker":
        time_machine.shift(31)
    else:
        run_due()
    answer = jixing_client.get(onward(waiting))
    assert answer.status_code == (409 if trouble == "restricted" else 503)
    assert "still held" in answer.text and "Refresh" not in answer
    assert onward(jixing_client.get(onward(waiting))) != onward(waiting)  # a reload tries afresh


def test_a_ticket_is_good_only_for_its_own_booking(held, slow, jixing_client):
    ticket = onward(jixing_client.get(payment_url(held))).partition("=")[2]
    run_due()
    other = payment_url(hold())
    for tried in (ticket, "9" * 5000, "\0", "٣"):
        assert "Location" not in jixing_client.get(other, {"waiting": tried})


def test_the_owners_screen_does_not_wait_for_a_slow_stripe(slow, owner_client):
    waiting = owner_client.get("/admin/money/stripe/")
    assert "Waiting for Stripe" in waiting.text
    run_due()
    shown = owner_client.get(onward(waiting))
    assert "Cards, FPX" in shown.text and "Refresh" not in shown


def test_a_form_reaches_checkout_on_a_custom_domain(held, standin, jixing_client):
    standin.faults.checkout_origin = "https://pay.jixing.example"
    assert onward(jixing_client.post(payment_url(held))).startswith("https://pay.jixing.example/")
    assert jixing_client.get(payment_url(held))["Location"].startswith("https://pay.jixing.")


def test_a_guest_is_told_that_their_bank_has_the_payment_and_then_declined_it(
    held, standin, jixing_client, hear, wait, mailoutbox
):
    standin.pay(page := checkout_url(held), "processing", "fpx")
    shown = jixing_client.get(manage_url(held, "paid/"), follow=True).text
    assert "Your bank has yet to confirm your payment of RM 747.04" in shown
    assert "Deposit to pay" not in shown and "/pay/" not in shown
    wait(days=1)
    assert (needs_attention(), subjects(mailoutbox, held)) == ([], [])
    standin.finish_payment(page, "declined")
    hear()
    assert subjects(mailoutbox, held) == ["Your payment did not go through"]
    for said in (mailoutbox[-1].body, jixing_client.get(manage_url(held)).text):
        assert "declined your payment of RM 747.04" in said and "/pay/" in said


def test_a_top_up_waits_for_the_bank_and_the_guest_is_told(jixing, standin, jixing_client, hear):
    held = hold(setId="10a")
    standin.pay(page := checkout_url(held), "processing", "fpx")
    hear()
    amend(held, setId="10b")
    assert "once your bank has answered" in jixing_client.get(payment_url(held)).text
    standin.finish_payment(page)
    hear()
    assert standin.pay(jixing_client.get(payment_url(held))["Location"])["amount_total"] == 11600


@pytest.mark.parametrize("last", ["bank", "desk"])
def test_a_hold_paused_twice_runs_again_only_when_neither_came(upload, held, standin, hear, last):
    page = checkout_url(held)
    upload(held)
    standin.pay(page, "processing", "fpx")
    hear()
    refusals = [
        lambda: reject_receipt(held.transfer_receipts.get(), actor=DESK),
        lambda: (standin.finish_payment(page, "declined"), hear()),
    ]
    lapses = []
    for refuse in refusals if last == "bank" else refusals[::-1]:
        refuse()
        lapses.append(fresh(held).lapses)
    assert (lapses, fresh(held).status) == ([False, True], Status.HELD)


@pytest.mark.parametrize(
    ("method", "why"), [("card", "Stripe balance is too low"), ("fpx", "one to two weeks")]
)
def test_staff_are_told_why_a_refund_waits(held, standin, desk_client, jixing_client, method, why):
    pay_online(standin, held, method=method)
    standin.set_balance_short(ACCOUNT)
    cancel(reservation_id=held.pk, actor=GUEST)
    run_due()
    listed = desk_client.get(ATTENTION).text
    assert why in listed and "Returned in cash" not in listed
    shown = jixing_client.get(manage_url(held)).text
    assert "Your refund of RM 747.04 is waiting" in shown and "Refunded" not in shown


def test_a_stray_payment_is_listed_until_staff_have_seen_to_it(standin, desk_client, hear, wait):
    standin.pay(open_page().id)
    hear()
    assert "RM 747.04 for JX-CNY27-7KQ4M" in desk_client.get(ATTENTION).text
    desk_client.post(f"/admin/money/stray-payments/{StrayPayment.objects.get().pk}/done/")
    plan_sweep(ACCOUNT)
    wait(hours=7)
    assert needs_attention() == []
