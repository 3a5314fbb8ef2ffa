"""Writing a book's new reservations: all or none, in a few queries for any number.

They are written with no lock, since nobody sees them before the commit. Only then is the stock
locked and counted, so guests wait for one count and not for the book.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import connection
from django.utils.translation import gettext as _

from booking.actions.place import drafted, transfer_hold_end
from booking.actors import Actor, Channel
from booking.guests.families import gather_families
from booking.guests.references import unused_references
from booking.models import Claim, Event, LedgerEntry, Method, Reservation, Status
from booking.ordering.quotes import Quote
from booking.payments.refunds import owe_from
from booking.spreadsheets.entries import ENDED, Entry
from booking.spreadsheets.models import ImportedRow
from booking.spreadsheets.reader.problems import Unreadable
from booking.stock.availability import add_ons_left, levels
from booking.stock.claims import save_claims
from booking.stock.daily import DailyUse
from booking.stock.limits import fingerprint, take_turns
from booking.stock.locking import lock_stock
from booking.stock.purchases import add_rows
from festivals.catalog import Catalog
from tenants.jobs.queue import enqueue

_AT_A_TIME = 1000
_REFERENCE = re.compile(r"[A-Z]{1,4}-[A-Z0-9]{1,8}-[A-Z0-9]{5}")
NOTE = "From the book 订位簿"


@dataclass(frozen=True)
class Newcomer:
    entry: Entry
    link: ImportedRow
    quote: Quote
    claims: list[Claim] = field(default_factory=list)


class Overtaken(Exception):
    """What a book was set beside has changed, so it must be set beside it again."""


def wait_for_other_books(catalog: Catalog) -> None:
    """Call it first in a transaction. Festivals with one code draw on the same references."""
    key = fingerprint(f"books {catalog.festival.code}")
    take_turns(key, key)


def save_links(links: Sequence[ImportedRow]) -> None:
    fields = ["key", "said", "kept"]
    ImportedRow.objects.bulk_create(
        links,
        _AT_A_TIME,
        update_conflicts=True,
        update_fields=fields,
        unique_fields=["reservation"],
    )


def save(catalog: Catalog, newcomers: Sequence[Newcomer], *, by: str) -> None:
    """The last thing in a transaction."""
    for start in range(0, len(newcomers), _AT_A_TIME):
        batch = newcomers[start : start + _AT_A_TIME]
        made = list(zip(batch, _reservations(catalog, batch), strict=True))
        add_rows([(reservation, new.quote) for new, reservation in made])
        save_claims([(reservation, new.claims) for new, reservation in made])
        for new, reservation in made:
            new.link.reservation = reservation
        save_links([new.link for new in batch])
        Event.objects.bulk_create(
            Event.of(
                reservation,
                "booked",
                by=Actor(Channel.IMPORT, name=by, override=new.entry.override),
                note=NOTE,
            )
            for new, reservation in made
        )
        _enter_money([(new.entry, r) for new, r in made if new.entry.money.paid], by)
    if newcomers:
        # Not here, where a guest who pays with one of these phones would wait for the whole book.
        enqueue(gather_families)
    connection.check_constraints()  # or the commit would check every row's keys, under the lock
    _require_room(catalog, [claim for new in newcomers for claim in new.claims])


def _require_room(catalog: Catalog, claims: list[Claim]) -> None:
    slots = {each.slot_id for each in claims if each.slot_id}
    add_ons = {each.add_on_id for each in claims if each.add_on_id}
    locked = lock_stock(catalog.festival.pk, slots=slots, add_ons=add_ons)
    if locked.restaurant.version != catalog.restaurant.version:
        raise Unreadable(_("The festival was edited while the book was read. Import it again."))
    counted = levels(catalog, slots).values() if slots else ()
    daily = DailyUse(catalog, {each.date for each in claims if each.date})
    if (
        any(x.used > x.tables for x in counted)
        or any(map(daily.is_over, claims))
        or min(add_ons_left(add_ons).values(), default=0) < 0
    ):
        raise Overtaken


def _reservations(catalog: Catalog, batch: Sequence[Newcomer]) -> list[Reservation]:
    """A reference in Reunion's own form is kept, so that the guest's still works."""
    given = [new.entry.reference.upper() for new in batch]
    wanted = set(filter(_REFERENCE.fullmatch, given))
    taken = Reservation.objects.filter(reference__in=wanted).values_list("reference", flat=True)
    wanted -= set(taken)
    spare = set(unused_references(catalog, len(batch) + len(wanted), for_book=True)) - wanted
    drafts = [_draft(catalog, new) for new in batch]
    for draft, reference in zip(drafts, given, strict=True):
        draft.reference = reference if reference in wanted else spare.pop()
        wanted.discard(reference)
    return Reservation.objects.bulk_create(drafts)


def _draft(catalog: Catalog, new: Newcomer) -> Reservation:
    entry, quote = new.entry, new.quote
    draft = drafted(catalog, quote, entry.contact, Actor(Channel.IMPORT))
    draft.forfeited = entry.money.forfeited
    if entry.status == Status.HELD and (quote.menu_chosen or entry.money.credit < quote.deposit):
        draft.hold_until = transfer_hold_end(catalog, quote, since=draft.created_at)
    # Without its menu, a reservation stays held, and never lapses.
    elif quote.menu_chosen or entry.status != Status.CONFIRMED:
        draft.status = entry.status
    if draft.status not in (Status.HELD, *ENDED):
        draft.confirmed_at = draft.created_at
    return draft


def _enter_money(paid: Sequence[tuple[Entry, Reservation]], by: str) -> None:
    """A book does not say how it was paid, so any refund is for staff to make."""
    entered = {"method": Method.EARLIER, "by": by}
    payments = LedgerEntry.objects.bulk_create(
        LedgerEntry(reservation=r, kind=LedgerEntry.Kind.PAYMENT, amount=e.money.paid, **entered)
        for e, r in paid
    )
    moved = [(entry.money, payment) for (entry, _r), payment in zip(paid, payments, strict=True)]
    LedgerEntry.objects.bulk_create(
        LedgerEntry(
            reservation=payment.reservation,
            kind=LedgerEntry.Kind.REFUND,
            amount=money.refunded,
            payment=payment,
            **entered,
        )
        for money, payment in moved
        if money.refunded
    )
    for money, payment in moved:
        if money.owed:
            owe_from(payment, money.owed)
