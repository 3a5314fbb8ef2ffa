"""Settling a Stripe payment. The webhook, the return page and the sweep all come here."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.actions.receive_payment import receive
from booking.actions.stripe.processing import bank_declined, wait_for_bank
from booking.actors import SYSTEM
from booking.models import Checkout, LedgerEntry, Method, Reservation
from booking.payments.account import account_of
from booking.payments.ledger import annotate, awaits_money
from booking.payments.stripe import gateway
from booking.payments.stripe.accounts import plan_sweep
from booking.payments.stripe.backoff import stripe_job
from booking.payments.stripe.facts import Charge, CheckoutState
from booking.stock.locking import lock_with_stock
from tenants.jobs.kinds import Lane
from tenants.jobs.queue import enqueue
from tenants.prepared import objects

FIRST_LOOK, NEXT_LOOK = dt.timedelta(seconds=20), dt.timedelta(minutes=1)


def settle(checkout: Checkout, *, close: bool = False) -> CheckoutState:
    """Ask Stripe what became of a page, and act on it once, however many callers ask.

    With `close`, the page is first expired, unless it has been paid.
    """
    ask = gateway.expire_checkout if close else gateway.read_checkout
    state = ask(checkout.account, checkout.session_id)
    act_on(checkout, state)
    return state


def act_on(checkout: Checkout, state: CheckoutState) -> None:
    if state.processing:
        wait_for_bank(checkout)
    elif state.charge:
        _take(checkout, state.charge)
    elif not state.pending:
        _close_unpaid(checkout)


def _close(checkout: Checkout) -> None:
    Checkout.objects.filter(pk=checkout.pk, is_open=True).update(is_open=False, processing=False)


@transaction.atomic
def _close_unpaid(checkout: Checkout) -> None:
    reservation = lock_with_stock(checkout.reservation_id)
    page = reservation.checkouts.filter(pk=checkout.pk, is_open=True)
    declined = page.filter(processing=True).first()
    page.update(is_open=False)
    if declined:
        bank_declined(declined)


@transaction.atomic
def _take(checkout: Checkout, charge: Charge) -> None:
    reservation = lock_with_stock(checkout.reservation_id)
    _close(checkout)
    if LedgerEntry.objects.filter(reservation=reservation, stripe_id=charge.payment_intent):
        return
    payment = LedgerEntry(
        method=Method.STRIPE,
        amount=charge.amount,
        at=charge.paid_at,
        account=checkout.account,
        stripe_id=charge.payment_intent,
    )
    receive(reservation, payment, actor=SYSTEM, wanted=awaits_money(reservation))
    annotate(payment, paid_with=charge.details)
    plan_sweep(checkout.account)


def open_checkout_of(reservation: Reservation) -> Checkout | None:
    return next(iter(objects(Checkout, "reservation_id = %s AND is_open", reservation.pk)), None)


def review_checkout(reservation: Reservation) -> None:
    """Call this when what is due may have changed, so that a page for the old sum is closed."""
    if checkout := open_checkout_of(reservation):
        enqueue(watch_checkout, session_id=checkout.pk, again=False)


def plan_watch(checkout: Checkout, reservation: Reservation, wait: dt.timedelta) -> None:
    moment, ends = now() + wait, reservation.lapses_at
    at = ends if ends and now() < ends < moment else moment
    enqueue(watch_checkout, due=at, session_id=checkout.pk)


@stripe_job("stripe.watch_checkout", Lane.MONEY, seconds=90)
def watch_checkout(*, session_id: str, again: bool = True) -> None:
    """Find a payment whose webhook was lost, and close a page when its hold ends."""
    for checkout in Checkout.objects.filter(pk=session_id, is_open=True):
        reservation = checkout.reservation
        unwanted = not checkout.processing and account_of(reservation).due != checkout.amount
        try:
            pending = settle(checkout, close=unwanted).pending
        except gateway.StripeRefused:
            # The account has shut the platform out, but its page can be paid until it expires.
            # If it lets us back, the sweep finds that payment.
            pending = now() < checkout.expires_at
            if not pending:
                _close(checkout)
                plan_sweep(checkout.account)
        if pending and again:
            # A bank may take days over a payment, long after its page has gone.
            plan_watch(checkout, reservation, max(NEXT_LOOK, (now() - checkout.expires_at) / 4))
