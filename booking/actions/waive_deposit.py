"""Confirming a hold without the rest of its deposit."""

from django.db import transaction

from booking.actions.holds import advance, revive_or_refuse
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.models import Status
from booking.ordering.inputs import invalid
from booking.payments.ledger import balance
from booking.stock.locking import lock_with_stock


@transaction.atomic
def waive_deposit(*, reservation_id: int, actor: Actor) -> None:
    """Confirm a hold on what it has paid so far, and ask for no more. A manager gives a reason."""
    if not actor.override:
        raise invalid("reason", "Give a reason for taking no deposit.", "请说明免收订金的原因。")
    reservation = lock_with_stock(reservation_id)
    if reservation.status not in (Status.HELD, Status.EXPIRED):
        raise reservation.refuse_as_it_stands()
    revive_or_refuse(reservation, actor=actor)
    reservation.deposit = min(reservation.deposit, balance(reservation).credit)
    reservation.save(update_fields=["deposit"])
    reservation.record("waived", by=actor)
    advance(reservation, actor=actor)
    review_checkout(reservation)
