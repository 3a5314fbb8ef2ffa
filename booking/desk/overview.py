"""A festival in figures, for the dashboard."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from django.db.models import Count, F, Sum
from django.db.models.functions import TruncDate

from booking.desk.kitchen import NO_MENU, set_title
from booking.models import LedgerEntry, Reservation, SoldSet, Status
from booking.payments.ledger import balances, due
from festivals.catalog import Catalog
from festivals.prices import ZERO
from festivals.text import Text

_FOR_DUE = ("festival", "status", "lapses", "hold_until", "settled_at", "deposit", "forfeited")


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

    made = TruncDate("created_at", tzinfo=catalog.outlet.zone)
    value = Sum(F("subtotal") + F("service") + F("tax"))
    days = standing.values_list(made, "channel").annotate(
        Sum("table_count"), Sum("party_size"), count=Count("*"), value=value
    )
    for day, channel, tables, guests, bookings, worth in days:
        found.bookings += bookings
        found.tables += tables
        found.guests += guests
        found.value += worth
        found.by_day[day] += bookings
        found.by_channel[channel] += bookings

    sets = dict(standing.values_list("tables__sold").annotate(Count("id")))
    titles = {each.pk: set_title(each.offer) for each in SoldSet.objects.filter(pk__in=list(sets))}
    for sold, tables in sets.items():
        found.tables_by_set[titles.get(sold, NO_MENU)] += tables

    ledger = LedgerEntry.objects.filter(reservation__festival=catalog.festival)
    for method, kind, amount in ledger.values_list("method", "kind").annotate(Sum("amount")):
        moved = LedgerEntry(kind=kind, amount=amount).signed
        found.received[method] = found.received.get(method, ZERO) + moved

    holds = list(standing.filter(status=Status.HELD).only(*_FOR_DUE))
    money = balances(holds)
    found.awaited = sum((due(each, money[each.pk]) for each in holds), ZERO)
    return found
