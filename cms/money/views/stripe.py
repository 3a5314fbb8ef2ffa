"""Connecting the restaurant's own Stripe account."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from wagtail.admin import messages

from booking.payments.stripe import accounts
from booking.payments.stripe.errands import Waiting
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
    current, answered, again = accounts.current_account(), True, ""
    try:
        if ticket := request.GET.get("connecting"):
            return _to_onboarding(request, ticket)
        if current and accounts.can_connect():
            accounts.refreshing.ask(current, request.GET.get("waiting", ""))
    except Waiting as waiting:
        again = f"?{'connecting' if ticket else 'waiting'}={waiting.ticket}"
    except StripeUnavailable:
        answered = False
    if current and accounts.can_connect():
        accounts.plan_sweep(
            current.account_id, accounts.EVERY if current.can_charge else accounts.SOON
        )
    names = METHODS | {"card": _("Cards")}
    methods = current.details.get("methods", []) if current else []
    earlier = StripeAccount.objects.filter(restaurant_id=current_restaurant().pk, current=False)
    context = {
        "state": _state(current),
        "account": current,
        "answered": answered,
        "again": again,
        "methods": [names.get(each, each.replace("_", " ").title()) for each in methods],
        "earlier": earlier.order_by("-id"),
        "takes_transfers": Profile.objects.get().takes_transfers,
    }
    response = render(request, "money/stripe.html", context)
    if again:
        response["Refresh"] = f"1; url={request.path}{again}"
    return response


def _to_onboarding(request: HttpRequest, ticket: str) -> HttpResponse:
    try:
        return redirect(
            accounts.connecting.collect(current_restaurant(), ticket, back=_back(request))
        )
    except StripeUnavailable:
        messages.error(request, _("Stripe is not answering. Please try again in a minute."))
    except StripeRefused as refused:
        messages.error(request, _("Stripe refused: %(reason)s") % {"reason": refused})
    return redirect("money:stripe")


def _back(request: HttpRequest) -> str:
    """At the host where the owner is signed in, which need not be the restaurant's own domain."""
    return request.build_absolute_uri(reverse("money:stripe"))


def _state(current: StripeAccount | None) -> str:
    if not accounts.can_connect():
        return "unavailable"
    if current is None:
        return "none"
    if current.can_charge:
        return "ready"
    if current.details.get("unreachable"):
        return "unreachable"
    if current.details.get("approved"):
        return "off"
    return "review" if accounts.is_under_review(current) else "unfinished"


@requires(MANAGE_RESTAURANT)
@require_POST
def connect(request: HttpRequest) -> HttpResponse:
    """Always by a job: a call that a request gave up on could open a second account."""
    if not accounts.can_connect():
        return redirect("money:stripe")
    if not accounts.current_account():
        tell_owners(STRIPE_OPENED, by=user_of(request))
    ticket = accounts.connecting.send(current_restaurant(), back=_back(request))
    return redirect(f"{reverse('money:stripe')}?connecting={ticket}")


@requires(MANAGE_RESTAURANT)
@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    if accounts.current_account():
        accounts.disconnect()
        tell_owners(STRIPE_LEFT, by=user_of(request))
    messages.success(request, _("Guests are no longer offered online payment."))
    return redirect("money:stripe")
