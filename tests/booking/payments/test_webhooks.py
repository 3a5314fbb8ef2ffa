"""Webhooks that are malformed, forged, misdirected or untrue."""

import json
import time

import pytest
from stripe import WebhookSignature

from booking.actions.stripe.checkout import checkout_url
from booking.actions.stripe.webhooks import follow_event
from booking.desk.attention import needs_attention
from booking.models import Status
from booking.payments.stripe import gateway
from deploy.standin import demo_account_id
from tenants.jobs.queue import jobs_of
from tenants.jobs.running import run_due
from tests.fixtures.bookings import fresh, hold
from tests.fixtures.stripe import WEBHOOK_SECRET, open_page


@pytest.fixture
def post(jixing, standin, platform_client):
    def send(body, signature=None, secret=WEBHOOK_SECRET):
        text = body if isinstance(body, str | bytes) else json.dumps(body)
        if signature is None:
            signature = WebhookSignature.generate_signature_header(text, secret)
        headers = {"Stripe-Signature": signature}
        return platform_client.post("/stripe/webhook", text, "application/json", headers=headers)

    return send


@pytest.fixture
def held(jixing):
    return hold()


@pytest.fixture
def claim(held, standin):
    """An event which says that an unpaid page was paid."""
    session = {
        "object": "checkout.session",
        "id": checkout_url(held).rpartition("/")[2],
        "payment_status": "paid",
        "payment_intent": "pi_made_up",
        "metadata": {"reunion_reference": held.reference},
    }
    return {
        "object": "event",
        "id": "evt_1",
        "type": "checkout.session.completed",
        "livemode": False,
        "account": demo_account_id("jixing"),
        "data": {"object": session},
    }


def test_a_forged_or_replayed_signature_is_refused(post, claim, time_machine, settings):
    answers = [post(claim, secret="whsec_wrong")]
    for signature in ("", "t=", "t=x,v1=y", "v1=00", "t=1,v1", f"t={int(time.time())},v1=é", ","):
        answers.append(post(claim, signature))
    old = WebhookSignature.generate_signature_header(json.dumps(claim), WEBHOOK_SECRET)
    time_machine.move_to(time.time() + 600)
    answers.append(post(claim, old))
    settings.STRIPE_WEBHOOK_SECRET = ""
    answers.append(post(claim, secret=""))
    assert {answer.status_code for answer in answers} == {400}
    assert not jobs_of(follow_event).exists()


def test_a_malformed_event_is_refused(post, claim):
    session = claim["data"]["object"]
    bodies = ["", "null", "1", '"a"', "[", "[" * 100_000, {}, claim | {"livemode": True}]
    for wrong in (None, 1, [], {"a": 1}, "nul\0", "x" * 300):
        bodies += [claim | {key: wrong} for key in ("id", "type", "data")]
        bodies.append(claim | {"data": {"object": session | {"id": wrong}}})
    assert [body for body in bodies if post(body).status_code != 400] == []
    assert post(b"\xff\xfe", "t=1,v1=00").status_code == 400
    assert not jobs_of(follow_event).exists()


def test_a_signed_event_is_not_believed(post, claim, held):
    assert post(claim).status_code == 200
    run_due()
    assert (fresh(held).status, held.ledger.count()) == (Status.HELD, 0)


@pytest.mark.parametrize("change", [{"account": "acct_unknown"}, {"type": "payout.paid"}])
def test_an_event_that_is_not_ours_is_accepted_and_dropped(post, claim, change):
    assert post(claim | change).status_code == 200
    assert not jobs_of(follow_event).exists()


def test_a_live_endpoint_accepts_and_drops_a_test_event(post, claim, settings):
    settings.STRIPE_SECRET_KEY = "sk_live_made_up"
    assert post(claim).status_code == 200
    assert not jobs_of(follow_event).exists()


def test_another_restaurants_payment_confirms_nothing_here(held, standin, deliver_webhooks):
    page = gateway.open_checkout(
        demo_account_id("orchid"),
        amount=held.deposit,
        currency="SGD",
        reference=held.reference,
        **dict.fromkeys(["title", "description", "email", "success_url", "cancel_url"], "x"),
    )
    standin.pay(page.id)
    deliver_webhooks()
    run_due()
    assert (fresh(held).status, needs_attention()) == (Status.HELD, [])


def test_a_payment_for_a_booking_that_was_lost_is_shown_to_staff(jixing, standin, deliver_webhooks):
    standin.pay(open_page().id)
    deliver_webhooks()
    run_due()
    assert [matter.kind for matter in needs_attention()] == ["strayPayment"]


def test_the_webhook_is_only_posted_to_the_platform(platform_client, jixing_client):
    assert platform_client.get("/stripe/webhook").status_code == 405
    assert jixing_client.post("/stripe/webhook").status_code == 404
