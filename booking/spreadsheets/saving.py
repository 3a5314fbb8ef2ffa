"""Writing a book's new reservations, in a few queries for any number. The caller holds the lock."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from booking.actions.place import drafted, transfer_hold_end
from booking.actors import Actor, Channel
from booking.guests.references import unused_references
from booking.models import Claim, Event, LedgerEntry, Method, Reservation, Status
from booking.ordering.quotes import Quote
from booking.payments.refunds import owe_from
from booking.spreadsheets.entries import ENDED, Entry
from booking.spreadsheets.models import ImportedRow
from booking.stock.claims import save_claims
from booking.stock.purchases import add_rows
from festivals.catalog import Catalog

_AT_A_TIME = 1000
_REFERENCE = re.compile(r"[A-Z]{1,4}-[A-Z0-9]{1,8}-[A-Z0-9]{5}")
_NOTE = "From the book 订位簿"


@dataclass(frozen=True)
class Newcomer:
    entry: Entry
    key: str
    quote: Quote
    claims: list[Claim]


def save(catalog: Catalog, newcomers: Sequence[Newcomer], *, by: str) -> None:
    for start in range(0, len(newcomers), _AT_A_TIME):
        batch = newcomers[start : start + _AT_A_TIME]
        made = list(zip(batch, _reservations(catalog, batch), strict=True))
        add_rows([(reservation, new.quote) for new, reservation in made])
        save_claims([(reservation, new.claims) for new, reservation in made])
        ImportedRow.objects.bulk_create(ImportedRow(key=n.key, reservation=r) for n, r in made)
        Event.objects.bulk_create(
            Event.of(
                reservation,
                "booked",
                by=Actor(Channel.IMPORT, name=by, override=new.entry.override),
                note=_NOTE,
            )
            for new, reservation in made
        )
        _enter_money([(new.entry, r) for new, r in made if new.entry.money.paid], by)


def _reservations(catalog: Catalog, batch: Sequence[Newcomer]) -> list[Reservation]:
    """A reference in Reunion's own form is kept, so that the guest's still works."""
    given = [new.entry.reference.upper() for new in batch]
    wanted = set(filter(_REFERENCE.fullmatch, given))
    taken = Reservation.objects.filter(reference__in=wanted).values_list("reference", flat=True)
    wanted -= set(taken)
    spare = set(unused_references(catalog, len(batch) + len(wanted))) - wanted
    drafts = [_draft(catalog, new) for new in batch]
    for draft, reference in zip(drafts, given, strict=True):
        draft.reference = reference if reference in wanted else spare.pop()
        wanted.discard(reference)
    return Reservation.objects.bulk_create(drafts)


def _draft(catalog: Catalog, new: Newcomer) -> Reservation:
    entry, quote = new.entry, new.quote
    draft = drafted(catalog, quote, entry.contact, Actor(Channel.IMPORT))
    draft.forfeited = entry.money.forfeited + (entry.money.credit if entry.status in ENDED else 0)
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
    entered = {"method": Method.EARLIER, "by": by, "note": _NOTE}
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
