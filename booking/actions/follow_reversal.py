"""What follows for a booking when Stripe or a bank moves its money. The caller holds the lock."""

from decimal import Decimal

from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Reservation, Status
from booking.payments.account import Account, account_of
from booking.payments.ledger import balance
from booking.payments.refunds import owe_refund


def follow_reversal(before: Account) -> None:
    """`before` is the account as it stood until Stripe's news was entered."""
    reservation = before.reservation
    after = account_of(reservation)
    if (won := before.balance.disputed - after.balance.disputed) > 0:
        _take_back(reservation, won)
    if after.disputed > before.disputed:
        tell_guest(reservation, Notice.DISPUTED)
    elif won or after.disputed < before.disputed:
        tell_guest(reservation, Notice.DISPUTE_DECIDED)
    elif after.failed > before.failed:
        tell_guest(reservation, Notice.REFUND_FAILED)
    elif after.refunded + after.owed > before.refunded + before.owed:
        tell_guest(reservation, Notice.REFUND)
    elif after.refunded > before.refunded and _held_up(after) < _held_up(before):
        tell_guest(reservation, Notice.REFUND_SENT)
    elif after.owed_by_staff < before.owed_by_staff:  # the owner sent it through Stripe instead
        tell_guest(reservation, Notice.REFUND)


def _held_up(account: Account) -> Decimal:
    """Refunds that the guest has been left to wait for, or told to call about."""
    return account.delayed + account.owed_by_staff


def _take_back(reservation: Reservation, amount: Decimal) -> None:
    """The money of a dispute that is won goes where it would have gone with no dispute."""
    forfeit = min(amount, reservation.forfeit_in_dispute)
    reservation.forfeited += forfeit
    reservation.forfeit_in_dispute -= forfeit
    reservation.save(update_fields=["forfeited", "forfeit_in_dispute"])
    credit = balance(reservation).credit
    if reservation.status in (Status.CANCELLED, Status.EXPIRED):
        owe_refund(reservation, credit)
    elif reservation.bill_known and credit > reservation.total:
        owe_refund(reservation, credit - reservation.total)
