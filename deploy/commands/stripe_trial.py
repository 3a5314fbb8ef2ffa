"""`reunion doctor --stripe`: the calls that Reunion makes, tried with a test key."""

from decimal import Decimal
from functools import partial

from django.conf import settings

from booking.payments.stripe import gateway
from deploy.commands.checkups import Advice, Check
from deploy.runtime.installation import OperatorError
from festivals.countries import COUNTRIES
from tenants.models import StripeAccount


def _require_test_key() -> None:
    if "_test_" not in settings.STRIPE_SECRET_KEY:
        raise OperatorError("This makes accounts and payment pages, so it needs a test key.")


def connecting(country: str) -> str:
    """Whether a platform may open accounts in a country depends on its own."""
    _require_test_key()
    account = gateway.create_account(
        name="Reunion doctor",
        email=settings.DEFAULT_FROM_EMAIL,
        country=country,
        currency=COUNTRIES[country].currency,
    )
    back = f"{settings.PLATFORM_URL}/"
    gateway.onboarding_url(account.id, refresh_url=back, return_url=back)
    gateway.read_account(account.id)
    return f"made {account.id} and its onboarding link"


def checkout() -> str:
    _require_test_key()
    connected = StripeAccount.objects.filter(current=True, can_charge=True).first()
    if connected is None:
        raise Advice("Not tried: first connect a restaurant to Stripe from its admin.")
    account, back = connected.account_id, f"{settings.PLATFORM_URL}/"
    page = gateway.open_checkout(
        account,
        amount=Decimal("10.00"),
        currency=connected.restaurant.currency,
        reference="DOCTOR",
        title="Reunion doctor",
        description="A trial, closed at once",
        email="",
        success_url=back,
        cancel_url=back,
    )
    gateway.read_checkout(account, page.id)
    if gateway.expire_checkout(account, page.id).pending:
        raise OperatorError(f"{page.id} stayed open after it was expired.")
    return "opened, read and expired a page. To try paying and refunding, book and cancel"


_FIX = "Use an sk_test_ key of a Stripe account that has Connect turned on."
CHECKS: list[tuple[str, Check, str]] = [
    *(
        (f"Stripe in {code}", partial(connecting, code), _FIX)
        for code, country in COUNTRIES.items()
        if country.stripe_methods
    ),
    ("Stripe Checkout", checkout, _FIX),
]
