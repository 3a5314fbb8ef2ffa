"""Reading a webhook. Payments come as snapshot events, and accounts as thin ones."""

import json
from contextlib import suppress
from typing import Any

import stripe
from django.conf import settings

from booking.payments.stripe.facts import Hint


class NotAnEvent(Exception):
    """A webhook that is malformed, not Stripe's, or live where the key is a test key."""


def read_event(body: bytes, signature: str) -> Hint | None:
    """None for a test event, which Stripe also sends to a live endpoint."""
    try:
        event = json.loads(_verified(body.decode(), signature))
        hint, is_live = _hint(event), event["livemode"]
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError) as error:
        raise NotAnEvent("The body is not an event.") from error
    if is_live == ("_live_" in settings.STRIPE_SECRET_KEY):
        return hint
    if is_live:
        raise NotAnEvent("The event's livemode is not that of the secret key.")
    return None


def _verified(text: str, signature: str) -> str:
    """Each destination has a secret of its own. Anyone could sign with an empty one."""
    secrets = (settings.STRIPE_WEBHOOK_SECRET, settings.STRIPE_ACCOUNT_WEBHOOK_SECRET)
    for secret in filter(None, secrets):
        with suppress(stripe.SignatureVerificationError):
            tolerance = stripe.Webhook.DEFAULT_TOLERANCE
            stripe.WebhookSignature.verify_header(text, signature, secret, tolerance)
            return text
    raise NotAnEvent("The signature is missing, wrong or old.")


def _hint(event: dict[str, Any]) -> Hint:
    if event["object"] == "v2.core.event":
        account = (event.get("related_object") or {}).get("id", "")
        return Hint(event["id"], event["type"], account, "", "", "")
    subject = event["data"]["object"]
    return Hint(
        event_id=event["id"],
        type=event["type"],
        account=event.get("account") or "",
        session_id=subject["id"] if subject["object"] == "checkout.session" else "",
        payment_intent=subject.get("payment_intent") or "",
        reference=(subject.get("metadata") or {}).get("reunion_reference", ""),
    )
