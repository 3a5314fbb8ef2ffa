"""The ledger's own totals, on which actions decide. What people are told is in `account`."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from booking.models import LedgerEntry, Memo, Refund, Reservation, Status
from festivals.countries import country_using
from festivals.prices import ZERO
from tenants.prepared import rows


@dataclass(frozen=True)
class Balance:
    paid: Decimal = ZERO  # all that was received
    refunded: Decimal = ZERO  # all that went back, by refund or dispute
    owed: Decimal = ZERO  # refunds that are still to go out
    forfeited: Decimal = ZERO
    disputed: Decimal = ZERO  # the part of `refunded` that banks took

    @property
    def kept(self) -> Decimal:
        """All that the restaurant holds and has not promised back."""
        return max(ZERO, self.paid - self.refunded - self.owed)

    @property
    def credit(self) -> Decimal:
        """What the restaurant holds toward the bill."""
        return max(ZERO, self.kept - self.forfeited)


_SUMS = """
    SELECT reservation_id,
           sum(CASE kind WHEN 'payment' THEN amount WHEN 'void' THEN -amount ELSE 0.00 END),
           sum(CASE WHEN kind IN ('refund', 'dispute') THEN amount
                    WHEN kind IN ('refundFailed', 'refundUndone', 'disputeWon') THEN -amount
                    ELSE 0.00 END),
           sum(CASE kind WHEN 'dispute' THEN amount WHEN 'disputeWon' THEN -amount ELSE 0.00 END),
           (SELECT coalesce(sum(amount), 0.00) FROM booking_refund
            WHERE reservation_id = entry.reservation_id AND state = 'owed')
    FROM booking_ledgerentry entry
    WHERE reservation_id = ANY(%s::bigint[]) GROUP BY reservation_id
"""


def balances(reservations: Iterable[Reservation]) -> dict[int, Balance]:
    """Each one's balance by its id, in one query."""
    forfeits = {each.pk: each.forfeited for each in reservations}
    sums = {row[0]: row[1:] for row in rows(_SUMS, [list(forfeits)])}
    found = {}
    for pk, forfeited in forfeits.items():
        paid, refunded, disputed, owed = sums.get(pk, (ZERO,) * 4)
        found[pk] = Balance(paid, refunded, owed, forfeited, disputed)
    return found


def balance(reservation: Reservation) -> Balance:
    return balances([reservation])[reservation.pk]


def due(reservation: Reservation, money: Balance) -> Decimal:
    """What the deposit lacks. Some of it may be on its way: `Account.due` is what to ask for."""
    if not reservation.upcoming or reservation.settled_at:
        return ZERO
    return worth_asking(reservation, reservation.deposit - money.credit, credit=money.credit)


def worth_asking(reservation: Reservation, shortfall: Decimal, *, credit: Decimal) -> Decimal:
    """A top-up too small for Stripe to charge is left for the bill."""
    smallest = country_using(reservation.catalog.currency).smallest_charge if credit else ZERO
    return shortfall if shortfall >= smallest else ZERO


def left_of(payment: LedgerEntry) -> Decimal:
    """What could still be promised back of one payment. Negative if too much has been."""
    owed = payment.refunds.filter(state=Refund.State.OWED)
    moved = sum((entry.signed for entry in payment.reversals.all()), ZERO)
    return Decimal(payment.amount + moved - sum(refund.amount for refund in owed))


def annotate(
    entry: LedgerEntry, *, note: str = "", paid_with: dict[str, str] | None = None
) -> None:
    """Keep beside a saved entry what was typed about it, or the card or bank that paid it."""
    if note or paid_with:
        Memo.objects.create(entry=entry, note=note, paid_with=paid_with or {})


def enter_against(payment: LedgerEntry, kind: LedgerEntry.Kind, **fields: Any) -> LedgerEntry:
    """Record money that moved because of an earlier payment. The caller holds the lock."""
    usual = {"method": payment.method, "account": payment.account}
    return LedgerEntry.objects.create(
        reservation_id=payment.reservation_id, payment=payment, kind=kind, **usual | fields
    )


def give_up_forfeit(reservation: Reservation) -> None:
    """Money that has gone back is no longer kept under the terms. The caller holds the lock."""
    money = balance(reservation)
    if (gone := reservation.forfeited - money.kept) > 0:
        reservation.forfeited = money.kept
        reservation.forfeit_in_dispute = min(reservation.forfeit_in_dispute + gone, money.disputed)
        reservation.save(update_fields=["forfeited", "forfeit_in_dispute"])


def awaits_money(reservation: Reservation) -> bool:
    """Whether some of the deposit is unpaid, on a reservation that stands or could again."""
    if reservation.current_status == Status.EXPIRED:
        return True
    open_bill = reservation.upcoming and not reservation.settled_at
    return open_bill and balance(reservation).credit < reservation.deposit
