"""At the door: a party arrives or does not, and either can be undone. A second tap does nothing."""

from django.db import transaction

from booking.actions.holds import advance, revive_or_refuse
from booking.actions.offer_tables import offer_free_tables
from booking.actors import Actor
from booking.guests.families import join_family
from booking.messages.invitations import plan_thanks
from booking.models import Reservation, Status
from booking.stock.claims import release, take
from booking.stock.locking import lock_with_stock
from booking.stock.purchases import bought


@transaction.atomic
def seat(*, reservation_id: int, actor: Actor) -> Reservation:
    """Seating frees no table. A party that had lost its tables is seated if they are free."""
    reservation = lock_with_stock(reservation_id)
    was = reservation.status
    if was == Status.SEATED:
        return reservation
    if was in (Status.HELD, Status.EXPIRED):
        revive_or_refuse(reservation, actor=actor)
    reservation.move_to(Status.SEATED, by=actor)
    if was != Status.CONFIRMED:
        take(reservation, bought(reservation), actor=actor)
    join_family(reservation)
    plan_thanks(reservation)
    return reservation


@transaction.atomic
def mark_no_show(*, reservation_id: int, actor: Actor) -> Reservation:
    """Free the tables. The restaurant keeps what was paid, be it the deposit or less."""
    reservation = lock_with_stock(reservation_id)
    if reservation.current_status == Status.EXPIRED:
        raise reservation.refuse_as_it_stands()
    if reservation.status != Status.NO_SHOW:
        reservation.lapses = False  # or undoing this might find the hold over
        reservation.move_to(Status.NO_SHOW, by=actor)
        offer_free_tables(reservation.catalog, release(reservation))
    return reservation


@transaction.atomic
def undo_arrival(*, reservation_id: int, actor: Actor) -> Reservation:
    """Make a seated party or a no-show expected again."""
    reservation = lock_with_stock(reservation_id)
    if reservation.status in (Status.SEATED, Status.NO_SHOW):
        status = Status.CONFIRMED if reservation.confirmed_at else Status.HELD
        reservation.move_to(status, by=actor, note="Undone 已撤销")
        take(reservation, bought(reservation), actor=actor)
        advance(reservation, actor=actor)  # it may have paid, or chosen its menu, while seated
    return reservation
