"""Promising money back."""

from decimal import Decimal

from booking.models import LedgerEntry, Method, Refund, Reservation
from booking.payments.ledger import left_of
from tenants.jobs.queue import enqueue

Kind = LedgerEntry.Kind


def owe_refund(reservation: Reservation, amount: Decimal) -> None:
    """Promise a sum back, from the newest payments first. The caller holds the lock."""
    for payment in reservation.ledger.filter(kind=Kind.PAYMENT).order_by("-id") if amount else ():
        part = min(amount, left_of(payment))
        if part > 0:
            owe_from(payment, part)
            amount -= part


def owe_from(payment: LedgerEntry, amount: Decimal, *, failure: str = "") -> None:
    """It goes back the way it came: by a job if that was Stripe, and otherwise by staff."""
    refund = Refund.objects.create(
        reservation_id=payment.reservation_id,
        payment=payment,
        amount=amount,
        by_hand=bool(failure) or payment.method != Method.STRIPE or not payment.stripe_id,
        failure=failure,
    )
    if not refund.by_hand:
        enqueue("stripe.send_refund", refund_id=str(refund.pk))
