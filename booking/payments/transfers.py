"""Paying by bank transfer: the guest sends a receipt, and staff confirm or reject it."""

from decimal import Decimal
from typing import IO

from django.db import transaction
from django.utils.timezone import now

from booking.actions.secure import hold_for_transfer, move_hold_end, revive
from booking.actors import GUEST, Actor
from booking.inputs import invalid
from booking.limits import require_under_limit
from booking.locking import lock_with_stock
from booking.mail.notices import Notice, tell_guest
from booking.models import LedgerEntry, Method, Reservation, Status, TransferReceipt
from booking.payments.by_hand import DONE_ALREADY, LARGEST_PAYMENT, require_sum
from booking.payments.ledger import balance
from booking.payments.receive import awaits_money, receive
from booking.payments.settle import review_checkout
from booking.payments.uploads import safe_copy
from booking.waitlist import offer_end
from festivals.refusals import Code, Refusal
from festivals.text import Text

State = TransferReceipt.State

MOST_RECEIPTS = 5


@transaction.atomic
def choose_transfer(reservation_id: int) -> None:
    reservation = lock_with_stock(reservation_id)
    if reservation.catalog.profile.takes_transfers:
        hold_for_transfer(reservation, actor=GUEST)


def takes_receipt(reservation: Reservation) -> bool:
    """Also after the hold has lapsed, since the guest's money may have left all the same."""
    takes_transfers = reservation.catalog.profile.takes_transfers
    return bool(takes_transfers and reservation.deposit and awaits_money(reservation))


def send_receipt(reservation: Reservation, upload: IO[bytes] | None) -> None:
    """Keep a guest's receipt for staff. Their hold does not lapse while it waits."""
    _require_room(reservation)
    receipt, copy = TransferReceipt(reservation=reservation), safe_copy(upload)
    receipt.file.save(
        str(copy.name), copy, save=False
    )  # maybe over the network, so before the lock
    try:
        with transaction.atomic():
            may_return = _under_limit(reservation)
            reservation = lock_with_stock(reservation.pk)
            _require_room(reservation)
            could_lapse = reservation.lapses if reservation.upcoming else may_return
            receipt.paused_hold = could_lapse and revive(reservation, actor=GUEST)
            receipt.amount = reservation.deposit - balance(reservation).credit
            receipt.save()
            reservation.record("receiptSent", by=GUEST)
    except Refusal:
        receipt.file.delete(save=False)
        raise


def _under_limit(reservation: Reservation) -> bool:
    """Or one person could bring back any number of lapsed holds, with any picture."""
    phone, address = reservation.phone, reservation.address
    try:
        require_under_limit(reservation.catalog, phone=phone, address=address, own=reservation.pk)
    except Refusal:
        return False
    return True


def _require_room(reservation: Reservation) -> None:
    if not takes_receipt(reservation):
        raise invalid("receipt", "No transfer is due on this booking.", "此预订无需转账。")
    if reservation.transfer_receipts.count() >= MOST_RECEIPTS:
        message = Text(
            "You have sent {n} receipts. Please call {phone}.",
            "您已上传{n}张收据。请致电 {phone}。",
        )
        raise Refusal(
            Code.RATE_LIMITED,
            message.fill(n=MOST_RECEIPTS, phone=reservation.catalog.phone),
            field="receipt",
        )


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
