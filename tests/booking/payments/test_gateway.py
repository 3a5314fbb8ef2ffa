import json
from decimal import Decimal
from uuid import uuid4

import pytest
import stripe

from booking.payments.stripe import gateway
from deploy.standin import demo_account_id

ACCOUNT = demo_account_id("jixing")
DEPOSIT = Decimal("747.04")


def open_page(account=ACCOUNT):
    return gateway.open_checkout(
        account,
        amount=DEPOSIT,
        currency="MYR",
        reference="JX-CNY27-7KQ4M",
        title="Deposit 订金",
        description="Reunion Eve",
        email="guest@example.com",
        success_url="http://jixing.localhost/paid/",
        cancel_url="http://jixing.localhost/",
    )


@pytest.fixture
def payment(standin):
    return standin.pay(open_page().id)["payment_intent"]


@pytest.mark.parametrize(("country", "local"), [("MY", "fpx"), ("SG", "paynow")])
def test_an_account_can_charge_only_once_onboarded(standin, country, local):
    account = gateway.create_account(
        name="吉星", email="owner@example.com", country=country, currency="MYR"
    )
    assert (account.methods, account.needs_owner) == ([], True)
    with pytest.raises(gateway.StripeRefused, match="cannot currently make charges"):
        open_page(account.id)
    standin.set_account_ready(account.id)
    ready = gateway.read_account(account.id)
    assert (ready.name, ready.methods, ready.needs_owner) == ("吉星", ["card", local], False)


def test_a_paid_page_carries_what_an_fpx_receipt_needs(standin):
    page = open_page()
    standin.pay(page.id, outcome="declined")
    declined = gateway.read_checkout(ACCOUNT, page.id)
    assert (declined.pending, declined.charge) == (True, None)
    standin.pay(page.id, method="fpx")
    charge = gateway.read_checkout(ACCOUNT, page.id).charge
    assert charge.amount == DEPOSIT
    assert charge.details.keys() == {"type", "bank", "transaction_id"}


def test_expiring_a_page_reports_a_payment_that_came_first(standin):
    unpaid, paid = open_page(), open_page()
    standin.pay(paid.id)
    closed = gateway.expire_checkout(ACCOUNT, unpaid.id)
    assert (closed.pending, closed.charge) == (False, None)
    assert gateway.expire_checkout(ACCOUNT, paid.id).charge.amount == DEPOSIT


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


def test_a_disputed_payment_cannot_be_refunded(standin, payment):
    standin.dispute(payment)
    (dispute,) = gateway.list_disputes(ACCOUNT, payment)
    assert (dispute.amount, dispute.status) == (DEPOSIT, "needs_response")
    with pytest.raises(gateway.StripeRefused):
        gateway.create_refund(ACCOUNT, payment, amount=DEPOSIT, key=uuid4())


def test_an_event_says_where_to_look(standin, payment):
    (sent,) = standin.outbox.take()
    hint = gateway.read_event(sent.body.encode(), sent.signature)
    assert (hint.account, hint.payment_intent) == (ACCOUNT, payment)
    assert hint.reference == "JX-CNY27-7KQ4M"


def test_an_event_needs_its_signature_and_the_keys_mode(standin, payment, settings):
    (sent,) = standin.outbox.take()
    for body, signature in [
        (sent.body.encode(), ""),
        (sent.body.encode() + b" ", sent.signature),
        (b"\xff", sent.signature),
    ]:
        with pytest.raises(gateway.NotAnEvent):
            gateway.read_event(body, signature)
    settings.STRIPE_SECRET_KEY = "sk_live_made_up"
    with pytest.raises(gateway.NotAnEvent, match="livemode"):
        gateway.read_event(sent.body.encode(), sent.signature)


@pytest.mark.parametrize(
    "body", ["", "[]", "{}", '{"data": {"object": 1}}', json.dumps({"object": "v2.core.event"})]
)
def test_a_signed_body_that_is_no_event_is_refused(standin, settings, body):
    secret = settings.STRIPE_WEBHOOK_SECRET
    signature = stripe.WebhookSignature.generate_signature_header(body, secret)
    with pytest.raises(gateway.NotAnEvent, match="not a snapshot event"):
        gateway.read_event(body.encode(), signature)
