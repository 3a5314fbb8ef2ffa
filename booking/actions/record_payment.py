"""Entering cash or a transfer that staff have taken."""

from decimal import Decimal

from django.db import transaction

from booking.actions.receive_payment import receive
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.models import LedgerEntry, Reservation, Status
from booking.ordering.inputs import invalid
from booking.payments.by_hand import LARGEST_PAYMENT, require_by_hand, require_sum
from booking.payments.ledger import balance
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Refusal
from festivals.text import Text


@transaction.atomic
def record_payment(
    *,
    reservation_id: int,
    amount: Decimal,
    method: str,
    actor: Actor,
    note: str = "",
    paid_before: Decimal | None = None,
) -> Reservation:
    """Enter cash or a transfer, and confirm the hold if that makes up its deposit.

    `paid_before` is the sum that the screen showed, so that a form sent twice counts once.
    """
    reservation = lock_with_stock(reservation_id)
    money = balance(reservation)
    if reservation.status == Status.CANCELLED or reservation.settled_at:
        raise invalid("", "This bill is closed.", "此账单已结束。")
    if paid_before is not None and paid_before != money.paid:
        message = Text(
            "A payment has just come in. Check it first.", "刚有一笔付款入账，请先核对。"
        )
        raise Refusal(Code.STALE_REVIEW, message)
    require_by_hand(method)
    most = reservation.total - money.credit if reservation.menu_chosen else LARGEST_PAYMENT
    require_sum(reservation, amount, most)
    payment = LedgerEntry(method=method, amount=amount, note=note)
    if not receive(reservation, payment, actor=actor, wanted=True):
        message = Text(
            "The hold has ended and its table is gone. Make a new booking.",
            "留位已过期，该桌已售出。请重新预订。",
        )
        raise Refusal(Code.SOLD_OUT, message)
    review_checkout(reservation)
    return reservation
