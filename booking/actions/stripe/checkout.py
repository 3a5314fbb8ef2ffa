"""A reservation's one open Checkout page."""

import datetime as dt
from contextlib import suppress
from decimal import Decimal

from django.db import transaction
from django.utils.timezone import now

from booking.actions.holds import move_hold_end
from booking.actions.stripe.settle import FIRST_LOOK, open_checkout_of, plan_watch, settle
from booking.actions.stripe.sweep import is_catching_up
from booking.actors import GUEST
from booking.guests.links import lookup_url
from booking.models import Checkout, Reservation
from booking.payments.account import account_of
from booking.payments.stripe import gateway
from booking.payments.stripe.accounts import current_account, plan_sweep
from booking.payments.stripe.errands import Errand
from booking.stock.locking import lock_with_stock
from festivals.refusals import Refusal
from festivals.text import Text
from tenants.prepared import objects

TIME_TO_PAY = dt.timedelta(minutes=5)
OUTAGE_GRACE, LONGEST_GRACE = dt.timedelta(minutes=10), dt.timedelta(hours=3)


def checkout_url(reservation: Reservation) -> str | None:
    """Where to pay what is due, or None if nothing is to pay. May raise `gateway.StripeTrouble`."""
    owing, account = account_of(reservation).due, current_account()
    if not owing:
        return None
    if account is None or not account.can_charge:
        raise gateway.StripeRefused("The restaurant has no account that can charge.")
    if is_catching_up(account.account_id):
        raise gateway.StripeUnavailable("Stripe's books are being read after a restore.")
    if earlier := open_checkout_of(reservation):
        same = (earlier.amount, earlier.account) == (owing, account.account_id)
        state = settle(earlier, close=not same or earlier.expires_at < now() + TIME_TO_PAY)
        if state.pending:
            return state.url or None  # it has no address once the guest's bank has the payment
    elif url := _open(reservation, account.account_id, owing):
        return url
    return checkout_url(Reservation.objects.get(pk=reservation.pk))


def _open(reservation: Reservation, account: str, amount: Decimal) -> str | None:
    """None if, while Stripe was answering, the reservation changed or got another page."""
    what = Text("Takeaway", "外卖") if reservation.is_takeaway else Text("Deposit", "订金")
    try:
        page = gateway.open_checkout(
            account,
            amount=amount,
            currency=reservation.catalog.currency,
            reference=reservation.reference,
            title=f"{what} · {reservation.reference}",
            description=str(reservation.when.title),
            email=reservation.email,
            success_url=lookup_url(reservation, "paid/"),
            cancel_url=lookup_url(reservation, "confirmation/"),
        )
    except gateway.StripeRefused:
        plan_sweep(account, dt.timedelta())  # Stripe may have restricted the account
        raise
    with transaction.atomic():
        [fresh] = objects(Reservation, "id = %s FOR NO KEY UPDATE", reservation.pk)
        if account_of(fresh).due == amount and not open_checkout_of(fresh):
            checkout = fresh.checkouts.create(
                session_id=page.id,
                account=account,
                amount=amount,
                expires_at=page.expires_at,
            )
            plan_watch(checkout, fresh, FIRST_LOOK)
            return page.url
    with suppress(gateway.StripeTrouble):  # nobody has its address, so nobody can pay it
        gateway.expire_checkout(account, page.id)
    return None


def keep_through_outage(reservation: Reservation) -> Reservation:
    """A guest who cannot reach Stripe is left time to try again."""
    with suppress(Refusal), transaction.atomic():
        fresh = lock_with_stock(reservation.pk)
        until = min(now() + OUTAGE_GRACE, fresh.created_at + LONGEST_GRACE, fresh.when.starts_at)
        if fresh.upcoming and fresh.lapses_at and fresh.lapses_at < until:
            move_hold_end(fresh, until, actor=GUEST)
        return fresh
    return reservation


opening = Errand("stripe.open_checkout", Reservation, checkout_url)
checking = Errand("stripe.check_checkout", Checkout, lambda page: settle(page).pending)
