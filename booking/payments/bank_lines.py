"""What a line of a bank statement would do to a booking's money, and taking that back."""

from decimal import Decimal
from enum import StrEnum

from django.db.models import QuerySet

from booking.models import BankLine, LedgerEntry, Memo, Method, TransferReceipt
from booking.payments.account import Account
from booking.payments.ledger import due
from festivals.prices import ZERO


class Effect(StrEnum):
    PAYS = "pays"  # all or part of what the deposit lacks
    REVIVES = "revives"  # a lapsed hold, or is owed back if its table is gone
    EXCEEDS = "exceeds"  # the deposit, and the rest goes toward the bill
    RETURNS = "returns"  # the booking takes no more, so it is owed back
    KNOWN = "known"  # it is a payment that the ledger has already


def lacking(account: Account) -> Decimal:
    """What the bank has yet to show. A receipt is only the guest's word, so it takes none off."""
    reservation = account.reservation
    if reservation.upcoming:
        return due(reservation, account.balance)
    lapsed = account.takes_more and not account.stands
    return max(ZERO, reservation.deposit - account.credit) if lapsed else ZERO


def effect_of(account: Account, amount: Decimal, lacks: Decimal) -> Effect:
    if not account.takes_more:
        return Effect.RETURNS
    if not account.stands:
        return Effect.REVIVES
    return Effect.PAYS if amount <= lacks else Effect.EXCEEDS


def banked_payments() -> QuerySet[LedgerEntry]:
    """Those that a statement may show. A book does not say how its deposits were paid."""
    ways = [Method.TRANSFER, Method.EARLIER]
    payments = LedgerEntry.objects.filter(kind=LedgerEntry.Kind.PAYMENT, method__in=ways)
    return payments.exclude(reversals__kind=LedgerEntry.Kind.VOID)


def release(lines: QuerySet[BankLine]) -> None:
    """These are not that booking's after all. The caller holds its lock."""
    settled = [pk for each in lines for pk in each.receipts]
    receipts = TransferReceipt.objects.filter(pk__in=settled)
    receipts.update(state=TransferReceipt.State.WAITING, decided_at=None)
    Memo.objects.filter(entry__bank_lines__in=lines.filter(entered=True)).delete()
    lines.update(
        payment=None, undone=True, entered=False, date=None, words="", receipts=[], matched_at=None
    )
