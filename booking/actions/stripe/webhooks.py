"""Stripe's webhook. An event is stored as a job, and taken only as a hint of where to look."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from booking.actions.stripe.lost_pages import follow_page
from booking.actions.stripe.reversals import follow_payment
from booking.actions.stripe.sweep import refresh_account
from booking.models import Checkout, LedgerEntry
from booking.payments.stripe import events, gateway
from booking.payments.stripe.accounts import SOON, plan_sweep
from booking.payments.stripe.backoff import stripe_job
from booking.payments.stripe.facts import Hint
from tenants.context import entered
from tenants.jobs.kinds import Lane
from tenants.jobs.queue import enqueue, enqueue_once
from tenants.models import StripeAccount

OF_MONEY = ("checkout.session.", "refund.", "charge.refund", "charge.dispute.")
OF_ACCOUNTS = ("v2.core.account.", "v2.core.account[")


@csrf_exempt
@require_POST
def stripe_webhook(request: HttpRequest) -> HttpResponse:
    try:
        hint = events.read_event(request.body, request.headers.get("Stripe-Signature", ""))
    except events.NotAnEvent as error:
        return HttpResponseBadRequest(str(error), content_type="text/plain")
    # Anything else gets 200 too: Stripe would only send it again.
    if hint and hint.type.startswith(OF_MONEY + OF_ACCOUNTS):
        known = StripeAccount.objects.filter(account_id=hint.account).select_related("restaurant")
        for account in known:
            with entered(account.restaurant):
                if hint.type.startswith(OF_ACCOUNTS):
                    enqueue_once(refresh_account, account=hint.account)
                else:
                    enqueue(follow_event, **asdict(hint))
    return HttpResponse()


@stripe_job("stripe.follow_event", Lane.MONEY, seconds=90)
def follow_event(**fields: str) -> None:
    hint = Hint(**fields)
    try:
        if hint.session_id:
            _follow_page(hint)
        elif hint.payment_intent:
            _follow_reversal(hint)
    except gateway.StripeRefused:
        plan_sweep(hint.account, SOON)  # which goes on looking until the account lets it


def _follow_page(hint: Hint) -> None:
    is_open = Checkout.objects.filter(pk=hint.session_id, is_open=True).exists()
    entries = LedgerEntry.objects.filter(stripe_id=hint.payment_intent).exclude(stripe_id="")
    if is_open or (hint.reference and hint.payment_intent and not entries.exists()):
        follow_page(hint.account, hint.session_id, hint.reference)


def _follow_reversal(hint: Hint) -> None:
    payments = LedgerEntry.objects.filter(account=hint.account, kind=LedgerEntry.Kind.PAYMENT)
    if payment := payments.filter(stripe_id=hint.payment_intent).first():
        follow_payment(payment)
    else:
        plan_sweep(hint.account, SOON)  # the news of the payment itself may still be on its way
