"""The gateway and its events, in cases that only the stand-in can be made to play."""

import json
from decimal import Decimal
from uuid import uuid4

import pytest
import stripe

from booking.payments.stripe import events, gateway
from tests.fixtures.stripe import ACCOUNT, DEPOSIT, open_page


@pytest.fixture
def payment(standin):
    return standin.pay(open_page().id)["payment_intent"]


def test_a_paid_page_carries_what_an_fpx_receipt_needs(standin):
    page = open_page()
    standin.pay(page.id, outcome="declined")
    declined = gateway.read_checkout(ACCOUNT, page.id)
    assert (declined.pending, declined.charge) == (True, None)
    standin.pay(page.id, method="fpx")
    charge = gateway.read_checkout(ACCOUNT, page.id).charge
    assert charge.amount == DEPOSIT
    assert charge.details.keys() == {"type", "bank", "transaction_id"}


def test_a_refund_whose_answer_was_lost_is_made_once(standin, payment):
    key = uuid4()
    standin.faults.lose_next = 1
    with pytest.raises(gateway.StripeUnavailable):
        gateway.create_refund(ACCOUNT, payment, amount=Decimal("100.01"), key=key)
    refund = gateway.create_refund(ACCOUNT, payment, amount=Decimal("100.01"), key=key)
    assert gateway.list_refunds(ACCOUNT, payment) == [refund]
    assert (refund.key, refund.amount) == (str(key), Decimal("100.01"))


def test_refunds_are_listed_oldest_first_past_one_page(standin, payment):
    made = [standin.refund(payment, 1)["id"] for _ in range(101)]
    assert [refund.id for refund in gateway.list_refunds(ACCOUNT, payment)] == made


def test_an_event_says_where_to_look(standin, payment):
    (sent,) = standin.outbox.take()
    hint = events.read_event(sent.body.encode(), sent.signature)
    assert (hint.account, hint.payment_intent) == (ACCOUNT, payment)
    assert hint.reference == "JX-CNY27-7KQ4M"


def test_an_event_needs_its_signature_and_the_keys_mode(standin, payment, settings):
    (sent,) = standin.outbox.take()
    for body, signature in [
        (sent.body.encode(), ""),
        (sent.body.encode() + b" ", sent.signature),
        (b"\xff", sent.signature),
    ]:
        with pytest.raises(events.NotAnEvent):
            events.read_event(body, signature)
    settings.STRIPE_SECRET_KEY = "sk_live_made_up"
    assert events.read_event(sent.body.encode(), sent.signature) is None


@pytest.mark.parametrize(
    "body", ["", "[]", "{}", '{"data": {"object": 1}}', json.dumps({"object": "v2.core.event"})]
)
def test_a_signed_body_that_is_no_event_is_refused(standin, settings, body):
    secret = settings.STRIPE_WEBHOOK_SECRET
    signature = stripe.WebhookSignature.generate_signature_header(body, secret)
    with pytest.raises(events.NotAnEvent, match="not an event"):
        events.read_event(body.encode(), signature)
