"""A family does not want its table this year, which then goes on sale."""

from django.db import transaction

from booking.actions.cancel import cancel
from booking.actors import Actor
from booking.messages.notices import without_telling
from booking.payments.account import account_of
from booking.stock.locking import lock_with_stock


@transaction.atomic
def decline_invitation(*, reservation_id: int, actor: Actor) -> None:
    """Once it is accepted or money is on its way, this does nothing: that is a cancellation."""
    reservation = lock_with_stock(reservation_id)
    if account_of(reservation).awaits_answer:
        with without_telling(reservation):
            cancel(reservation_id=reservation_id, actor=actor)
