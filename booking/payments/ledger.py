"""Balances, derived from the ledger."""

from dataclasses import dataclass
from decimal import Decimal

from django.db import connection

from booking.models import LedgerEntry, Refund, Reservation
from festivals.prices import ZERO


@dataclass(frozen=True)
class Balance:
    paid: Decimal = ZERO  # all that was received
    refunded: Decimal = ZERO  # all that went back
    owed: Decimal = ZERO  # refunds that are still to go out
    forfeited: Decimal = ZERO

    @property
    def credit(self) -> Decimal:
        """What the restaurant holds toward the bill."""
        return max(ZERO, self.paid - self.refunded - self.owed - self.forfeited)


_SUMS = """
    SELECT coalesce(sum(amount) FILTER (WHERE kind = 'payment'), 0.00),
           coalesce(sum(amount) FILTER (WHERE kind = 'refund'), 0.00),
           (SELECT coalesce(sum(amount), 0.00) FROM booking_refund
            WHERE reservation_id = %(id)s AND state = 'owed')
    FROM booking_ledgerentry WHERE reservation_id = %(id)s
"""


def balance(reservation: Reservation) -> Balance:
    with connection.cursor() as cursor:
        cursor.execute(_SUMS, {"id": reservation.pk})
        paid, refunded, owed = cursor.fetchone()
    return Balance(paid, refunded, owed, reservation.forfeited)


def due(reservation: Reservation, money: Balance) -> Decimal:
    """What is still to pay of the deposit."""
    if not reservation.upcoming or reservation.settled_at:
        return ZERO
    return max(ZERO, Decimal(reservation.deposit) - money.credit)


def owe_refund(reservation: Reservation, amount: Decimal) -> None:
    """Promise a sum back, from the newest payments first. The caller holds the lock."""
    payments = reservation.ledger.filter(kind=LedgerEntry.Kind.PAYMENT).order_by("-id")
    for payment in payments.prefetch_related("refunds") if amount else ():
        part = min(amount, payment.amount - sum(each.amount for each in payment.refunds.all()))
        if part > 0:
            Refund.objects.create(reservation=reservation, payment=payment, amount=part)
            amount -= part
