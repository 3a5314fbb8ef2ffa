"""Pages that Stripe has and this database does not follow, as after a backup is restored."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.actions.stripe.settle import FIRST_LOOK, act_on, open_checkout_of, plan_watch, settle
from booking.models import Checkout, LedgerEntry, Reservation, StrayPayment
from booking.payments.stripe import gateway
from booking.payments.stripe.facts import CheckoutState


def read_payments(account: str, *, since: dt.datetime, opened_before: dt.datetime) -> None:
    """Bring every payment into the ledger or before staff, and expire pages that are not known."""
    # These first: one that is paid meanwhile is then in the second list.
    unpaid = gateway.list_checkouts(account, "open", since=now() - 2 * gateway.CHECKOUT_LIFE)
    followed = set(Checkout.objects.filter(is_open=True).values_list("pk", flat=True))
    for page in unpaid:
        if page.id not in followed and page.opened_at < opened_before:
            gateway.expire_checkout(account, page.id)
    finished = gateway.list_checkouts(account, "complete", since=since)
    known = {
        *LedgerEntry.objects.filter(account=account).values_list("stripe_id", flat=True),
        *StrayPayment.objects.values_list("payment_intent", flat=True),
    }
    for page in finished:
        if page.payment_intent not in known:
            follow_page(account, page.id, page.reference)


def follow_page(account: str, session_id: str, reference: str) -> None:
    """Act on one of Reunion's pages, whether or not it has a row here."""
    if known := Checkout.objects.filter(pk=session_id, account=account).first():
        settle(known)
        return
    state = gateway.read_checkout(account, session_id)
    if reservation := Reservation.objects.filter(reference=reference).first():
        page = Checkout(session_id=session_id, reservation=reservation, account=account)
        if state.processing:
            _adopt(page, state)
        act_on(page, state)
    elif charge := state.charge:
        StrayPayment.objects.get_or_create(
            payment_intent=charge.payment_intent,
            defaults={"reference": reference, "amount": charge.amount, "paid_at": charge.paid_at},
        )


def _adopt(page: Checkout, state: CheckoutState) -> None:
    """It becomes the booking's open page, so that the guest is not asked to pay meanwhile."""
    if other := open_checkout_of(page.reservation):
        settle(other, close=True)
    with transaction.atomic():
        fresh = Reservation.objects.select_for_update(no_key=True).get(pk=page.reservation_id)
        if not open_checkout_of(fresh):
            page.amount, page.expires_at = state.amount, state.expires_at
            page.save()
            plan_watch(page, fresh, FIRST_LOOK)
