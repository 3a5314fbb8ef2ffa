"""The ledger by day and method, to check against the bank, the cash drawer and Stripe."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import QuerySet, Sum
from django.db.models.functions import TruncDate

from booking.models import LedgerEntry, Method, Refund
from festivals.prices import ZERO

Kind = LedgerEntry.Kind


class Sums(defaultdict[str, Decimal]):
    """Amounts by kind of entry. One that undoes another counts against the same column."""

    def __init__(self) -> None:
        super().__init__(lambda: ZERO)

    @property
    def columns(self) -> tuple[Decimal, Decimal, Decimal, Decimal]:
        """Received, refunded, disputed and net."""
        received = self[Kind.PAYMENT] - self[Kind.VOID]
        refunded = self[Kind.REFUND] - self[Kind.REFUND_FAILED] - self[Kind.REFUND_UNDONE]
        disputed = self[Kind.DISPUTE] - self[Kind.DISPUTE_WON]
        return received, refunded, disputed, received - refunded - disputed


@dataclass(frozen=True)
class Line:
    date: dt.date | None
    method: Method | None
    columns: tuple[Decimal, Decimal, Decimal, Decimal]


@dataclass(frozen=True)
class Report:
    days: list[Line]  # newest first
    methods: list[Line]
    total: Line
    owed: Decimal  # refunds that have not gone out, whatever their date


def entries_between(first: dt.date, last: dt.date, zone: dt.tzinfo) -> QuerySet[LedgerEntry]:
    """What a book says was received earlier did not move on the day of its import."""
    start = dt.datetime.combine(first, dt.time.min, zone)
    return LedgerEntry.objects.exclude(method=Method.EARLIER).filter(
        at__range=(start, dt.datetime.combine(last, dt.time.max, zone))
    )


def reconcile(first: dt.date, last: dt.date, zone: dt.tzinfo) -> Report:
    """Money counts on the day that it moved, by the restaurant's clock."""
    dated = entries_between(first, last, zone).annotate(date=TruncDate("at", tzinfo=zone))
    rows = dated.values_list("date", "method", "kind").annotate(Sum("amount"))
    days: dict[tuple[dt.date, str], Sums] = defaultdict(Sums)
    methods: dict[str, Sums] = defaultdict(Sums)
    total = Sums()
    for date, method, kind, amount in rows.order_by("-date", "method"):
        for sums in (days[date, method], methods[method], total):
            sums[kind] += amount
    owed = Refund.objects.filter(state=Refund.State.OWED).aggregate(sum=Sum("amount"))
    return Report(
        days=[Line(date, Method(method), sums.columns) for (date, method), sums in days.items()],
        methods=[Line(None, each, methods[each].columns) for each in Method if each in methods],
        total=Line(None, None, total.columns),
        owed=owed["sum"] or ZERO,
    )
