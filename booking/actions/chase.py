"""Staff remind a guest of a deposit."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.payments.account import account_of
from booking.stock.locking import lock_with_stock

REST_HOURS = 12


@transaction.atomic
def chase(reservation_id: int, *, actor: Actor) -> bool:
    """False if nothing is due any more, or someone has chased them lately."""
    reservation = lock_with_stock(reservation_id)
    lately = reservation.events.filter(what="chased", at__gt=now() - dt.timedelta(hours=REST_HOURS))
    if not account_of(reservation).due or lately.exists():
        return False
    reservation.record("chased", by=actor)
    tell_guest(reservation, Notice.CHASER)
    return True
