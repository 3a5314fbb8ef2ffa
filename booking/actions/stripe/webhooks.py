"""Stripe's webhook. An event is stored as a job, and taken only as a hint of where to look."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from booking.actions.stripe.reversals import follow_payment
from booking.actions.stripe.settle import settle
from booking.actions.stripe.sweep import SOON, plan_sweep
from booking.models import Checkout, LedgerEntry, Reservation
from booking.payments.stripe import gateway
from booking.payments.stripe.backoff import stripe_job
from booking.payments.stripe.facts import Hint
from tenants.context import entered
from tenants.jobs.kinds import GiveUp, Lane
from tenants.jobs.queue import enqueue
from tenants.models import StripeAccount

FOLLOWED = ("checkout.session.", "refund.", "charge.refund", "charge.dispute.")


@csrf_exempt
@require_POST
def stripe_webhook(request: HttpRequest) -> HttpResponse:
    try:
        hint = gateway.read_event(request.body, request.headers.get("Stripe-Signature", ""))
    except gateway.NotAnEvent as error:
        return HttpResponseBadRequest(str(error), content_type="text/plain")
    # Anything else gets 200 too: Stripe would only send it again.
    if hint.type.startswith(FOLLOWED):
        known = StripeAccount.objects.filter(account_id=hint.account).select_related("restaurant")
        for account in known:
            with entered(account.restaurant):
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
    except gateway.StripeRefused as refused:
        raise GiveUp(str(refused)) from refused


def _follow_page(hint: Hint) -> None:
    known = Checkout.objects.filter(pk=hint.session_id, account=hint.account).first()
    if known and known.is_open:
        settle(known)
    elif not known and hint.reference and hint.payment_intent:
        # One of ours, which a restored backup does not know of.
        reservation = Reservation.objects.filter(reference=hint.reference).first()
        if reservation is None:
            raise GiveUp(f"{hint.payment_intent} is for {hint.reference}, which does not exist.")
        settle(Checkout(session_id=hint.session_id, reservation=reservation, account=hint.account))


def _follow_reversal(hint: Hint) -> None:
    payments = LedgerEntry.objects.filter(account=hint.account, kind=LedgerEntry.Kind.PAYMENT)
    if payment := payments.filter(stripe_id=hint.payment_intent).first():
        follow_payment(payment)
    else:
        plan_sweep(hint.account, SOON)  # the news of the payment itself may still be on its way
