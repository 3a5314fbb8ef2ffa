"""Paying by bank transfer: the guest chooses it, and sends a receipt."""

import datetime as dt
from typing import IO

from django.db import transaction
from django.db.models import Q, Sum
from django.utils.timezone import now

from booking.actions.holds import hold_for_transfer, revive
from booking.actions.stripe.settle import review_checkout
from booking.actors import GUEST, Actor
from booking.models import Reservation, TransferReceipt
from booking.ordering.inputs import invalid
from booking.payments.account import account_of
from booking.payments.ledger import awaits_money
from booking.payments.uploads import safe_copy
from booking.stock.limits import Unpaid, take_turns
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Refusal
from festivals.text import Text

State = TransferReceipt.State

MOST_RECEIPTS = 5
# Of receipts that staff have not confirmed: from one address in a day, and in all.
MOST_BYTES_A_DAY, MOST_BYTES = 50 * 2**20, 2**30


@transaction.atomic
def choose_transfer(reservation_id: int) -> None:
    take_turns(*Reservation.objects.values_list("ip_hash", "phone").get(pk=reservation_id))
    reservation = lock_with_stock(reservation_id)
    if reservation.catalog.profile.takes_transfers:
        hold_for_transfer(reservation, actor=GUEST)


def takes_receipt(reservation: Reservation) -> bool:
    """Also after the hold has lapsed, since the guest's money may have left all the same."""
    takes_transfers = reservation.catalog.profile.takes_transfers
    return bool(takes_transfers and reservation.deposit and awaits_money(reservation))


def send_receipt(
    reservation: Reservation, upload: IO[bytes] | None, *, actor: Actor = GUEST
) -> None:
    """Keep a guest's receipt for staff. Their hold does not lapse while it waits.

    After a rejection it does, or any picture would keep a table for ever. The limits are on
    guests: staff who attach a slip have seen it, and know who sent it.
    """
    _require_room(reservation, actor)
    receipt, copy = TransferReceipt(reservation=reservation), safe_copy(upload)
    receipt.size = copy.size
    receipt.file.save(
        str(copy.name), copy, save=False
    )  # maybe over the network, so before the lock
    try:
        with transaction.atomic():
            take_turns(reservation.ip_hash, reservation.phone)
            if not actor.staff:
                _require_space(receipt)
            reservation = lock_with_stock(reservation.pk)
            _require_room(reservation, actor)
            pausing = _may_pause(reservation, actor)
            receipt.paused_hold = pausing and revive(reservation, actor=actor)
            account = account_of(reservation)
            receipt.repeats = not account.unsent
            receipt.amount = account.unsent or reservation.deposit - account.credit
            receipt.save()
            reservation.record("receiptSent", by=actor)
            review_checkout(reservation)
    except Refusal:
        receipt.file.delete(save=False)
        raise


def _may_pause(reservation: Reservation, actor: Actor) -> bool:
    if actor.staff:
        return reservation.lapses or not reservation.upcoming
    if reservation.transfer_receipts.filter(state=State.REJECTED).exists():
        return False
    if reservation.upcoming:
        return reservation.lapses
    # Or one person could bring back any number of lapsed holds, with any picture.
    try:
        Unpaid(reservation.ip_hash).require_room(
            reservation.catalog,
            reservation.table_count or 1,
            phone=reservation.phone,
            sitting_id=reservation.day_sitting_id,
        )
    except Refusal:
        return False
    return True


def _require_space(receipt: TransferReceipt) -> None:
    """Cancelling frees the tables but not the files, since the money may have left."""
    reservation = receipt.reservation
    if not reservation.ip_hash:
        return
    today = Q(reservation__ip_hash=reservation.ip_hash, sent_at__gt=now() - dt.timedelta(days=1))
    unproven = TransferReceipt.objects.exclude(state=State.CONFIRMED).exclude(file="")
    used = unproven.aggregate(
        today=Sum("size", filter=today, default=0), ever=Sum("size", default=0)
    )
    if used["today"] + receipt.size > MOST_BYTES_A_DAY or used["ever"] + receipt.size > MOST_BYTES:
        message = Text(
            "We cannot take more receipts here just now. Please call {phone}.",
            "暂时无法在此接收更多收据。请致电 {phone}。",
        )
        phone = reservation.catalog.phone
        raise Refusal(Code.RATE_LIMITED, message.fill(phone=phone), field="receipt")


def _require_room(reservation: Reservation, actor: Actor) -> None:
    # The desk may have given bank details by phone, though the settings have none.
    at_desk = actor.staff and reservation.deposit and awaits_money(reservation)
    if not (at_desk or takes_receipt(reservation)):
        raise invalid("receipt", "No transfer is due on this booking.", "此预订无需转账。")
    if not actor.staff and reservation.transfer_receipts.count() >= MOST_RECEIPTS:
        message = Text(
            "You have sent {n} receipts. Please call {phone}.",
            "您已上传{n}张收据。请致电 {phone}。",
        )
        raise Refusal(
            Code.RATE_LIMITED,
            message.fill(n=MOST_RECEIPTS, phone=reservation.catalog.phone),
            field="receipt",
        )
