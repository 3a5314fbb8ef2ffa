"""The one module that calls Stripe. Never call it inside a transaction that holds a lock."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Any, Literal
from urllib.parse import urlsplit
from uuid import UUID

import stripe
from django.conf import settings
from django.utils.timezone import now
from stripe.params.checkout import SessionCreateParams

from booking.payments.stripe.concurrency import hurry
from booking.payments.stripe.facts import (
    AccountState,
    Charge,
    CheckoutState,
    DisputeState,
    ListedCheckout,
    RefundState,
)
from festivals.countries import country_of
from tenants.jobs.connections import without_connection

# Stripe's least is 30 minutes, by its own clock.
CHECKOUT_LIFE = timedelta(minutes=32)
CONNECT_SECONDS, READ_SECONDS = 3, 8

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")  # an owner can edit metadata


class StripeTrouble(Exception):
    """A call to Stripe did not give what was asked for."""


class StripeUnavailable(StripeTrouble):
    """No answer to rely on. The call may or may not have taken effect; try again later."""


class StripeRefused(StripeTrouble):
    """Stripe said no, and would say so again."""


def is_configured() -> bool:
    return bool(settings.STRIPE_SECRET_KEY)


def is_stripes(url: str) -> bool:
    """An account may have Checkout on a domain of its own instead."""
    if settings.STRIPE_API_BASE:
        return url.startswith(f"{settings.STRIPE_API_BASE}/")
    return (urlsplit(url).hostname or "").endswith(".stripe.com")


def create_account(*, name: str, email: str, country: str, currency: str) -> AccountState:
    """Open the restaurant's own account: it has the full dashboard, and pays Stripe's fees."""
    methods = country_of(country).stripe_methods
    capabilities: Any = {f"{method}_payments": {"requested": True} for method in methods}
    with _calling() as client:
        account = client.v2.core.accounts.create(
            {
                "display_name": name,
                "contact_email": email,
                "dashboard": "full",
                "identity": {"country": country.lower()},
                "defaults": {
                    "currency": currency.lower(),
                    "responsibilities": {"fees_collector": "stripe", "losses_collector": "stripe"},
                },
                "configuration": {"merchant": {"capabilities": capabilities}},
                "include": ["configuration.merchant", "requirements"],
            }
        )
    return _account_state(account)


def read_account(account: str) -> AccountState:
    with _calling() as client:
        found = client.v2.core.accounts.retrieve(
            account, {"include": ["configuration.merchant", "requirements"]}
        )
    state = _account_state(found)
    return replace(state, methods=_offered(account)) if state.approved else state


def _offered(account: str) -> list[str]:
    """A platform's Checkout follows the account's child of the platform's own configuration."""
    with _calling() as client:
        page = client.v1.payment_method_configurations.list(
            {"limit": 100}, {"stripe_account": account}
        )
    defaults = [each.to_dict() for each in page.data if each.is_default and each.active]
    followed: dict[str, Any] = max(defaults, key=lambda each: bool(each.get("parent")), default={})
    return [
        name for name, each in followed.items() if isinstance(each, dict) and each.get("available")
    ]


def onboarding_url(account: str, *, refresh_url: str, return_url: str) -> str:
    with _calling() as client:
        return client.v2.core.account_links.create(
            {
                "account": account,
                "use_case": {
                    "type": "account_onboarding",
                    "account_onboarding": {"refresh_url": refresh_url, "return_url": return_url},
                },
            }
        ).url


def open_checkout(
    account: str,
    *,
    amount: Decimal,
    currency: str,
    reference: str,
    title: str,
    description: str,
    email: str,
    success_url: str,
    cancel_url: str,
) -> CheckoutState:
    params: SessionCreateParams = {
        "mode": "payment",
        "line_items": [
            {
                "quantity": 1,
                "price_data": {
                    "currency": currency.lower(),
                    "unit_amount": _cents(amount),
                    "product_data": {"name": title, "description": description},
                },
            }
        ],
        "adaptive_pricing": {"enabled": False},
        "client_reference_id": reference,
        "metadata": {"reunion_reference": reference},
        "payment_intent_data": {"description": reference},
        "success_url": success_url,
        "cancel_url": cancel_url,
        "expires_at": int((now() + CHECKOUT_LIFE).timestamp()),
    }
    if email:
        params["customer_email"] = email
    with _calling() as client:
        session = client.v1.checkout.sessions.create(params, {"stripe_account": account})
    return _checkout_state(session)


def read_checkout(account: str, session_id: str) -> CheckoutState:
    with _calling() as client:
        session = client.v1.checkout.sessions.retrieve(
            session_id, {"expand": ["payment_intent.latest_charge"]}, {"stripe_account": account}
        )
    return _checkout_state(session)


def expire_checkout(account: str, session_id: str) -> CheckoutState:
    """Close a page. If the guest was quicker, the answer carries their charge."""
    try:
        with _calling() as client:
            sessions = client.v1.checkout.sessions
            return _checkout_state(sessions.expire(session_id, {}, {"stripe_account": account}))
    except StripeRefused:
        return read_checkout(account, session_id)


def list_checkouts(
    account: str, status: Literal["open", "complete"], *, since: datetime
) -> list[ListedCheckout]:
    """The pages that Reunion opened. The owner may sell other things through the same account."""
    with _calling() as client:
        page = client.v1.checkout.sessions.list(
            _listing("", since) | {"status": status}, {"stripe_account": account}
        )
        return [
            ListedCheckout(each.id, reference, str(each.payment_intent or ""), _time(each.created))
            for each in page.auto_paging_iter()
            if (reference := (each.to_dict().get("metadata") or {}).get("reunion_reference"))
        ][::-1]


def create_refund(account: str, payment_intent: str, *, amount: Decimal, key: UUID) -> RefundState:
    with _calling() as client:
        refund = client.v1.refunds.create(
            {
                "payment_intent": payment_intent,
                "amount": _cents(amount),
                "metadata": {"reunion_refund": str(key)},
            },
            {"stripe_account": account, "idempotency_key": str(key)},
        )
    return _refund_state(refund)


def list_refunds(
    account: str, payment_intent: str = "", *, since: datetime | None = None
) -> list[RefundState]:
    """One payment's refunds, or all of the account's since a time. Oldest first."""
    with _calling() as client:
        page = client.v1.refunds.list(_listing(payment_intent, since), {"stripe_account": account})
        return [_refund_state(refund) for refund in page.auto_paging_iter()][::-1]


def list_disputes(
    account: str, payment_intent: str = "", *, since: datetime | None = None
) -> list[DisputeState]:
    with _calling() as client:
        page = client.v1.disputes.list(_listing(payment_intent, since), {"stripe_account": account})
        return [
            DisputeState(each.id, str(each.payment_intent), _amount(each.amount), each.status)
            for each in page.auto_paging_iter()
        ]


@contextmanager
def _calling() -> Iterator[stripe.StripeClient]:
    client = _client(settings.STRIPE_SECRET_KEY, settings.STRIPE_API_BASE, hurry())
    try:
        with without_connection():
            yield client
    except stripe.PermissionError as error:
        # Unless the account has shut the platform out, it is the key's lack, and that passes.
        shut_out = getattr(error.error, "code", None) == "account_invalid"
        raise (StripeRefused if shut_out else StripeUnavailable)(error.user_message) from error
    except (stripe.InvalidRequestError, stripe.CardError) as error:
        raise StripeRefused(error.user_message) from error
    except stripe.StripeError as error:
        hurry()
        raise StripeUnavailable(error.user_message) from error


@cache
def _client(secret_key: str, api_base: str, seconds: float | None) -> stripe.StripeClient:
    # A retry here would keep a guest and a thread waiting. Jobs retry, and a guest can.
    return stripe.StripeClient(
        secret_key,
        base_addresses={"api": api_base.rstrip("/")} if api_base else {},
        max_network_retries=0,
        http_client=stripe.RequestsClient(timeout=seconds or (CONNECT_SECONDS, READ_SECONDS)),
    )


def _listing(payment_intent: str, since: datetime | None) -> Any:
    if since:
        return {"limit": 100, "created": {"gte": int(since.timestamp())}}
    return {"limit": 100, "payment_intent": payment_intent}


def _account_state(account: stripe.v2.core.Account) -> AccountState:
    fields = account.to_dict()
    merchant = (fields.get("configuration") or {}).get("merchant") or {}
    active = any(
        name.endswith("_payments") and capability and capability["status"] == "active"
        for name, capability in (merchant.get("capabilities") or {}).items()
    )
    # What is only eventually due blocks nothing, and the onboarding link does not ask for it.
    waiting_for = {
        entry["awaiting_action_from"]
        for entry in (fields.get("requirements") or {}).get("entries") or []
        if entry["minimum_deadline"]["status"] != "eventually_due"
    }
    return AccountState(
        id=account.id,
        name=fields.get("display_name") or "",
        approved=active and not fields.get("closed"),
        methods=[],
        needs_owner="user" in waiting_for,
    )


def _checkout_state(session: stripe.checkout.Session) -> CheckoutState:
    intent = session.payment_intent
    charge, pending = None, session.status == "open"
    if isinstance(intent, stripe.PaymentIntent):
        # Some methods complete the page first, and succeed or fail afterwards.
        pending = pending or (session.status == "complete" and intent.status == "processing")
        if session.payment_status == "paid" and isinstance(intent.latest_charge, stripe.Charge):
            charge = _charge(intent.id, intent.latest_charge)
    return CheckoutState(
        id=session.id,
        url=session.url or "",
        amount=_amount(session.amount_total or 0),
        expires_at=_time(session.expires_at),
        pending=pending,
        charge=charge,
    )


def _charge(payment_intent: str, charge: stripe.Charge) -> Charge:
    method = charge.to_dict()["payment_method_details"]
    details = method.get(method["type"]) or {}
    shown = ("brand", "last4", "bank", "transaction_id", "reference")
    return Charge(
        payment_intent=payment_intent,
        amount=_amount(charge.amount),
        paid_at=_time(charge.created),
        details={"type": method["type"]} | {key: details[key] for key in shown if details.get(key)},
    )


def _refund_state(refund: stripe.Refund) -> RefundState:
    fields = refund.to_dict()
    key = (fields.get("metadata") or {}).get("reunion_refund", "")
    waits = refund.status in ("pending", "requires_action")
    return RefundState(
        id=refund.id,
        payment_intent=str(refund.payment_intent),
        key=key if _UUID.fullmatch(key) else "",
        amount=_amount(refund.amount),
        failed=refund.status in ("failed", "canceled"),
        reason=fields.get("failure_reason") or "",
        pending=(fields.get("pending_reason") or str(refund.status)) if waits else "",
    )


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _cents(amount: Decimal) -> int:
    return int(amount.scaleb(2))


def _amount(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)
