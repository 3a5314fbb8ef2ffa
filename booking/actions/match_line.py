"""A line of the bank's statement is a booking's money."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction
from django.utils.timezone import now

from booking.actions.receive_payment import receive
from booking.actions.staleness import DONE_ALREADY
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.models import BankLine, LedgerEntry, Method, TransferReceipt
from booking.payments.account import Account, account_of
from booking.payments.bank_lines import Effect, banked_payments, effect_of, lacking
from booking.payments.ledger import annotate, awaits_money
from booking.stock.locking import lock_with_stock
from festivals.refusals import Code, Refusal
from festivals.text import Text

_CHANGED = Text(
    "The booking's money has changed since you looked. Check this line again.",
    "此预订的款项已有变动，请重新核对这一行。",
)


@dataclass(frozen=True)
class Credit:
    """A line of money in. Its key is the same in every statement that shows it."""

    key: str
    sheet: str
    row: int
    date: dt.date
    amount: Decimal
    words: str


@dataclass(frozen=True)
class Match:
    reservation_id: int
    effect: Effect
    payment_id: int | None = None  # the one that it is, if it is known


@transaction.atomic
def match_line(credit: Credit, match: Match, *, seen_at: dt.datetime, actor: Actor) -> None:
    """Do what staff were shown at `seen_at`, or refuse."""
    reservation = lock_with_stock(match.reservation_id)
    line, _new = BankLine.objects.select_for_update().get_or_create(key=credit.key)
    if line.payment_id:
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    account = account_of(reservation)
    line.date, line.words, line.matched_at = credit.date, credit.words[:300], now()
    if match.payment_id:
        line.payment = _known(match.payment_id, seen_at)
    else:
        _require_as_seen(account, credit, match, seen_at)
        line.entered = True
        line.payment = payment = LedgerEntry(
            method=Method.TRANSFER, amount=credit.amount, details={"line": line.pk}
        )
        receive(reservation, payment, actor=actor, wanted=match.effect != Effect.RETURNS)
        annotate(payment, note=f"{credit.date} {credit.words}"[:300])
        review_checkout(reservation)
    line.receipts = _settle_receipts(account, credit) if account.receipt_waits else []
    line.save()
    reservation.record("lineMatched", by=actor)


def _known(payment_id: int, seen_at: dt.datetime) -> LedgerEntry:
    free = banked_payments().exclude(bank_lines__matched_at__gte=seen_at)
    if payment := free.filter(pk=payment_id).first():
        return payment
    raise Refusal(Code.STALE_REVIEW, _CHANGED)


def _require_as_seen(account: Account, credit: Credit, match: Match, seen_at: dt.datetime) -> None:
    # A transfer that someone has recorded by hand meanwhile may be this very one.
    by_hand = banked_payments().filter(
        reservation=account.reservation, at__gte=seen_at, bank_lines=None
    )
    effect = effect_of(account, credit.amount, lacking(account))
    harmless = effect == Effect.PAYS and match.effect != Effect.RETURNS
    if not (effect == match.effect or harmless) or (account.paid and by_hand.exists()):
        raise Refusal(Code.STALE_REVIEW, _CHANGED)


def _settle_receipts(account: Account, credit: Credit) -> list[int]:
    """After a part payment a receipt still waits, and stands for the rest."""
    reservation, State = account.reservation, TransferReceipt.State
    waiting = reservation.transfer_receipts.filter(state=State.WAITING)
    if awaits_money(reservation):
        waiting = waiting.filter(amount=credit.amount)[:1]
    ids = [each.pk for each in waiting]
    TransferReceipt.objects.filter(pk__in=ids).update(state=State.CONFIRMED, decided_at=now())
    return ids
