"""Ending a hold whose time is up. Its tables were free already; this tells everyone."""

from django.db import transaction

from booking.actors import SYSTEM
from booking.locking import lock_with_stock
from booking.mail.notices import Notice, tell_guest
from booking.models import Reservation, Status
from booking.payments.ledger import balance
from booking.payments.refunds import owe_refund
from booking.stock import release
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue


def plan_expiry(reservation: Reservation) -> None:
    if reservation.lapses_at:
        enqueue(expire, due=reservation.lapses_at, reservation_id=reservation.pk)


@job("hold.expire", Lane.MONEY, seconds=90)
@transaction.atomic
def expire(*, reservation_id: int) -> None:
    # The waitlist's offers are holds that expire, so it imports this module.
    from booking.waitlist import offer_free_tables

    reservation = lock_with_stock(reservation_id)
    if reservation.status != Status.HELD or reservation.current_status != Status.EXPIRED:
        return
    reservation.move_to(Status.EXPIRED, by=SYSTEM)
    freed = release(reservation)
    owe_refund(reservation, balance(reservation).credit)
    tell_guest(reservation, Notice.LAPSED)
    offer_free_tables(reservation.catalog, freed)
