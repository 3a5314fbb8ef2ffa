"""Importing a book: reading it, setting it beside the reservations, and saving the difference."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from booking.actors import Channel
from booking.models import Reservation
from booking.spreadsheets import updating
from booking.spreadsheets.columns import BOOK
from booking.spreadsheets.entries import Entry, read_entry
from booking.spreadsheets.facts import Known, in_words
from booking.spreadsheets.matching import known_reservations
from booking.spreadsheets.names import Names
from booking.spreadsheets.reader.problems import Finding, Place, Unreadable
from booking.spreadsheets.reader.questions import Answers
from booking.spreadsheets.reader.sheets import read_sheets
from booking.spreadsheets.reading import read_rows
from booking.spreadsheets.reconciling import NEW, Plan, link_of, reconcile
from booking.spreadsheets.saving import Overtaken, save, save_links, wait_for_other_books
from booking.spreadsheets.titles import LEAVE
from booking.stock.purchases import keep_sets
from festivals.catalog import Catalog
from festivals.prices import ZERO
from festivals.refusals import Refusal

Progress = Callable[[float], None]

_MOST_TRIES = 3
_READING = 0.7  # of the progress; saving takes the rest


@dataclass
class Report:
    rows: dict[Place, dict[str, Any]] = field(default_factory=dict)
    outcomes: dict[Place, str] = field(default_factory=dict)  # see `Plan.outcomes`
    paid: Decimal = ZERO  # what it adds to the money received
    problems: list[Finding] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # reservations that the book no longer has
    digest: str = ""
    updated: int = 0  # saved one by one, and so perhaps before a problem arose

    @property
    def new(self) -> set[Place]:
        return {place for place, outcome in self.outcomes.items() if outcome == NEW}

    @property
    def counts(self) -> Counter[str]:
        return Counter(self.outcomes.values())


def import_book(
    catalog: Catalog,
    content: bytes,
    *,
    dry_run: bool = False,
    by: str = "",
    answers: Answers | None = None,
    encoding: str = "",
    changed: str = "",
    seen: str = "",
    progress: Progress = lambda share: None,
) -> Report:
    """With any problem in the report, no booking was added.

    `seen` is the digest of the report that staff agreed to, if they were shown one.
    """
    answers, report = answers or Answers(), Report()
    known, reading = known_reservations(catalog), 1 if dry_run else _READING
    try:
        names = Names(catalog, answers, _sold(known))
        entries = _read(names, content, encoding, report, lambda x: progress(x * reading))
    except Unreadable as fault:
        return Report(problems=[Finding.of(fault)])
    for _try in range(_MOST_TRIES):
        plan = reconcile(catalog, entries, known, answers, changed)
        _describe(catalog, plan, report)
        if dry_run or report.problems or seen not in ("", report.digest):
            break
        try:
            _save(catalog, plan, known, by, report, progress)
            return report
        except Overtaken, Refusal:
            known = known_reservations(catalog)
        except Unreadable as fault:
            return Report(problems=[Finding.of(fault)], updated=report.updated)
    if not (dry_run or report.problems):
        changing = _("Bookings have changed since the book was checked. Check it again.")
        report.problems.append(Finding(None, changing))
    return report


def _sold(known: list[Known]) -> set[str]:
    sets = {set_id for each in known for set_id, *_rest in each.record.tables if set_id}
    return sets | {extra.key for each in known for extra in each.record.extras}


def _read(
    names: Names, content: bytes, encoding: str, report: Report, progress: Progress
) -> list[Entry]:
    if not names.catalog.days:
        raise Unreadable(_("The festival has no days yet."))
    rows = read_rows(read_sheets(content, BOOK, names.answers, encoding=encoding), names)
    report.problems, report.unread = rows.problems, list(rows.unread)
    entries = []
    for n, row in enumerate(rows.bookings):
        progress(n / len(rows.bookings))
        try:
            entries.append(read_entry(names, row, n))
            report.rows[row.place] = entries[-1].as_json()
        except* Unreadable as faults:
            report.problems += [
                row.finding(x) for x in faults.exceptions if isinstance(x, Unreadable)
            ]
    return entries


def _describe(catalog: Catalog, plan: Plan, report: Report) -> None:
    report.outcomes, report.digest = plan.outcomes, plan.digest
    report.paid = sum((each.entry.money.paid for each in plan.newcomers), ZERO)
    report.paid += sum(each.earlier - each.known.earlier for each in plan.updates)
    report.absent = [
        f"{x.reservation} · {x.reservation.name} · {in_words(catalog, 'date', x.facts['date'])}"
        for x in plan.absent
    ]
    for place, outcome in plan.outcomes.items():
        if outcome == LEAVE and (row := report.rows.pop(place, None)):
            report.unread.append(f"{place}: “{row['name']}”.")
    sheets = {sheet: n for n, sheet in enumerate(dict.fromkeys(x.sheet for x in report.rows))}
    report.problems = sorted(
        report.problems + plan.problems,
        key=lambda x: (sheets.get(x.place.sheet, -1), x.place.row) if x.place else (-1, 0),
    )


def _save(
    catalog: Catalog, plan: Plan, known: list[Known], by: str, report: Report, progress: Progress
) -> None:
    """An update holds its sitting's lock, so each is saved alone. Saved once, it is the same."""
    for n, update in enumerate(plan.updates):
        progress(_READING + (1 - _READING) * n / len(plan.updates))
        with transaction.atomic():
            wait_for_other_books(catalog)
            updating.apply(update, by=by)
            save_links([link_of(update.line, update.known)])
        report.updated += 1
    # Guests who buy the same sets write these rows too, and would wait for the whole book.
    keep_sets(each.quote for each in plan.newcomers)
    with transaction.atomic():
        wait_for_other_books(catalog)
        imported = Reservation.objects.filter(festival=catalog.festival, channel=Channel.IMPORT)
        if imported.count() != sum(x.reservation.channel == Channel.IMPORT for x in known):
            raise Overtaken
        save_links(plan.links)
        save(catalog, plan.newcomers, by=by)
