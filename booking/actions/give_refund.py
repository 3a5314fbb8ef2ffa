"""A refund beyond the terms."""

from decimal import Decimal

from django.db import transaction

from booking.actions.staleness import DONE_ALREADY
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.payments.by_hand import require_reason, require_sum
from booking.payments.ledger import balance
from booking.payments.refunds import owe_refund
from booking.stock.locking import lock_with_stock
from festivals.prices import ZERO
from festivals.refusals import Code, Refusal


@transaction.atomic
def give_refund(
    *, reservation_id: int, amount: Decimal, actor: Actor, kept_before: Decimal | None = None
) -> None:
    """Refund more than the terms do, without cancelling. A manager gives a reason."""
    reservation = lock_with_stock(reservation_id)
    money = balance(reservation)
    require_reason(actor)
    if kept_before is not None and kept_before != money.kept:
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    require_sum(reservation, amount, money.kept)
    # What was forfeited goes first. The rest moves to the till, and is not asked for again.
    forgiven = min(amount, reservation.forfeited)
    reservation.forfeited -= forgiven
    if reservation.upcoming and reservation.hold_until is None:
        surplus = max(ZERO, money.credit - reservation.deposit)
        reservation.deposit -= max(ZERO, amount - forgiven - surplus)
    reservation.save(update_fields=["forfeited", "deposit"])
    owe_refund(reservation, amount)
    reservation.record("refundGiven", by=actor, note=reservation.catalog.money(amount))
    tell_guest(reservation, Notice.REFUND)
