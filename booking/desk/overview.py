"""A festival in figures, for the dashboard."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from django.db.models import Exists, OuterRef, QuerySet, Sum

from booking.desk.kitchen import offers_of, set_title
from booking.desk.totals import festival_totals
from booking.models import LedgerEntry, Reservation, Status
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
    found, sums = Overview(), festival_totals(catalog)
    for each in sums["bookings"]:
        found.bookings += each.number
        found.tables += each.tables
        found.guests += each.guests
        found.value += each.amount
        found.by_day[dt.date.fromisoformat(each.detail)] += each.number
        found.by_channel[each.key] += each.number

    titles = {key: set_title(offer) for key, offer in offers_of(each.key for each in sums["sets"])}
    for each in sums["sets"]:
        found.tables_by_set[titles.get(each.key, NO_MENU)] += each.number

    for each in sums["money"]:
        moved = LedgerEntry(kind=each.detail, amount=each.amount).signed
        found.received[each.key] = found.received.get(each.key, ZERO) + moved

    standing = Reservation.objects.standing().filter(festival=catalog.festival)
    found.awaited = _awaited(standing.filter(status=Status.HELD, settled_at=None))
    return found


def _awaited(holds: QuerySet[Reservation]) -> Decimal:
    """A rush leaves many holds. Most have paid nothing, and so owe their whole deposit."""
    paying = Exists(LedgerEntry.objects.filter(reservation=OuterRef("pk")))
    whole: Decimal = holds.filter(~paying).aggregate(sum=Sum("deposit", default=ZERO))["sum"]
    money = balances(part_paid := list(holds.filter(paying)))
    return sum((due(each, money[each.pk]) for each in part_paid), whole)
