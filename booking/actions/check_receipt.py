"""Staff confirm or reject a guest's receipt for a transfer."""

from decimal import Decimal

from django.db import transaction
from django.utils.timezone import now

from booking.actions.holds import move_hold_end
from booking.actions.offer_tables import offer_end
from booking.actions.receive_payment import receive
from booking.actions.staleness import DONE_ALREADY
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import LedgerEntry, Method, Reservation, Status, TransferReceipt
from booking.payments.by_hand import LARGEST_PAYMENT, require_sum
from booking.payments.ledger import awaits_money, balance
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Refusal

State = TransferReceipt.State


@transaction.atomic
def confirm_receipt(receipt: TransferReceipt, *, amount: Decimal, actor: Actor) -> bool:
    """The money is in the bank. False if it came too late or twice, and is now owed back."""
    reservation = _decide(receipt, State.CONFIRMED)
    require_sum(reservation, amount, LARGEST_PAYMENT)
    payment = LedgerEntry(method=Method.TRANSFER, amount=amount)
    kept = receive(reservation, payment, actor=actor, wanted=awaits_money(reservation))
    review_checkout(reservation)
    return kept


@transaction.atomic
def reject_receipt(receipt: TransferReceipt, *, actor: Actor) -> None:
    """The hold runs again, with two waking hours at least for the guest to put it right."""
    reservation = _decide(receipt, State.REJECTED)
    reservation.record("receiptRejected", by=actor)
    receipts = reservation.transfer_receipts.all()
    if not awaits_money(reservation) or any(each.state == State.WAITING for each in receipts):
        return
    until = reservation.hold_until if reservation.status == Status.HELD else None
    if until and any(each.paused_hold for each in receipts) and not balance(reservation).credit:
        reservation.lapses = True
        grace = offer_end(now(), reservation.catalog.outlet.zone, reservation.when.starts_at)
        move_hold_end(reservation, max(until, grace), actor=actor)
    tell_guest(reservation, Notice.RECEIPT_REJECTED)


def _decide(receipt: TransferReceipt, state: TransferReceipt.State) -> Reservation:
    reservation = lock_with_stock(receipt.reservation_id)
    if not TransferReceipt.objects.filter(pk=receipt.pk, state=State.WAITING).update(state=state):
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    return reservation
