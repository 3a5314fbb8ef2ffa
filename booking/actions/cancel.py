"""Cancelling: the tables are freed, the record is kept, and the terms say what goes back."""

from decimal import Decimal

from django.db import transaction
from django.utils.timezone import now

from booking.actions.offer_tables import offer_free_tables
from booking.actions.staleness import require_as_agreed, require_revision
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Reservation, Status
from booking.ordering.inputs import invalid
from booking.ordering.quotes import Proposal
from booking.payments.ledger import balance
from booking.payments.refunds import owe_refund
from booking.stock.claims import release
from booking.stock.locking import lock_with_stock
from booking.stock.purchases import bought
from festivals.prices import percent_of
from festivals.refusals import Code, Refusal
from festivals.text import Text


def propose_cancellation(
    reservation: Reservation, *, actor: Actor, refund: Decimal | None = None
) -> Proposal:
    """A manager who gives a reason may name the `refund`."""
    catalog = reservation.catalog
    if not reservation.upcoming:
        raise reservation.refuse_as_it_stands()
    if not actor.staff and now() >= reservation.when.starts_at:
        message = Text("The sitting has begun. Please call {phone}.", "已经开席，请致电 {phone}。")
        raise Refusal(Code.TOO_LATE, message.fill(phone=catalog.phone))
    credit = balance(reservation).credit
    if refund is None:
        refund = percent_of(credit, reservation.refund_percent())
    elif not actor.override:
        raise invalid("reason", "Give a reason for this refund.", "请说明退款原因。")
    elif not 0 <= refund <= credit:
        raise invalid("refund", "Refund at most {n}.", "最多可退{n}。", n=catalog.money(credit))
    return Proposal(bought(reservation), refund=refund, forfeit=credit - refund)


@transaction.atomic
def cancel(
    *,
    reservation_id: int,
    actor: Actor,
    agreed: Proposal | None = None,
    revision: int | None = None,
    refund: Decimal | None = None,
    note: Text | None = None,
) -> Reservation:
    """Free the tables and refund what the guest's terms allow. The guest is sent the `note`."""
    reservation = lock_with_stock(reservation_id)
    proposal = propose_cancellation(reservation, actor=actor, refund=refund)
    require_revision(reservation, revision)
    require_as_agreed(reservation.catalog, proposal, agreed or proposal)
    reservation.revision += 1
    reservation.forfeited += proposal.forfeit
    reservation.move_to(Status.CANCELLED, by=actor, note=str(note or ""))
    freed = release(reservation)
    owe_refund(reservation, proposal.refund)
    review_checkout(reservation)
    tell_guest(reservation, Notice.CANCELLED, note=note)
    offer_free_tables(reservation.catalog, freed)
    return reservation
