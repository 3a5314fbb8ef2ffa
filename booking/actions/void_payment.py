"""Striking out a payment that was recorded by mistake."""

from django.db import transaction

from booking.actions.staleness import DONE_ALREADY
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import LedgerEntry, Method, Refund
from booking.payments.bank_lines import release
from booking.payments.by_hand import can_strike_out, require_by_hand, require_reason
from booking.payments.ledger import annotate, enter_against, give_up_forfeit, left_of
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Refusal


@transaction.atomic
def void_payment(payment: LedgerEntry, *, actor: Actor) -> None:
    """Take back cash or a transfer that was recorded by mistake. The table stays booked."""
    reservation = lock_with_stock(payment.reservation_id)
    require_reason(actor)
    if payment.method != Method.EARLIER:
        require_by_hand(payment.method)
    if not can_strike_out(payment, payment.reversals.all()):
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    payment.refunds.update(state=Refund.State.REPLACED)
    void = enter_against(payment, LedgerEntry.Kind.VOID, amount=left_of(payment), by=actor.name)
    annotate(void, note=actor.override)
    release(payment.bank_lines.all())
    give_up_forfeit(reservation)
    review_checkout(reservation)
    tell_guest(reservation, Notice.PAYMENT_STRUCK)
