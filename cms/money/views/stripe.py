"""Connecting the restaurant's own Stripe account."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from wagtail.admin import messages

from booking.actions.stripe.sweep import SOON, plan_sweep
from booking.payments.stripe import accounts
from booking.payments.stripe.gateway import StripeRefused, StripeUnavailable
from cms.staff.access import requires, user_of
from cms.staff.payment_details import STRIPE_LEFT, STRIPE_OPENED, tell_owners
from cms.staff.roles import MANAGE_RESTAURANT
from festivals.models import Profile
from tenants.context import current_restaurant
from tenants.models import StripeAccount

METHODS = {"fpx": "FPX", "paynow": "PayNow", "grabpay": "GrabPay"}


@requires(MANAGE_RESTAURANT)
@require_safe
def account(request: HttpRequest) -> HttpResponse:
    """Stripe sends the owner back here, and says nothing on the way, so it is asked each time."""
    current, answered = accounts.current_account(), True
    if current and accounts.can_connect():
        try:
            accounts.refresh(current)
        except StripeUnavailable:
            answered = False
        if not current.can_charge:
            plan_sweep(current.account_id, SOON)
    names = METHODS | {"card": _("Cards")}
    methods = current.details.get("methods", []) if current else []
    earlier = StripeAccount.objects.filter(restaurant_id=current_restaurant().pk, current=False)
    context = {
        "state": _state(current),
        "account": current,
        "answered": answered,
        "methods": [names.get(each, each.replace("_", " ").title()) for each in methods],
        "earlier": earlier.order_by("-id"),
        "takes_transfers": Profile.objects.get().takes_transfers,
    }
    return render(request, "money/stripe.html", context)


def _state(current: StripeAccount | None) -> str:
    if not accounts.can_connect():
        return "unavailable"
    if current is None:
        return "none"
    if current.can_charge:
        return "ready"
    if current.details.get("unreachable"):
        return "unreachable"
    return "review" if accounts.is_under_review(current) else "unfinished"


@requires(MANAGE_RESTAURANT)
@require_POST
def connect(request: HttpRequest) -> HttpResponse:
    back = current_restaurant().url(reverse("money:stripe"))
    had_one = accounts.current_account()
    try:
        if accounts.can_connect():
            return redirect(accounts.onboarding_url(refresh_url=back, return_url=back))
    except StripeUnavailable:
        messages.error(request, _("Stripe is not answering. Please try again in a minute."))
    except StripeRefused as refused:
        messages.error(request, _("Stripe refused: %(reason)s") % {"reason": refused})
    finally:
        if accounts.current_account() != had_one:
            tell_owners(STRIPE_OPENED, by=user_of(request))
    return redirect("money:stripe")


@requires(MANAGE_RESTAURANT)
@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    if accounts.current_account():
        accounts.disconnect()
        tell_owners(STRIPE_LEFT, by=user_of(request))
    messages.success(request, _("Guests are no longer offered online payment."))
    return redirect("money:stripe")
