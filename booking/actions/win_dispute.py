"""What becomes of disputed money that the bank gives back to the restaurant."""

from decimal import Decimal

from booking.models import Reservation, Status
from booking.payments.ledger import balance
from booking.payments.refunds import owe_refund


def take_back(reservation: Reservation, amount: Decimal) -> None:
    """It goes where it would have gone with no dispute. The caller holds the lock."""
    forfeit = min(amount, reservation.forfeit_in_dispute)
    reservation.forfeited += forfeit
    reservation.forfeit_in_dispute -= forfeit
    reservation.save(update_fields=["forfeited", "forfeit_in_dispute"])
    credit = balance(reservation).credit
    if reservation.status in (Status.CANCELLED, Status.EXPIRED):
        owe_refund(reservation, credit)
    elif reservation.menu_chosen and credit > reservation.total:
        owe_refund(reservation, credit - reservation.total)
