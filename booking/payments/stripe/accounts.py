"""The restaurant's own Stripe account: connecting it, reading its state, and leaving it."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.payments.stripe import gateway
from booking.payments.stripe.errands import Errand
from booking.payments.stripe.facts import AccountState
from festivals.countries import country_of
from festivals.models import Profile
from tenants.context import current_restaurant
from tenants.jobs.queue import enqueue_once
from tenants.models import Restaurant, StripeAccount
from tenants.prepared import objects
from tenants.versions import raise_version

EVERY, SOON = dt.timedelta(hours=6), dt.timedelta(minutes=10)


def plan_sweep(account: str, wait: dt.timedelta = EVERY) -> None:
    enqueue_once("stripe.sweep", due=now() + wait, account=account)


def current_account() -> StripeAccount | None:
    found = objects(StripeAccount, "restaurant_id = %s AND current", current_restaurant().pk)
    return found[0] if found else None


def can_connect() -> bool:
    return gateway.is_configured() and bool(country_of(current_restaurant().country).stripe_methods)


def onboarding_url(*, refresh_url: str, return_url: str) -> str:
    """Stripe's own form for the owner, with an account opened first if there is none."""
    account = current_account() or _open_account()
    return gateway.onboarding_url(
        account.account_id, refresh_url=refresh_url, return_url=return_url
    )


def _open_account() -> StripeAccount:
    restaurant = current_restaurant()
    state = gateway.create_account(
        name=restaurant.name,
        email=Profile.objects.get().email,
        country=restaurant.country,
        currency=restaurant.currency,
    )
    account, _ = StripeAccount.objects.get_or_create(
        restaurant_id=restaurant.pk,
        current=True,
        defaults={"account_id": state.id, "details": _details(state)},
    )
    return account


def refresh(account: StripeAccount) -> None:
    """Read its state from Stripe. Guests are offered online payment only while it can charge."""
    try:
        state = gateway.read_account(account.account_id)
        can_charge, details = bool(state.methods), _details(state)
    except gateway.StripeRefused:
        can_charge, details = False, {"unreachable": True}
    if (can_charge, details) != (account.can_charge, account.details):
        account.can_charge, account.details = can_charge, details
        with transaction.atomic():
            account.save(update_fields=["can_charge", "details"])
            raise_version()


def is_under_review(account: StripeAccount) -> bool:
    """The owner has done their part, and Stripe has not yet answered."""
    approved = account.can_charge or account.details.get("approved")
    return not approved and account.details.get("needs_owner") is False


@transaction.atomic
def disconnect() -> None:
    """Take no more payments into it. What it took is still refunded from it."""
    current_restaurant().stripe_accounts.update(current=False)
    raise_version()


def _details(state: AccountState) -> dict[str, object]:
    return {key: getattr(state, key) for key in ("name", "approved", "methods", "needs_owner")}


refreshing = Errand("stripe.read_account", StripeAccount, refresh)
connecting = Errand(
    "stripe.connect",
    Restaurant,
    lambda _, back: onboarding_url(refresh_url=back, return_url=back),
)
