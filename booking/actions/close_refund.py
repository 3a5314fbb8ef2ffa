"""A refund that waits for staff: they return it themselves, or try Stripe again."""

from uuid import UUID

from django.db import transaction

from booking.actions.staleness import DONE_ALREADY
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import LedgerEntry, Refund
from booking.payments.by_hand import can_undo, require_by_hand
from booking.payments.ledger import enter_against
from booking.payments.refunds import owe_from
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Refusal


@transaction.atomic
def mark_refunded(refund_id: UUID, *, method: str, actor: Actor) -> None:
    """Staff have handed back, or transferred, a refund that was owed."""
    require_by_hand(method)
    refund = _close(refund_id, Refund.State.MADE)
    fields = {"amount": refund.amount, "method": method, "account": "", "by": actor.name}
    enter_against(refund.payment, LedgerEntry.Kind.REFUND, **fields)
    tell_guest(refund.reservation, Notice.REFUND_MADE)


@transaction.atomic
def undo_refund(entry: LedgerEntry, *, actor: Actor) -> None:
    """It was marked as returned by mistake, so it is owed again."""
    reservation, payment = lock_with_stock(entry.reservation_id), entry.payment
    if payment is None or not can_undo(entry, reservation.ledger.all()):
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    fields = {"amount": entry.amount, "method": entry.method, "account": "", "by": actor.name}
    enter_against(payment, LedgerEntry.Kind.REFUND_UNDONE, details={"undoes": entry.pk}, **fields)
    made = payment.refunds.filter(state=Refund.State.MADE, by_hand=True, amount=entry.amount)
    refund = made.last() or Refund(
        reservation=reservation, payment=payment, amount=entry.amount, by_hand=True
    )  # an imported refund has only its entry
    refund.state = Refund.State.OWED
    refund.save()
    tell_guest(reservation, Notice.REFUND_UNDONE)


@transaction.atomic
def retry_refund(refund_id: UUID) -> None:
    """Send a failed refund to Stripe again, under a new key: the old one replays its failure."""
    refund = _close(refund_id, Refund.State.REPLACED)
    owe_from(refund.payment, refund.amount)
    tell_guest(refund.reservation, Notice.REFUND)


def _close(refund_id: UUID, state: Refund.State) -> Refund:
    refund = Refund.objects.select_related("payment").get(pk=refund_id)
    lock_with_stock(refund.reservation_id)
    waiting = Refund.objects.filter(pk=refund_id, state=Refund.State.OWED, by_hand=True)
    if not waiting.update(state=state):
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    return refund
