"""What Reunion relies on Stripe to do, in both countries. Only the fixture knows which Stripe.

It is the stand-in, unless STRIPE_TEST_KEY is set. See docs/money.md.
"""

import datetime as dt
import os
import time
from dataclasses import dataclass
from decimal import Decimal
from uuid import uuid4

import pytest
import stripe
from django.conf import settings
from django.utils.timezone import now

from booking.payments.stripe import gateway
from deploy.standin import demo_account_id
from festivals.countries import COUNTRIES
from tests.fixtures.stripe import DEPOSIT, open_page

DEMO_OF = {"MY": "jixing", "SG": "orchid"}


@dataclass
class Shop:
    """An account that can charge."""

    country: str
    account: str

    @property
    def currency(self):
        return COUNTRIES[self.country].currency

    def page(self, **changes):
        return open_page(self.account, currency=self.currency, **changes)

    def pay(self, page, token="tok_visa"):
        """As `stripe trigger` does. Stripe documents no way to pay a page without a browser."""
        base = {"api": settings.STRIPE_API_BASE} if settings.STRIPE_API_BASE else {}
        client = stripe.StripeClient(settings.STRIPE_SECRET_KEY, base_addresses=base)
        theirs, path = {"stripe_account": self.account}, f"/v1/payment_pages/{page.id}"
        card = {"card": {"token": token}, "billing_details": {"email": "guest@example.com"}}
        method = client.v1.payment_methods.create({"type": "card", **card}, theirs)
        client.raw_request("get", path, **theirs)
        paying = {"payment_method": method.id, "expected_amount": int(page.amount * 100)}
        client.raw_request("post", f"{path}/confirm", **paying, **theirs)
        return soon(lambda: gateway.read_checkout(self.account, page.id).charge).payment_intent


def soon(find):
    """Stripe acts a moment after it answers."""
    for _ in range(30):
        if found := find():
            return found
        time.sleep(1)
    pytest.fail("Stripe did nothing in half a minute.")


@pytest.fixture(params=DEMO_OF)
def shop(request, settings):
    country, key = request.param, os.environ.get("STRIPE_TEST_KEY")
    if not key:
        request.getfixturevalue("standin")
        return Shop(country, demo_account_id(DEMO_OF[country]))
    if "_test_" not in key:
        pytest.fail("STRIPE_TEST_KEY is not a test key.", pytrace=False)
    name = f"STRIPE_TEST_ACCOUNT_{country}"
    if not os.environ.get(name):
        pytest.fail(f"Set {name} to a test account that has finished onboarding.", pytrace=False)
    settings.STRIPE_SECRET_KEY, settings.STRIPE_API_BASE = key, ""
    return Shop(country, os.environ[name])


def test_a_new_account_needs_its_owner_and_cannot_charge(shop):
    new = gateway.create_account(
        name="吉星", email="owner@example.com", country=shop.country, currency=shop.currency
    )
    state = gateway.read_account(new.id)
    assert (state.name, state.approved, state.needs_owner) == ("吉星", False, True)
    back = "https://example.com/admin/"
    assert gateway.onboarding_url(new.id, refresh_url=back, return_url=back).startswith("http")
    with pytest.raises(gateway.StripeRefused):
        open_page(new.id, currency=shop.currency)


def test_an_onboarded_account_offers_cards_and_its_countrys_method(shop):
    state = gateway.read_account(shop.account)
    assert (state.approved, state.needs_owner) == (True, False)
    assert {"card", {"MY": "fpx", "SG": "paynow"}[shop.country]} <= set(state.methods)


def test_a_page_is_open_until_it_is_expired(shop):
    page = shop.page()
    assert (page.amount, page.pending, page.processing) == (DEPOSIT, True, False)
    assert gateway.read_checkout(shop.account, page.id) == page
    for _ in range(2):
        closed = gateway.expire_checkout(shop.account, page.id)
        assert (closed.pending, closed.charge, closed.url) == (False, None, "")


def test_the_countrys_smallest_charge_is_stripes(shop):
    smallest = COUNTRIES[shop.country].smallest_charge
    assert shop.page(amount=smallest).amount == smallest
    with pytest.raises(gateway.StripeRefused):
        shop.page(amount=smallest - Decimal("0.01"))


def test_a_declined_page_can_still_be_paid_and_then_cannot_be_expired(shop):
    page = shop.page()
    with pytest.raises(stripe.CardError):
        shop.pay(page, "tok_visa_chargeDeclined")
    declined = gateway.read_checkout(shop.account, page.id)
    assert (declined.pending, declined.processing, declined.charge) == (True, False, None)
    shop.pay(page)
    charge = gateway.expire_checkout(shop.account, page.id).charge
    assert charge.amount == DEPOSIT
    assert charge.details == {"type": "card", "brand": "visa", "last4": "4242"}


def test_pages_are_listed_with_their_reference_and_payment(shop):
    since = now() - dt.timedelta(minutes=5)
    unpaid, paid = shop.page(reference="JX-UNPAID"), shop.page(reference="JX-PAID")
    intent = shop.pay(paid)

    def listed(status):
        pages = gateway.list_checkouts(shop.account, status, since=since)
        ours = [each for each in pages if each.id in (unpaid.id, paid.id)]
        return [(each.reference, each.payment_intent) for each in ours]

    assert (listed("open"), listed("complete")) == ([("JX-UNPAID", "")], [("JX-PAID", intent)])


def test_a_refund_is_made_once_for_its_key_and_never_exceeds_the_payment(shop):
    intent, key, part = shop.pay(shop.page()), uuid4(), Decimal("100.01")
    for _ in range(2):
        refund = gateway.create_refund(shop.account, intent, amount=part, key=key)
    [listed] = gateway.list_refunds(shop.account, intent)
    assert (listed.id, listed.key, listed.amount) == (refund.id, str(key), part)
    with pytest.raises(gateway.StripeRefused):
        gateway.create_refund(shop.account, intent, amount=DEPOSIT, key=uuid4())


def test_a_pending_refund_says_so(shop):
    intent = shop.pay(shop.page(), "tok_pendingRefund")
    refund = gateway.create_refund(shop.account, intent, amount=DEPOSIT, key=uuid4())
    assert refund.pending and not refund.failed


def test_a_disputed_payment_cannot_be_refunded(shop):
    intent = shop.pay(shop.page(), "tok_createDispute")
    [dispute] = soon(lambda: gateway.list_disputes(shop.account, intent))
    assert (dispute.amount, dispute.status, dispute.took_money) == (DEPOSIT, "needs_response", True)
    with pytest.raises(gateway.StripeRefused):
        gateway.create_refund(shop.account, intent, amount=DEPOSIT, key=uuid4())
