"""Marking a bill as settled at the restaurant's own till."""

from django.db import transaction
from django.utils.timezone import now

from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.models import Status
from booking.ordering.inputs import invalid
from booking.stock.locking import lock_with_stock


@transaction.atomic
def settle_at_till(*, reservation_id: int, actor: Actor, settled: bool = True) -> None:
    """The rest of the bill is the till's own business, so the ledger does not hold it."""
    reservation = lock_with_stock(reservation_id)
    if settled and reservation.status not in (Status.CONFIRMED, Status.SEATED):
        raise invalid(
            "", "Only a confirmed or seated party has a bill.", "只有已确认或已入座的预订才能结账。"
        )
    if settled != bool(reservation.settled_at):
        reservation.settled_at = now() if settled else None
        reservation.save(update_fields=["settled_at"])
        reservation.record("settled" if settled else "unsettled", by=actor)
        review_checkout(reservation)
