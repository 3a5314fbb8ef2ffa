"""Entering cash or a transfer that staff have taken."""

from collections.abc import Collection
from decimal import Decimal

from django.db import transaction

from booking.actions.receive_payment import receive
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.models import LedgerEntry, Method, Reservation, Status
from booking.ordering.inputs import invalid
from booking.payments.account import account_of
from booking.payments.by_hand import (
    LARGEST_PAYMENT,
    SLIP,
    is_recorded,
    require_by_hand,
    require_sum,
    require_sure,
    transfers_of,
)
from booking.payments.ledger import annotate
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
    answers: Collection[str] = (),
) -> Reservation:
    """Enter cash or a transfer, and confirm the hold if that makes up its deposit.

    `paid_before` is the sum that the screen showed, so that a form sent twice counts once.
    """
    reservation = lock_with_stock(reservation_id)
    account = account_of(reservation)
    if reservation.status == Status.CANCELLED or reservation.settled_at:
        raise invalid("", "This bill is closed.", "此账单已结束。")
    if paid_before is not None and paid_before != account.paid:
        message = Text(
            "A payment has just come in. Check it first.", "刚有一笔付款入账，请先核对。"
        )
        raise Refusal(Code.STALE_REVIEW, message)
    require_by_hand(method)
    most = account.rest_of_bill if reservation.bill_known else LARGEST_PAYMENT
    require_sum(reservation, amount, most)
    if not reservation.bill_known and 0 < reservation.deposit * SLIP <= amount:
        require_sure(reservation, amount, expected=reservation.deposit, answers=answers)
    for earlier in transfers_of(reservation) if method == Method.TRANSFER else ():
        twin = earlier.amount == amount and earlier.details.keys() & {"receipt", "line"}
        if twin and is_recorded(reservation, earlier, answers):
            message = Text("Nothing more is recorded.", "未再记录任何付款。")
            raise Refusal(Code.DECLINED, message)
    payment = LedgerEntry(method=method, amount=amount)
    if not receive(reservation, payment, actor=actor, wanted=True):
        message = Text(
            "The hold has ended and its table is gone. Make a new booking.",
            "留位已过期，该桌已售出。请重新预订。",
        )
        raise Refusal(Code.SOLD_OUT, message)
    annotate(payment, note=note)
    review_checkout(reservation)
    return reservation
