"""Guests' receipts, one for each payment. The tax invoice comes from the restaurant's till."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from django.db import transaction

from booking.models import (
    BankLine,
    Company,
    LedgerEntry,
    Memo,
    Method,
    Reservation,
    TransferReceipt,
)
from booking.models.money import Paper
from booking.ordering.inputs import Input, Line, Name, Notes
from festivals.prices import ZERO
from festivals.text import Text

Kind = LedgerEntry.Kind

_WAYS = {
    Method.CASH: Text("Cash", "现金"),
    Method.EARLIER: Text("Received earlier", "早前已收"),
    Method.TRANSFER: Text("Bank transfer", "银行转账"),
    "card": Text("Card", "银行卡"),
    "fpx": Text("FPX online banking", "FPX 网上银行"),
    "paynow": Text("PayNow"),
}


class CompanyDetails(Input):
    company: Name
    registration: Line = ""
    address: Notes = ""


@dataclass(frozen=True)
class Receipt:
    number: str
    payment: LedgerEntry
    returned: Decimal  # what has since been refunded of it
    disputed: Decimal

    @property
    def way(self) -> Text:
        details = self.payment.paid_with
        way = _WAYS.get(details.get("type", self.payment.method), Text("Online", "网上支付"))
        if "last4" not in details:
            return way
        return Text(f"{details.get('brand', '').title()} •••• {details['last4']}".strip())

    @property
    def bank(self) -> str:
        return str(self.payment.paid_with.get("bank", "")).replace("_", " ").upper()

    @property
    def transaction_id(self) -> str:
        details = self.payment.paid_with
        return str(details.get("transaction_id") or details.get("reference", ""))


def receipt_number(reference: str, payment_id: int) -> str:
    """The reference's letters and the payment's place in the ledger, as neither ever changes."""
    return f"{reference.partition('-')[0]}-R{payment_id:06}"


def receipts_of(reservation: Reservation) -> list[Receipt]:
    entries = LedgerEntry.objects.filter(reservation=reservation).select_related("memo")
    voided = {entry.payment_id for entry in entries if entry.kind == Kind.VOID}

    def gone(payment: LedgerEntry, *kinds: str) -> Decimal:
        return ZERO - sum(
            e.signed for e in entries if e.payment_id == payment.pk and e.kind in kinds
        )

    return [
        Receipt(
            receipt_number(reservation.reference, payment.pk),
            payment,
            returned=gone(payment, Kind.REFUND, Kind.REFUND_FAILED, Kind.REFUND_UNDONE),
            disputed=gone(payment, Kind.DISPUTE, Kind.DISPUTE_WON),
        )
        for payment in entries
        if payment.kind == Kind.PAYMENT and payment.pk not in voided
    ]


def make_out_to(reservation: Reservation, details: CompanyDetails | None) -> None:
    """Put a company on the reservation's receipts or, with None, the guest again.

    The tax number, order number and due date are staff's, and stay either way.
    """
    if details is None:
        known = Company.objects.filter(reservation=reservation)
        known.update(name="", registration="", address="")
        known.filter(tax_number="", order_number="", due_on=None).delete()
        return
    fields = {"name": details.company} | details.model_dump(exclude={"company"})
    Company.objects.update_or_create(reservation=reservation, defaults=fields)


def forget_papers(reservation_ids: Collection[int]) -> None:
    """Erase these guests' companies, receipts, memos and words at the bank. The ledger stays."""
    Memo.objects.filter(entry__reservation__in=reservation_ids).delete()
    BankLine.objects.filter(payment__reservation__in=reservation_ids).update(words="")
    Company.objects.filter(reservation__in=reservation_ids).delete()
    Paper.objects.filter(reservation__in=reservation_ids).delete()
    uploads = TransferReceipt.objects.filter(reservation__in=reservation_ids).exclude(file="")
    for upload in uploads:
        transaction.on_commit(partial(upload.file.storage.delete, upload.file.name))
    uploads.update(file="")
