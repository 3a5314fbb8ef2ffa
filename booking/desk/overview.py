"""A festival in figures, for the dashboard."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Sum

from booking.desk.kitchen import set_title, sets_of
from booking.models import Checkout, Extra, LedgerEntry, Reservation, Status, Table, TransferReceipt
from booking.ordering.quotes import NO_MENU
from booking.payments.account import accounts_of
from festivals.catalog import Catalog
from festivals.prices import ZERO
from festivals.text import Text


@dataclass
class Overview:
    """Counts are of the reservations that use tables now. Money is all that the festival holds."""

    bookings: int = 0
    tables: int = 0
    guests: int = 0
    value: Decimal = ZERO
    by_day: Counter[dt.date] = field(default_factory=Counter)  # the day on which each was made
    by_channel: Counter[str] = field(default_factory=Counter)
    tables_by_set: Counter[Text] = field(default_factory=Counter)
    takeaway: Counter[Text] = field(default_factory=Counter)  # portions of each item
    received: dict[str, Decimal] = field(default_factory=dict)  # by method, less what went back
    awaited: Decimal = ZERO  # the deposits that holds have still to pay
    incoming: Decimal = ZERO  # what holds have sent, and staff or a bank have yet to confirm
    disputed: Decimal = ZERO  # what guests' banks have taken back, and so is not in `received`


def overview(catalog: Catalog) -> Overview:
    found = Overview()
    standing = Reservation.objects.standing().filter(festival=catalog.festival)
    groups = standing.values_list("channel", "made_on").order_by()
    figures = Count("id"), Sum("table_count"), Sum("party_size")
    worth = Sum(F("subtotal") + F("service") + F("tax"))
    for channel, day, bookings, tables, guests, value in groups.annotate(*figures, value=worth):
        found.bookings += bookings
        found.tables += tables
        found.guests += guests
        found.value += value
        found.by_day[day] += bookings
        found.by_channel[channel] += bookings
    sets = Table.objects.filter(reservation__in=standing).values_list("sold")
    sold = dict(sets.annotate(Count("id")).order_by())
    titles = {digest: set_title(served) for digest, served in sets_of(sold)}
    for digest, number in sold.items():
        found.tables_by_set[titles.get(digest, NO_MENU)] += number
    if catalog.windows:
        items = Extra.objects.filter(
            reservation__in=standing.filter(table_count=0), add_on__isnull=False
        )
        for en, zh, number in (
            items.values_list("name", "name_zh").annotate(Sum("quantity")).order_by()
        ):
            found.takeaway[Text(en, zh)] = number

    entries = LedgerEntry.objects.filter(reservation__festival=catalog.festival).order_by()
    for method, kind, amount in entries.values_list("method", "kind").annotate(Sum("amount")):
        moved = LedgerEntry(kind=kind, amount=amount).signed
        found.received[method] = found.received.get(method, ZERO) + moved
        if kind in (LedgerEntry.Kind.DISPUTE, LedgerEntry.Kind.DISPUTE_WON):
            found.disputed -= moved
    holds = standing.filter(status=Status.HELD, settled_at=None)
    found.awaited, found.incoming = _still_to_come(holds)
    return found


def _still_to_come(holds: QuerySet[Reservation]) -> tuple[Decimal, Decimal]:
    """What is due, and what is incoming. Most of a rush's holds have sent nothing, and owe all."""
    theirs = {"reservation": OuterRef("pk")}
    paying = (
        Exists(LedgerEntry.objects.filter(**theirs))
        | Exists(TransferReceipt.objects.filter(**theirs))
        | Exists(Checkout.objects.filter(processing=True, **theirs))
    )
    whole: Decimal = holds.filter(~paying).aggregate(sum=Sum("deposit", default=ZERO))["sum"]
    accounts = accounts_of(list(holds.filter(paying))).values()
    return sum((x.due for x in accounts), whole), sum((x.incoming for x in accounts), ZERO)
