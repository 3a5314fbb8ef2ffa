"""A hold was paused for money on its way, by transfer or through a bank, and it did not come."""

from django.utils.timezone import now

from booking.actions.holds import move_hold_end
from booking.actions.offer_tables import offer_end
from booking.actors import Actor
from booking.models import Reservation, Status
from booking.payments.account import account_of


def resume_hold(reservation: Reservation, *, actor: Actor) -> None:
    """It runs again, with two waking hours at least to put it right. The caller holds the lock."""
    account = account_of(reservation)
    until = reservation.hold_until if reservation.status == Status.HELD else None
    if not (until and account.unsent) or account.incoming or account.credit:
        return
    pausers = (reservation.transfer_receipts, reservation.checkouts)
    if not reservation.lapses and any(each.filter(paused_hold=True).exists() for each in pausers):
        reservation.lapses = True
        grace = offer_end(now(), reservation.catalog.outlet.zone, reservation.when.starts_at)
        move_hold_end(reservation, max(until, grace), actor=actor)
