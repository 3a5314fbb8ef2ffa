"""From a CSV or Excel file to rows of text."""

import csv
import datetime as dt
import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from itertools import islice
from typing import Any

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from booking.books.columns import is_heading
from booking.books.problems import Unreadable

MOST_BYTES = 20 * 2**20
MOST_ROWS = 50_000
MOST_COLUMNS = 104
MOST_UNPACKED = 100 * 2**20

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]
# A cell with a value, past column CZ or row 99,999. All that lies before it would be allocated.
_FAR_CELL = re.compile(
    rb"""\br=["'](?:(?:[D-Z]|[A-Z]{2})[A-Z]\d+|[A-Z]+\d{6,})["'][^>]*+(?<!/)>""", re.IGNORECASE
)


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[tuple[int, list[str]]]  # those that are not empty, with their numbers


def read_sheets(content: bytes) -> list[Sheet]:
    if len(content) > MOST_BYTES:
        raise too_large()
    sheets = _workbook(content) if content.startswith((_ZIP, _OLD_EXCEL)) else [_csv(content)]
    return [sheet for sheet in sheets if sheet.rows]


def too_large() -> Unreadable:
    return Unreadable(_("The file is larger than %(n)s MB. Split it."), n=MOST_BYTES >> 20)


def _too_long() -> Unreadable:
    return Unreadable(
        _("A book may have at most %(rows)s rows and %(columns)s columns. Split it."),
        rows=f"{MOST_ROWS:,}",
        columns=MOST_COLUMNS,
    )


def _csv(content: bytes) -> Sheet:
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None:
        raise Unreadable(_("The file is not text. Save it as CSV UTF-8, or as Excel (.xlsx)."))
    text, rows = str(decoded), list[tuple[int, list[str]]]()
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=_separator(text), strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if number > 2 * MOST_ROWS or len(rows) > MOST_ROWS or any(cells[MOST_COLUMNS:]):
                raise _too_long()
            if any(stripped := [cell.strip() for cell in cells[:MOST_COLUMNS]]):
                rows.append((number, stripped))
    except csv.Error:
        message = _("Row %(row)s has a quotation mark that is out of place or never closed.")
        raise Unreadable(message, row=number + 1) from None
    return Sheet("", rows)


def _separator(text: str) -> str:
    """The one that splits a line near the top into the headings of a book."""
    lines = text[:20_000].splitlines()
    for separator in ",;\t|":
        if any(map(is_heading, islice(csv.reader(lines, delimiter=separator), 50))):
            return separator
    return ","


def _workbook(content: bytes) -> list[Sheet]:
    try:
        if content.startswith(_ZIP):
            _require_modest(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets: list[Sheet] = []
        for name in workbook.sheet_names:
            sheets.append(_sheet(workbook.get_sheet_by_name(name, load_merged_cells=True)))
            if sum(len(sheet.rows) - 1 for sheet in sheets) > MOST_ROWS:
                raise _too_long()
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
        message = _("The workbook is damaged or has a password. Open it and save a plain copy.")
        raise Unreadable(message) from None
    return sheets


def _require_modest(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Unreadable(_("This kind of file is not read. Save it as Excel (.xlsx) or CSV."))
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
            raise _too_long()
        if any(_FAR_CELL.search(archive.read(name)) for name in archive.namelist()):
            raise _too_long()


def _sheet(sheet: CalamineSheet) -> Sheet:
    if sheet.total_height > 2 * MOST_ROWS or sheet.total_width > MOST_COLUMNS:
        raise _too_long()
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # A day or a sitting is often written once, in a cell merged down beside its bookings.
    for (top, column), (bottom, _right) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and any(cell != "" for cell in row):
                row[column] = rows[top][column]
    texts = ((n, [_text(cell) for cell in row]) for n, row in enumerate(rows, 1))
    return Sheet(sheet.name, [(n, cells) for n, cells in texts if any(cells)])


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else str(round(cell, 8))
    if isinstance(cell, dt.timedelta):
        return f"{(dt.datetime.min + cell % dt.timedelta(days=1)):%H:%M}"  # noqa: DTZ901
    return str(getattr(cell, "value", cell)).strip()
