"""Importing a book: all of it or none, within stock, and with no mail to anyone."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db import connection, transaction
from django.utils.translation import gettext as _

from booking.actors import Actor, Channel
from booking.models import Claim, Reservation, Status
from booking.ordering.orders import Contact, Order
from booking.ordering.quotes import Quote
from booking.spreadsheets.columns import bare
from booking.spreadsheets.entries import ENDED, Entry, read_entry, summary
from booking.spreadsheets.models import ImportedRow
from booking.spreadsheets.names import Meanings, Names
from booking.spreadsheets.problems import Finding, Place, Unreadable
from booking.spreadsheets.reading import read_rows
from booking.spreadsheets.records import Record, records
from booking.spreadsheets.saving import Newcomer, save
from booking.spreadsheets.sheets import read_sheets
from booking.stock.availability import add_ons_left, levels
from booking.stock.claims import claims_for
from booking.stock.limits import fingerprint
from booking.stock.locking import lock_stock
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal

Progress = Callable[[float], None]

_RULES = (Code.SITTING_CLOSED, Code.SEATING_NOT_ALLOWED, Code.MENU_NOT_OFFERED)


@dataclass
class Report:
    rows: dict[Place, dict[str, Any]] = field(default_factory=dict)
    new: set[Place] = field(default_factory=set)  # the others match a reservation
    problems: list[Finding] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def import_book(
    catalog: Catalog,
    content: bytes,
    *,
    dry_run: bool = False,
    by: str = "",
    meanings: Meanings | None = None,
    progress: Progress = lambda share: None,
) -> Report:
    """With any problem in the report, nothing was imported."""
    report = Report()
    try:
        entries = _read(catalog, content, meanings or {}, report, progress)
    except Unreadable as fault:
        return Report(problems=[Finding(None, str(fault))])
    sheets = list(dict.fromkeys(place.sheet for place in report.rows))
    quotes = [entry.priced for entry in entries if isinstance(entry.priced, Quote)]
    with transaction.atomic():
        with connection.cursor() as cursor:  # a long book is seated between two statements
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = '10min'")
        if not (dry_run or report.problems):
            slots = {slot for each in quotes for slot in each.slot_ids}
            add_ons = {add_on for each in quotes for add_on in each.add_on_ids}
            locked = lock_stock(catalog.festival.pk, slots=slots, add_ons=add_ons)
            if locked.restaurant.version != catalog.restaurant.version:
                edited = _("The festival was edited while the book was read. Import it again.")
                return Report(problems=[Finding(None, edited)])
        newcomers = list(_seated(catalog, _unmatched(catalog, entries, report), report))
        report.new = {each.entry.place for each in newcomers}
        if not (dry_run or report.problems):
            save(catalog, newcomers, by=by)
    report.problems.sort(key=lambda each: _position(each.place, sheets))
    return report


def _position(place: Place | None, sheets: list[str]) -> tuple[int, int]:
    return (sheets.index(place.sheet), place.row) if place and place.sheet in sheets else (-1, 0)


def _read(
    catalog: Catalog, content: bytes, meanings: Meanings, report: Report, progress: Progress
) -> list[Entry]:
    """The rows that do not give the reference of a reservation."""
    if not catalog.days:
        raise Unreadable(_("The festival has no days yet."))
    names = Names(catalog, meanings)
    rows = read_rows(read_sheets(content), names)
    report.problems, report.unread = rows.problems, list(rows.unread)
    referenced = any("reference" in row for _place, row in rows.bookings)
    known = {bare(r.reservation.reference): r for r in (records(catalog) if referenced else ())}
    entries = []
    for n, (place, row) in enumerate(rows.bookings):
        progress(n / len(rows.bookings))
        report.rows[place] = {}
        if record := known.get(bare(row.get("reference", ""))):
            report.rows[place] = _summary(catalog, record)
            continue
        try:
            entries.append(read_entry(names, place, row))
            report.rows[place] = entries[-1].as_json()
        except* Unreadable as faults:
            for fault in faults.exceptions:
                report.problems.append(Finding(place, str(fault), getattr(fault, "leftover", None)))
    return entries


def _summary(catalog: Catalog, record: Record) -> dict[str, Any]:
    cells, reservation = record.cells(catalog), record.reservation
    order = Order.model_construct(
        date=cells["date"],
        sitting=cells["sitting"],
        seating_type=cells["seating"],
        set_id=cells["set"],
        party_size=reservation.party_size,
        notes=reservation.notes,
    )
    contact = Contact(reservation.name, reservation.phone)
    return summary(order, contact, record.money.paid, reservation.current_status)


def _identity(phone: str, name: str, day_sitting: int, *, ended: bool = False) -> str:
    return f"{phone or bare(name)} {day_sitting} {ended}"


def _unmatched(
    catalog: Catalog, entries: list[Entry], report: Report
) -> Iterator[tuple[Entry, str]]:
    """The rows that match no reservation, each with the key by which it will be known again."""
    theirs = Reservation.objects.filter(festival=catalog.festival)
    alive = theirs.standing() | theirs.filter(status=Status.NO_SHOW)
    here = {_identity(*row) for row in alive.values_list("phone", "name", "day_sitting")}
    ended = theirs.exclude(pk__in=alive).values_list("phone", "name", "day_sitting")
    here |= {_identity(*row, ended=True) for row in ended}
    imported = set(ImportedRow.objects.filter(reservation__in=theirs).values_list("key", flat=True))
    seen: dict[tuple[str, str], Place] = {}
    for entry in entries:
        when = catalog.sittings_on(entry.order.date).get(entry.order.sitting)
        contact, has_ended = entry.contact, entry.status in ENDED
        identity = _identity(contact.phone, contact.name, when.pk if when else 0, ended=has_ended)
        first = seen.setdefault((identity, bare(entry.reference)), entry.place)
        if first != entry.place and not has_ended:
            message = _(
                "Row %(row)s has the same guest, date and sitting. Make them one row, or give "
                "each its own reference."
            )
            report.problems.append(Finding(entry.place, message % {"row": first.row}))
        elif identity not in here and (key := fingerprint(identity)) not in imported:
            yield entry, key


def _seated(
    catalog: Catalog, entries: Iterator[tuple[Entry, str]], report: Report
) -> Iterator[Newcomer]:
    """Each takes its tables from what the rows above it have left."""
    counted = levels(catalog)
    add_ons = Counter(add_ons_left(each.pk for each in catalog.add_ons.values()))
    for entry, key in entries:
        priced, claims = entry.priced, list[Claim]()
        try:
            if isinstance(priced, Refusal):
                raise priced
            if entry.status not in (*ENDED, Status.NO_SHOW):
                actor = Actor(Channel.IMPORT)
                claims = claims_for(catalog, priced, actor=actor, counted=counted, add_ons=add_ons)
        except Refusal as refusal:
            message = refusal.message.for_staff()
            if refusal.code in _RULES:
                message += " " + _("To allow it, say why in a column headed Override reason.")
            report.problems.append(Finding(entry.place, message))
            continue
        for claim in claims:
            if claim.slot_id:
                level, n = counted[claim.slot_id], claim.quantity
                counted[claim.slot_id] = level._replace(used=level.used + n, desk=level.desk + n)
            elif claim.add_on_id and claim.add_on_id in add_ons:
                add_ons[claim.add_on_id] -= claim.quantity
        yield Newcomer(entry, key, priced, claims)
