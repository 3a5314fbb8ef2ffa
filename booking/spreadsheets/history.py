"""Importing a list of names and phones, or an earlier year's book, as families and their meals.

It books nothing, and tells nobody. A row that cannot be read is left out and listed, since the
file can be sent again: a meal that is known already is not added twice.
"""

import datetime as dt
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b

from django.db import transaction
from django.utils.timezone import now
from django.utils.translation import gettext as _

from booking.guests.families import families_for, family_ids
from booking.guests.meals import Seat, meals_of
from booking.models import Family, Status, Visit
from booking.ordering.inputs import Email, Input, Name, Notes, parse
from booking.ordering.orders import MOST_TABLES, Contact
from booking.ordering.tables import fewest_tables, spread
from booking.spreadsheets.columns import BOOK
from booking.spreadsheets.entries import RowCells, fault_in, party_of
from booking.spreadsheets.facts import in_words
from booking.spreadsheets.importing import Progress, Report
from booking.spreadsheets.names import Names, labels
from booking.spreadsheets.reader.headings import Cells, Vocabulary
from booking.spreadsheets.reader.phones import read_phones
from booking.spreadsheets.reader.problems import Finding, Place, Question, Unreadable
from booking.spreadsheets.reader.questions import Answers
from booking.spreadsheets.reader.sheets import read_sheets
from booking.spreadsheets.reading import Row, read_rows
from booking.spreadsheets.saving import wait_for_other_books
from festivals.calendar import FESTIVE_DAYS, day_names, year_of, years_on
from festivals.catalog import Catalog
from festivals.models import Day, DaySitting
from festivals.phones import phone_text
from festivals.refusals import Refusal

_NONE = "none of these"  # which no key can be
_USUAL_TABLE, _AT_A_TIME = 10, 500
_OF_A_ROW = ["sitting", "tables", "status", "name", "phone", "email", "dietary", "wheelchair"]


class _OfFamilies(Vocabulary):
    def is_heading(self, cells: Cells) -> bool:
        """A list may have no more than these two."""
        named = {self.column_of(cell[:60]) for cell in cells}
        return {"name", "phone"} <= named or super().is_heading(cells)


FAMILIES = _OfFamilies(
    BOOK.name,
    BOOK.columns,
    needed=["name", "phone"],
    fillers=BOOK.fillers,
    telling=BOOK.telling.pattern,
    telling_cells=BOOK.telling_cells.pattern,
    not_worth_saying=BOOK.not_worth_saying,
)


class _Words(Input):
    name: Name
    email: Email | None = None
    notes: Notes = ""


@dataclass(frozen=True)
class _Line:
    place: Place
    contact: Contact
    notes: str
    visit: Visit | None  # unsaved, and none in a plain list


def import_families(
    catalog: Catalog,
    content: bytes,
    *,
    year: int,
    dry_run: bool = False,
    answers: Answers | None = None,
    progress: Progress = lambda share: None,
) -> Report:
    """The book is read with the names that this festival has, and with that year's dates."""
    report, lines = Report(), []
    try:
        reader = _Reader(Names(_as_it_was(catalog, year), answers or Answers()))
        sheets = read_sheets(content, FAMILIES, reader.names.answers)
        rows = read_rows(sheets, reader.names, FAMILIES)
    except Unreadable as fault:
        return Report(problems=[Finding.of(fault)])
    found = list(rows.problems)
    for n, row in enumerate(rows.bookings):
        progress(n / len(rows.bookings))
        try:
            lines.append(reader.line(row))
        except* Unreadable as faults:
            found += [row.finding(x) for x in faults.exceptions if isinstance(x, Unreadable)]
    report.problems = [each for each in found if each.question or not lines]
    left_out = [f"{x.place}: {x.message}" for x in found if lines and not x.question]
    report.unread = [*left_out, *rows.unread]
    if not (lines or report.problems):
        report.problems.append(Finding(None, _("No row has a name and a phone.")))
    known = set(family_ids({line.contact.phone for line in lines}))
    for line in lines:
        report.outcomes[line.place] = "same" if line.contact.phone in known else "new"
        known.add(line.contact.phone)
        report.rows[line.place] = _shown(catalog, line)
    report.digest = blake2b(repr(report.rows).encode(), digest_size=16).hexdigest()
    if not (dry_run or report.problems):
        _save(catalog, lines)
    return report


def _as_it_was(catalog: Catalog, year: int) -> Catalog:
    """With more days around it, and every sitting on each, as that year may have had them."""
    if not catalog.days:
        raise Unreadable(_("The festival has no days yet."))
    festival, kind = catalog.festival, catalog.festival.kind
    years = year - year_of(kind, min(catalog.days))
    own = {years_on(kind, date, years): date for date in catalog.days}
    first, margin = min(own), FESTIVE_DAYS // 2
    days, sittings = {}, []
    for n in range(-margin, (max(own) - first).days + margin + 1):
        date = first + dt.timedelta(days=n)
        en, zh = day_names(kind, date)
        days[date] = Day(festival=festival, date=date, name=en, name_zh=zh)
        hours = catalog.sittings_on(own[date]) if date in own else {}
        sittings += [
            DaySitting(
                day=days[date], sitting=each, starts=hours[key].starts if key in hours else None
            )
            for key, each in catalog.sittings.items()
        ]
    return replace(catalog, days=days, day_sittings=dict(enumerate(sittings)))


class _Reader:
    def __init__(self, names: Names) -> None:
        self.names, self.catalog = names, names.catalog
        names.scope = f"history {self.catalog.festival.pk} {min(self.catalog.days)}"
        self.key = cache(self._key)

    def line(self, row: Row) -> _Line:
        read, country = RowCells(row), self.catalog.restaurant.country
        cells = read.cells
        if "phone" not in cells:
            raise fault_in("phone", _("It has no phone, by which a family is known."))
        phones = read.read("phone", lambda cell: read_phones(cell, country, self.names.answers))
        date = read.read("date", self.names.date)
        visit = self._visit(read, date) if date else None
        read.require_sound()
        assert phones
        name = " ".join(filter(None, (cells.get("name"), cells.get("surname")))) or None
        notes = f"{cells.get('notes', '')}\n{phones[1]}"
        try:
            words = parse(_Words, {"name": name, "email": cells.get("email"), "notes": notes})
        except Refusal as refusal:
            raise fault_in(refusal.field, refusal.message.for_staff()) from None
        contact = Contact(words.name, phones[0], words.email or "")
        if visit:
            visit.name, visit.phone, visit.email = contact.name, contact.phone, contact.email
            visit.notes = words.notes
        return _Line(row.place, contact, words.notes, visit)

    def _visit(self, read: RowCells, date: dt.date) -> Visit:
        if date > now().date():
            raise fault_in("date", _("It is still to come. Import it as a booking."))
        catalog = self.catalog
        sitting, seating, set_id = (
            read.read(column, lambda cell, column=column: self.key(column, cell, date))  # type: ignore[misc]
            for column in ("sitting", "seating", "set")
        )
        only_sitting = next(iter(catalog.sittings)) if len(catalog.sittings) == 1 else ""
        seating = seating or next(iter(catalog.seatings), "")
        status = read.read("status", lambda cell: self.names.key("status", cell))
        return Visit(
            outlet_id=catalog.festival.outlet_id,
            kind=catalog.festival.kind,
            date=date,
            sitting=sitting or only_sitting,
            tables=self._tables(read, set_id, seating),
            status=status or Status.CONFIRMED,
            dietary=read.each("dietary", lambda text: self.names.key("dietary", text)),
            wheelchair=read.yes_or_no("wheelchair"),
        )

    def _tables(self, read: RowCells, set_id: str | None, seating: str) -> list[Seat]:
        guests, count = party_of(self.catalog, read, set_id, usual_size=_USUAL_TABLE)
        if not guests:
            return []
        room, served = self.catalog.seatings.get(seating), self.catalog.served(set_id or "")
        fewest = fewest_tables(guests, served, room) if room else -(-guests // _USUAL_TABLE)
        if (count := min(count or fewest, guests)) > MOST_TABLES:
            raise fault_in("guests", _("That is too many for one party."))
        return [Seat(set_id, each, seating) for each in spread(guests, count)]

    def _key(self, column: str, cell: str, date: dt.date) -> str:
        """Or the book's own words, for what the festival no longer has. Sets change most years."""
        options = labels(self.catalog, column) | {_NONE: _("None of these")}
        text = _("Which of this year's is “%(value)s”?") % {"value": cell[:60]}
        usual = _NONE if column == "set" else ""
        question = Question(column, cell, text, options, usual, self.names.scope)
        answers = self.names.answers
        meant = answers.said(question) or self.names.matched(column, cell, date)
        meant = meant or answers.ask(question)
        return " ".join(cell.replace("\0", "").split())[:60] if meant == _NONE else meant


def _shown(catalog: Catalog, line: _Line) -> dict[str, str]:
    shown = {
        "name": line.contact.name,
        "phone": phone_text(line.contact.phone),
        "notes": line.notes,
    }
    if (visit := line.visit) and visit.date:
        tables = Counter(_table_in_words(catalog, each) for each in visit.tables)
        shown["when"] = in_words(catalog, "date", f"{visit.date} {visit.sitting}")
        shown["tables"] = "; ".join(f"{n} × {words}" for words, n in tables.items())
        shown["guests"] = str(sum(each.guests for each in visit.tables) or "")
    return shown


def _table_in_words(catalog: Catalog, table: Seat) -> str:
    said = in_words(catalog, "seating", table.seating), in_words(catalog, "set", table.set_id or "")
    return ", ".join(filter(None, said))


def _save(catalog: Catalog, lines: list[_Line]) -> None:
    """A few at a time, since a guest who pays with one of these phones waits for its batch."""
    by_phone = defaultdict(list)
    for line in lines:
        by_phone[line.contact.phone].append(line)
    phones = sorted(by_phone)
    for start in range(0, len(phones), _AT_A_TIME):
        with transaction.atomic():
            wait_for_other_books(catalog)
            _save_some([x for phone in phones[start : start + _AT_A_TIME] for x in by_phone[phone]])


def _save_some(lines: list[_Line]) -> None:
    ids = families_for(line.contact for line in lines)
    listed = {ids[line.contact.phone]: line.notes for line in lines if not line.visit}
    Family.objects.filter(pk__in=listed).update(listed_on=now().date())
    untouched = Family.objects.filter(pk__in=listed, revision=0, note="").values_list(
        "pk", flat=True
    )
    noted = [Family(pk=pk, note=listed[pk]) for pk in untouched if listed[pk]]
    Family.objects.bulk_update(noted, ["note"])

    # A row takes the place of one from an earlier import, but never that of a booking.
    had = defaultdict(list)
    for meal in meals_of(Visit.objects.filter(family__in=ids.values())):
        if meal.tables or not meal.reservation_id:
            had[meal.family_id, meal.date].append(meal)
    new, again = [], []
    for line in lines:
        if (visit := line.visit) and visit.date:
            visit.family_id = ids[line.contact.phone]
            same = had[visit.family_id, visit.date]
            if not same:
                new.append(visit)
            elif not (meal := same.pop(0)).reservation_id:
                visit.pk = meal.visit_id
                again.append(visit)
    Visit.objects.bulk_create(
        new + again,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*_OF_A_ROW, "notes"],
    )
