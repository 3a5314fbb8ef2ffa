"""A festival in figures, for the dashboard."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Sum

from booking.desk.kitchen import set_title, sets_of
from booking.models import LedgerEntry, Reservation, Status, Table
from booking.ordering.quotes import NO_MENU
from booking.payments.ledger import balances, due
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
    received: dict[str, Decimal] = field(default_factory=dict)  # by method, less what went back
    awaited: Decimal = ZERO  # the deposits that holds have still to pay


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
    entries = LedgerEntry.objects.filter(reservation__festival=catalog.festival).order_by()
    for method, kind, amount in entries.values_list("method", "kind").annotate(Sum("amount")):
        moved = LedgerEntry(kind=kind, amount=amount).signed
        found.received[method] = found.received.get(method, ZERO) + moved
    found.awaited = _awaited(standing.filter(status=Status.HELD, settled_at=None))
    return found


def _awaited(holds: QuerySet[Reservation]) -> Decimal:
    """A rush leaves many holds. Most have paid nothing, and so owe their whole deposit."""
    paying = Exists(LedgerEntry.objects.filter(reservation=OuterRef("pk")))
    whole: Decimal = holds.filter(~paying).aggregate(sum=Sum("deposit", default=ZERO))["sum"]
    money = balances(part_paid := list(holds.filter(paying)))
    return sum((due(each, money[each.pk]) for each in part_paid), whole)
