"""Going down a book's sheets, and telling bookings from titles, headings and totals."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from booking.spreadsheets.cells import is_nothing, plain
from booking.spreadsheets.columns import Layout, bare, is_heading, layout_of
from booking.spreadsheets.names import Names
from booking.spreadsheets.problems import Finding, Place, Unreadable
from booking.spreadsheets.sheets import Sheet

_TOTAL = re.compile(r"(?:grand |sub ?-?)?totals?\b|sum\W*$|jumlah|[合总總小共][计計]|总[数共]")
_STAMP = re.compile(
    r"\b(?:print(?:ed)?|updated?|exported|generated|revised|created|as (?:at|of))\b"
    "|更新|打印|列印|导出|截至"
)
_DITTO = {'"', "''", "〃", "”", "同上", "ditto", "same"}
_TIME_OF_DAY = re.compile(r"[ t](?!0?0:00)(\d\d?[:.]\d\d(?::00)? ?(?:[ap]m)?)$")
_ONLY_BOOKINGS_HAVE = {"phone", "guests", "set", "paid", "email", "tables"}


@dataclass
class Rows:
    bookings: list[tuple[Place, dict[str, str]]] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)
    unread: dict[str, None] = field(default_factory=dict)  # sentences for staff, each once


def read_rows(sheets: list[Sheet], names: Names) -> Rows:
    rows, headed = Rows(), False
    for sheet in sheets:
        if any(is_heading(cells) for _number, cells in sheet.rows):
            headed = True
            _SheetReader(sheet, names, rows, named=len(sheets) > 1).read()
        elif len(sheets) > 1:
            rows.unread[_("The sheet “%(name)s” has no headings.") % {"name": sheet.name}] = None
    if not headed:
        raise Unreadable(
            _("No row of headings was found. One row must name the columns: Date, Name, Pax…")
        )
    return rows


class _SheetReader:
    def __init__(self, sheet: Sheet, names: Names, rows: Rows, *, named: bool) -> None:
        self.sheet, self.names, self.rows = sheet, names, rows
        self.name = sheet.name if named else ""
        self.layout: Layout | None = None
        self.above: dict[str, str] = {}  # the last booking
        self.section: dict[str, str] = {}  # the day or sitting that a sheet or a title names

    def read(self) -> None:
        self._take_as_title(self.sheet.name)
        for number, cells in self.sheet.rows:
            place = Place(self.name, number)
            try:
                self._read_row(place, cells)
            except Unreadable as fault:
                self.rows.problems.append(Finding(place, str(fault)))
                if self.layout is None:
                    return

    def _read_row(self, place: Place, cells: list[str]) -> None:
        filled = [cell for cell in cells if cell]
        if is_heading(cells):
            self.layout = None
            self.layout = layout_of(cells)
            for heading in self.layout.unread:
                self.rows.unread[_("The column “%(name)s”.") % {"name": heading[:60]}] = None
        elif self.layout is None:
            self._take_as_title(" ".join(filled))
        elif not _is_total(filled, row := self.layout.values(cells)):
            self._read_under_headings(place, row, filled, spills=any(cells[self.layout.width :]))
        elif "name" in row and not _only_says_total(row["name"]):
            self._leave(place, " ".join(filled))

    def _read_under_headings(
        self, place: Place, row: dict[str, str], filled: list[str], *, spills: bool
    ) -> None:
        assert self.layout
        # A remark across the page is typed in the first column, whichever that is.
        if len(filled) == 1 and not ("name" in row and self.layout.positions["name"]):
            if not self._take_as_title(filled[0]):
                self._leave(place, filled[0])
        elif spills:
            raise Unreadable(_("It has more cells than there are headings. Is a comma unquoted?"))
        elif "name" in row or any(not is_nothing(row[c]) for c in _ONLY_BOOKINGS_HAVE & set(row)):
            self.above = self._completed(row)
            self.rows.bookings.append((place, self.above))
        else:
            self._leave(place, " ".join(filled))

    def _take_as_title(self, text: str) -> bool:
        if _STAMP.search(plain(text[:200])):
            return False  # its date is the book's own, not that of the bookings below
        if date := self.names.days.find(text[:200]):
            self.section = {"date": date.isoformat()}
            return True
        if self.layout and "sitting" not in self.layout.positions:
            with suppress(Unreadable):
                day = self.section.get("date")
                self.names.key("sitting", text, self.names.date(day) if day else None)
                self.section["sitting"] = text
                return True
        # Or the bookings below would be given the day of those above.
        if self.names.days.is_dated(text[:200]):
            self.section = {}
        return False

    def _leave(self, place: Place, text: str) -> None:
        if not text.isdigit():  # an empty row's own number
            said = _("Row %(row)s: “%(text)s”.") % {"row": place.row, "text": text[:60]}
            self.rows.unread[f"{place.sheet} {said}".strip()] = None

    def _completed(self, row: dict[str, str]) -> dict[str, str]:
        assert self.layout
        row = {c: self.above.get(c, "") if cell in _DITTO else cell for c, cell in row.items()}
        if "sitting" not in row and (time := _TIME_OF_DAY.search(plain(row.get("date", "")))):
            row["sitting"] = time[1]
        # A title above the headings does not excuse an empty cell in a column of dates.
        columns = self.layout.positions
        return {c: cell for c, cell in self.section.items() if c not in columns} | row


def _is_total(filled: list[str], row: dict[str, str]) -> bool:
    """A company may be called Total Logistics, but it has a sitting or a phone."""
    if "name" in row and not _TOTAL.match(plain(row["name"])):
        return False
    labels = [cell for cell in filled if _TOTAL.match(plain(cell))]
    # Phones and sets' prices get added up with the rest.
    summed = any(_only_says_total(cell) and cell != row.get("notes") for cell in labels)
    columns = ("sitting",) if summed else ("phone", "sitting", "set")
    return bool(labels) and all(row[column] in labels for column in columns if column in row)


def _only_says_total(cell: str) -> bool:
    return not bare(_TOTAL.sub("", plain(cell), count=1))
