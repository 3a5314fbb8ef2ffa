"""Letting an overdue hold wait another day."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.actions.holds import move_hold_end
from booking.actions.staleness import DONE_ALREADY
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Refusal

MORE_TIME = dt.timedelta(days=1)


@transaction.atomic
def extend_hold(*, reservation_id: int, actor: Actor) -> None:
    """Let an overdue hold wait another day."""
    reservation = lock_with_stock(reservation_id)
    if not reservation.overdue:
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    move_hold_end(reservation, now() + MORE_TIME, actor=actor)
    reservation.record("holdExtended", by=actor)
    tell_guest(reservation, Notice.MORE_TIME)
