"""A line of the bank's statement was matched to the wrong booking."""

from dataclasses import replace

from django.db import transaction

from booking.actions.staleness import DONE_ALREADY
from booking.actions.void_payment import void_payment
from booking.actors import Actor
from booking.models import BankLine, LedgerEntry
from booking.payments.bank_lines import release
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Refusal
from festivals.text import Text

_WHY = Text("Matched by mistake", "配对有误")


@transaction.atomic
def unmatch_line(line_id: int, payment: LedgerEntry, *, actor: Actor) -> None:
    """A payment that came from the line is struck out. One that staff had recorded stays."""
    reservation = lock_with_stock(payment.reservation_id)
    lines = BankLine.objects.filter(pk=line_id, payment=payment)
    if not (line := lines.first()):
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    if line.entered:
        void_payment(payment, actor=replace(actor, override=str(_WHY)))
    else:
        release(lines)
    reservation.record("lineUnmatched", by=actor)
