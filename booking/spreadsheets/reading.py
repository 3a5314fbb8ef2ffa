"""Going down a book's sheets, and telling bookings from titles, headings and totals."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from django.utils.translation import gettext as _

from booking.ordering.tables import spread
from booking.spreadsheets.columns import BOOK, CALLED_OFF
from booking.spreadsheets.names import Names
from booking.spreadsheets.reader.cells import bare, folded, is_nothing, read_amount, read_count
from booking.spreadsheets.reader.headings import Cells, Layout, Vocabulary, shaped_like_headings
from booking.spreadsheets.reader.problems import Finding, Place, Question, Unreadable
from booking.spreadsheets.reader.sheets import Sheet
from booking.spreadsheets.titles import LEAVE, Titles

_TOTAL = re.compile(r"(?:grand |sub ?-?)?totals?\b|sum\W*$|jumlah|[合总總小共][计計]|总[数共]")
_DITTO = {'"', "''", "〃", "”", "同上", "ditto", "same"}
_TIME_OF_DAY = re.compile(r"[ t](?!0?0:00)(\d\d?[:.]\d\d(?::00)? ?(?:[ap]m)?)$")
_ONLY_BOOKINGS_HAVE = {"phone", "guests", "set", "paid", "email", "tables", "items"}
_OF_A_LIST = {"name", "surname", "phone", "email", "notes"}
_COUNTS = ("guests", "more_guests", "children", "tables", "infants", "baby_chairs")
SUMS = ("paid", "refunded", "disputed", "owed", "forfeited", "total")


@dataclass(frozen=True)
class Row:
    place: Place
    layout: Layout
    cells: dict[str, str]  # those that are not empty, by column

    def finding(self, fault: Unreadable) -> Finding:
        column = fault.column and (
            self.layout.heading(fault.column) or BOOK.columns[fault.column].title.for_staff()
        )
        return Finding.of(fault, self.place, self.cells.get("name", ""), column)

    def question(
        self, kind: str, text: str, options: dict[str, str], usual: str = "", **details: object
    ) -> Question:
        about = f"{self.place} · {self.cells.get('name', '')[:60]}"
        return Question(kind, self.place.words, text, options, usual, "", details | {"row": about})


@dataclass
class Rows:
    bookings: list[Row] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)
    unread: dict[str, None] = field(default_factory=dict)  # sentences for staff, each once

    def leave(self, place: Place, text: str) -> None:
        self.unread[f"{place}: “{text[:60]}”."] = None


def read_rows(sheets: list[Sheet], names: Names, vocabulary: Vocabulary = BOOK) -> Rows:
    rows, starts = Rows(), [_headings_at(sheet, vocabulary.is_heading) for sheet in sheets]
    if not any(starts):
        shaped = (shaped_like_headings([cells for _n, cells in each.rows]) for each in sheets)
        if (first := next(filter(None, shaped), None)) is None:
            raise Unreadable(
                _("No row of headings was found. One row must name the columns: Date, Name, Pax…")
            )
        starts = [_headings_at(sheet, lambda cells: cells == first) for sheet in sheets]
    for sheet, at in zip(sheets, starts, strict=True):
        if at:
            _SheetReader(sheet, names, rows, vocabulary, named=len(sheets) > 1).read(at)
        else:
            rows.unread[_("The sheet “%(name)s” has no headings.") % {"name": sheet.name}] = None
        if sheet.struck is None:
            rows.unread[_("Strike-through in an .xls file. To have it seen, save as .xlsx.")] = None
    return rows


def _headings_at(sheet: Sheet, is_heading: Callable[[Cells], bool]) -> list[int]:
    return [n for n, (_number, cells) in enumerate(sheet.rows) if is_heading(cells)]


class _SheetReader:
    def __init__(
        self, sheet: Sheet, names: Names, rows: Rows, vocabulary: Vocabulary, *, named: bool
    ) -> None:
        self.vocabulary = vocabulary
        self.sheet, self.names, self.rows, self.titles = sheet, names, rows, Titles(names)
        self.name = sheet.name if named else ""
        self.above: dict[str, str] = {}  # the last booking
        self.found: dict[int, Row] = {}

    def read(self, headings_at: list[int]) -> None:
        rows = self.sheet.rows
        top = Place(self.name, rows[0][0])
        try:
            if self.sheet.hidden and not self._wanted_though_hidden():
                return
        except Unreadable as fault:
            self.rows.problems.append(Finding.of(fault, top))
            return
        self.titles.add(top, self.sheet.name, among_rows=False)
        for number, cells in rows[: headings_at[0]]:
            text = " ".join(filter(None, cells))
            self.titles.add(Place(self.name, number), text, among_rows=False)
        for start, end in pairwise([*headings_at, len(rows)]):
            self._read_block(*rows[start], rows[start + 1 : end])
        for title in self.titles.waiting:
            if title.among_rows:
                self.rows.leave(title.place, title.text)
        self._share_merged_cells()
        self.rows.bookings += filter(self._wanted_though_struck, self.found.values())

    def _wanted_though_hidden(self) -> bool:
        name = self.sheet.name
        text = _("The sheet “%(name)s” is hidden. Are its bookings wanted?") % {"name": name}
        options = {"read": _("Read them"), LEAVE: _("Leave them out")}
        if self.names.answers.ask(Question("hidden", name, text, options)) == LEAVE:
            self.rows.unread[_("The hidden sheet “%(name)s”.") % {"name": name}] = None
            return False
        return True

    def _read_block(self, number: int, headings: Cells, below: list[tuple[int, list[str]]]) -> None:
        layout = None
        try:
            full = [cells for _n, cells in below if sum(map(bool, cells)) > 1]
            layout = self.vocabulary.layout(headings, full, self.names.answers)
        except* Unreadable as faults:
            for fault in faults.exceptions:
                assert isinstance(fault, Unreadable)
                self.rows.problems.append(Finding.of(fault, Place(self.name, number)))
        if layout is None:
            return
        for heading in layout.unread:
            self.rows.unread[_("The column “%(name)s”.") % {"name": heading[:60]}] = None
        labelled = _notes_that_need_their_heading(layout, headings)
        for at, cells in below:
            named = [
                f"{layout.headings[n]}: {cell}" if n in labelled and not is_nothing(cell) else cell
                for n, cell in enumerate(cells)
            ]
            for n in layout.positions.get("items", ()):
                if n < len(cells) and BOOK.column_of(headings[n]) != "items":
                    named[n] = _under_its_name(headings[n], cells[n])
            self._read_row(Row(Place(self.name, at), layout, layout.values(named)), cells)

    def _read_row(self, row: Row, cells: list[str]) -> None:
        filled, values = [cell for cell in cells if cell], row.cells
        text = " ".join(filled)
        # A remark across the page is typed in the first column, whichever that is.
        alone = len(filled) == 1 and not ("name" in values and row.layout.positions["name"][0])
        alone &= not row.layout.positions.keys() <= _OF_A_LIST  # which has no use for titles
        booked = any(not is_nothing(values[c]) for c in _ONLY_BOOKINGS_HAVE & values.keys())
        if _is_total(filled, values):
            if "name" in values and not _only_says_total(values["name"]):
                self.rows.leave(row.place, text)
        elif any(cells[len(row.layout.headings) :]) and not alone:
            fault = Unreadable(_("It has more cells than there are headings. Is a comma unquoted?"))
            self.rows.problems.append(row.finding(fault))
        elif not alone and ("name" in values or booked):
            self._read_booking(row)
        elif not all(
            cell.isdigit() or is_nothing(cell) for cell in filled
        ):  # an empty row's number
            remark = values.keys() == {"notes"} and not cells[0]
            if remark or not self.titles.add(row.place, text, among_rows=True):
                self.rows.leave(row.place, text)

    def _read_booking(self, row: Row) -> None:
        cells = {c: self.above.get(c, "") if x in _DITTO else x for c, x in row.cells.items()}
        if "sitting" not in cells and (time := _TIME_OF_DAY.search(folded(cells.get("date", "")))):
            cells["sitting"] = time[1]
        self.rows.problems += self.titles.settle(row.layout, cells)
        self.above = cells = self.titles.complete(row.layout, cells)
        if LEAVE in cells:
            self.rows.leave(row.place, cells.get("name", ""))
        elif not self.titles.in_doubt:
            self.found[row.place.row] = Row(row.place, row.layout, cells)

    def _wanted_though_struck(self, row: Row) -> bool:
        struck = row.place.row in (self.sheet.struck or ())
        if not struck or re.search(CALLED_OFF, folded(row.cells.get("status", ""))):
            return True
        options = {
            "cancelled": _("It is cancelled"),
            "read": _("It stands: read it as it is"),
            LEAVE: _("Leave it out"),
        }
        text = _("Some or all of it is struck through. What does that mean?")
        try:
            answer = self.names.answers.ask(row.question("struck", text, options))
        except Unreadable as fault:
            self.rows.problems.append(row.finding(fault))
            return False
        if answer == LEAVE:
            self.rows.leave(row.place, row.cells.get("name", ""))
        elif answer == "cancelled":
            row.cells["status"] = answer
        return answer != LEAVE

    def _share_merged_cells(self) -> None:
        for top, bottom, position in self.sheet.merged:
            rows = [self.found[n] for n in range(top, bottom + 1) if n in self.found]
            for column in (*SUMS, *_COUNTS) if len(rows) > 1 else ():
                if position in rows[0].layout.positions.get(column, ()):
                    try:
                        self._share(rows, column)
                    except Unreadable as fault:
                        fault.column = column
                        self.rows.problems.append(rows[0].finding(fault))
                        for each in rows:
                            del self.found[each.place.row]
                    break

    def _share(self, rows: list[Row], column: str) -> None:
        if is_nothing(cell := rows[0].cells.get(column, "")):
            return
        text = _("“%(value)s” is merged across %(n)s bookings. How is it shared?")
        options = {
            "evenly": _("Evenly between them"),
            "first": _("It is all the first one's"),
            "each": _("Each has that much"),
        }
        question = rows[0].question(
            f"merged {column}", text % {"value": cell[:60], "n": len(rows)}, options
        )
        answer = self.names.answers.ask(question)
        if answer == "first":
            shares = [cell] + [""] * (len(rows) - 1)
        elif answer == "each":
            return
        elif column in SUMS:
            whole = int(100 * read_amount(cell, self.names.catalog.currency))
            shares = [f"{n // 100}.{n % 100:02}" for n in spread(whole, len(rows))]
        else:
            unit = re.sub(r"[\d.,]", "", cell)
            shares = [f"{n}{unit}" for n in spread(read_count(cell), len(rows))]
        for row, share in zip(rows, shares, strict=True):
            row.cells[column] = share


def _notes_that_need_their_heading(layout: Layout, headings: Cells) -> set[int]:
    """“Prawn” under Allergies, or “2” under Vegetarian, says nothing alone."""
    return {
        n
        for n in layout.positions.get("notes", ())
        if BOOK.column_of(headings[n]) != "notes" or "allerg" in folded(headings[n])
    }


def _under_its_name(heading: str, cell: str) -> str:
    """A book may give each takeaway item a column of counts."""
    if is_nothing(cell):
        return ""
    return f"{heading} × {int(cell)}" if cell.isdecimal() and len(cell) < 7 else cell


def _is_total(filled: list[str], row: dict[str, str]) -> bool:
    """A company may be called Total Logistics, but it has a sitting or a phone."""
    if "name" in row and not _TOTAL.match(folded(row["name"])):
        return False
    labels = [cell for cell in filled if _TOTAL.match(folded(cell))]
    # Phones and sets' prices get added up with the rest.
    summed = any(_only_says_total(cell) and cell != row.get("notes") for cell in labels)
    columns = ("sitting",) if summed else ("phone", "sitting", "set")
    return bool(labels) and all(row[column] in labels for column in columns if column in row)


def _only_says_total(cell: str) -> bool:
    return not bare(_TOTAL.sub("", folded(cell), count=1))
