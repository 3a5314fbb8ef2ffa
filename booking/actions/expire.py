"""Ending a hold whose time is up. Its tables were free already; this tells everyone."""

from django.db import transaction

from booking.actions.offer_tables import offer_free_tables
from booking.actors import SYSTEM
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Status
from booking.payments.ledger import balance
from booking.payments.refunds import owe_refund
from booking.stock.claims import release
from booking.stock.locking import lock_with_stock
from tenants.jobs.kinds import Lane, job


@job("hold.expire", Lane.MONEY, seconds=90)
@transaction.atomic
def expire(*, reservation_id: int) -> None:
    reservation = lock_with_stock(reservation_id)
    if reservation.status != Status.HELD or reservation.current_status != Status.EXPIRED:
        return
    reservation.move_to(Status.EXPIRED, by=SYSTEM)
    freed = release(reservation)
    owe_refund(reservation, balance(reservation).credit)
    if not reservation.is_invitation:  # whose family was told the date twice
        tell_guest(reservation, Notice.LAPSED)
    offer_free_tables(reservation.catalog, freed)
