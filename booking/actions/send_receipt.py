"""Paying by bank transfer: the guest chooses it, and sends a receipt."""

from typing import IO

from django.db import transaction

from booking.actions.holds import hold_for_transfer, revive
from booking.actions.stripe.settle import review_checkout
from booking.actors import GUEST
from booking.models import Reservation, TransferReceipt
from booking.ordering.inputs import invalid
from booking.payments.account import account_of
from booking.payments.ledger import awaits_money
from booking.payments.uploads import safe_copy
from booking.stock.limits import require_under_limit
from booking.stock.locking import lock_with_stock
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
            account = account_of(reservation)
            receipt.repeats = not account.unsent
            receipt.amount = account.unsent or reservation.deposit - account.credit
            receipt.save()
            reservation.record("receiptSent", by=GUEST)
            review_checkout(reservation)
    except Refusal:
        receipt.file.delete(save=False)
        raise


def _under_limit(reservation: Reservation) -> bool:
    """Or one person could bring back any number of lapsed holds, with any picture."""
    phone, ip_hash = reservation.phone, reservation.ip_hash
    try:
        require_under_limit(reservation.catalog, phone=phone, ip_hash=ip_hash, own=reservation.pk)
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
