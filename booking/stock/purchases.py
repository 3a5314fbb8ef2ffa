"""Keeping a quote as a reservation's own rows, and reading it back."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast

from booking.models import Extra, Reservation, SoldSet, Table
from booking.models.reservation import SERVED, TERMS
from booking.ordering.quotes import PricedExtra, PricedTable, Quote
from festivals.models import Slot
from festivals.prices import Bill
from festivals.sets import ServedSet
from festivals.text import Text
from tenants.prepared import rows

_TABLES = """
    SELECT slot_id, kept_set::text, guests, children
    FROM booking_table LEFT JOIN booking_soldset ON digest = sold_id
    WHERE reservation_id = %s ORDER BY position
"""
_EXTRAS = """
    SELECT name, name_zh, price, basis, quantity, add_on_id, key,
           kind, tax_rate, percent, given_for, offer_id
    FROM booking_extra WHERE reservation_id = %s ORDER BY id
"""


def bought(reservation: Reservation) -> Quote:
    """What it bought, at the prices and on the terms of the time."""
    slots = reservation.catalog.slots
    tables, extras = rows(_TABLES, [reservation.pk]), rows(_EXTRAS, [reservation.pk])
    return Quote(
        day_sitting_id=reservation.day_sitting_id,
        starts_at=reservation.when.starts_at,
        tables=tuple(
            PricedTable(
                slot_id,
                (slots.get(slot_id) or Slot.objects.get(pk=slot_id)).seating.key,
                _served(served) if served else None,
                *party,
            )
            for slot_id, served, *party in tables
        ),
        extras=tuple(PricedExtra(Text(name, name_zh), *rest) for name, name_zh, *rest in extras),
        needs=reservation.needs,
        terms=reservation.terms,
        bill=Bill(reservation.subtotal, reservation.service, reservation.tax),
        deposit=reservation.deposit,
        booked_at=reservation.created_at,
    )


def sold_sets(digests: Collection[UUID]) -> dict[UUID, ServedSet]:
    sold = SoldSet.objects.filter(pk__in=digests).values_list("pk", Cast("kept_set", TextField()))
    return {digest: _served(kept) for digest, kept in sold}


def copy_figures(reservation: Reservation, quote: Quote) -> None:
    """Set the reservation's own columns, without saving."""
    reservation.day_sitting_id = quote.day_sitting_id
    reservation.party_size = quote.party_size
    reservation.table_count = len(quote.tables)
    reservation.menu_chosen = quote.menu_chosen
    reservation.a_la_carte = quote.a_la_carte
    reservation.children = quote.needs.children
    reservation.dietary = list(quote.needs.dietary)
    reservation.notes = quote.needs.notes
    reservation.infants = quote.needs.infants
    reservation.baby_chairs = quote.needs.baby_chairs
    reservation.wheelchair = quote.needs.wheelchair
    reservation.deliver_to = quote.needs.deliver_to
    reservation.terms = quote.terms
    reservation.kept_terms = TERMS.dump_python(quote.terms, mode="json")
    reservation.subtotal = quote.bill.subtotal
    reservation.service = quote.bill.service
    reservation.tax = quote.bill.tax
    reservation.deposit = quote.deposit


def keep_sets(quotes: Iterable[Quote]) -> None:
    sets = {table.served for quote in quotes for table in quote.tables if table.served}
    # In one order, so that two bookings which both add the same rows cannot deadlock.
    SoldSet.objects.bulk_create(
        [
            SoldSet(
                _digest(served), served.menu_id or None, SERVED.dump_python(served, mode="json")
            )
            for served in sorted(sets, key=_digest)
        ],
        ignore_conflicts=True,
    )


def add_rows(sales: Sequence[tuple[Reservation, Quote]]) -> None:
    """Write the tables and extras of saved reservations, in three queries for any number."""
    keep_sets(quote for _, quote in sales)
    Table.objects.bulk_create(
        Table(
            reservation=reservation,
            position=position,
            slot_id=table.slot_id,
            sold_id=_digest(table.served) if table.served else None,
            guests=table.guests,
            children=table.children,
        )
        for reservation, quote in sales
        for position, table in enumerate(quote.tables)
    )
    Extra.objects.bulk_create(
        Extra(
            reservation=reservation,
            add_on_id=extra.add_on_id,
            key=extra.key,
            name=extra.title.en,
            name_zh=extra.title.zh,
            quantity=extra.quantity,
            price=extra.price,
            basis=extra.basis,
            kind=extra.kind,
            tax_rate=extra.tax_rate,
            percent=extra.percent,
            given_for=extra.given_for,
            offer_id=extra.offer_id,
        )
        for reservation, quote in sales
        for extra in quote.extras
    )


def replace_rows(reservation: Reservation, quote: Quote) -> None:
    reservation.tables.all().delete()
    reservation.extras.all().delete()
    add_rows([(reservation, quote)])


@lru_cache(maxsize=1024)
def _served(kept: str) -> ServedSet:
    return SERVED.validate_json(kept)


@lru_cache(maxsize=1024)
def _digest(served: ServedSet) -> UUID:
    return UUID(bytes=hashlib.blake2b(SERVED.dump_json(served), digest_size=16).digest())
