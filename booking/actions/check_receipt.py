"""Staff confirm or reject a guest's receipt for a transfer."""

from collections.abc import Collection
from decimal import Decimal
from enum import Enum, auto

from django.db import transaction
from django.utils.timezone import now

from booking.actions.receive_payment import receive
from booking.actions.resume_hold import resume_hold
from booking.actions.staleness import DONE_ALREADY
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import LedgerEntry, Method, Reservation, TransferReceipt
from booking.payments.account import account_of
from booking.payments.by_hand import (
    LARGEST_PAYMENT,
    SLIP,
    is_recorded,
    require_sum,
    require_sure,
    transfers_of,
)
from booking.payments.ledger import awaits_money
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Refusal

State = TransferReceipt.State


class Outcome(Enum):
    RECORDED = auto()
    RECORDED_ALREADY = auto()
    OWED_BACK = auto()  # it came too late, or on top of a paid deposit


@transaction.atomic
def confirm_receipt(
    receipt: TransferReceipt, *, amount: Decimal, actor: Actor, answers: Collection[str] = ()
) -> Outcome:
    """The money is in the bank. `answers` are to the questions that an earlier try raised."""
    reservation = _decide(receipt, State.CONFIRMED)
    require_sum(reservation, amount, LARGEST_PAYMENT)
    if (earlier := _twin(receipt, amount)) and is_recorded(reservation, earlier, answers):
        reservation.record("receiptMatched", by=actor)
        return Outcome.RECORDED_ALREADY
    surplus = reservation.bill_known and amount > account_of(reservation).rest_of_bill
    slipped = not receipt.amount / SLIP < amount < receipt.amount * SLIP
    if slipped or (surplus and amount > receipt.amount):
        require_sure(reservation, amount, expected=receipt.amount, answers=answers)
    payment = LedgerEntry(method=Method.TRANSFER, amount=amount, details={"receipt": receipt.pk})
    kept = receive(reservation, payment, actor=actor, wanted=awaits_money(reservation))
    review_checkout(reservation)
    return Outcome.RECORDED if kept else Outcome.OWED_BACK


def _twin(receipt: TransferReceipt, amount: Decimal) -> LedgerEntry | None:
    """A transfer in the ledger that could be the one that this receipt shows."""
    for payment in transfers_of(receipt.reservation):
        since = payment.at >= receipt.sent_at
        if payment.amount == amount or (
            since and (receipt.repeats or "receipt" not in payment.details)
        ):
            return payment
    return None


@transaction.atomic
def reject_receipt(receipt: TransferReceipt, *, actor: Actor) -> None:
    """The hold runs again, with two waking hours at least for the guest to put it right."""
    reservation = _decide(receipt, State.REJECTED)
    reservation.record("receiptRejected", by=actor)
    resume_hold(reservation, actor=actor)
    if account_of(reservation).rejected:
        tell_guest(reservation, Notice.RECEIPT_REJECTED)


def _decide(receipt: TransferReceipt, state: TransferReceipt.State) -> Reservation:
    reservation = lock_with_stock(receipt.reservation_id)
    waiting = TransferReceipt.objects.filter(pk=receipt.pk, state=State.WAITING)
    if not waiting.update(state=state, decided_at=now()):
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    return reservation
