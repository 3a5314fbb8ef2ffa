"""Taking up a table from the waitlist. Where there is a deposit, paying it does this."""

from django.db import transaction

from booking.actions.holds import advance
from booking.actors import Actor
from booking.models import Reservation, Status
from booking.stock.locking import lock_with_stock


def awaits_acceptance(reservation: Reservation) -> bool:
    held = reservation.current_status == Status.HELD and reservation.hold_until is not None
    return held and not reservation.deposit


@transaction.atomic
def accept(*, reservation_id: int, actor: Actor) -> Reservation:
    reservation = lock_with_stock(reservation_id)
    if not reservation.upcoming:
        raise reservation.refuse_as_it_stands()
    advance(reservation, actor=actor)
    return reservation
