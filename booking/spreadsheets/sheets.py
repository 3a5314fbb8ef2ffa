"""From a CSV or Excel file to rows of text."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from booking.spreadsheets import workbook
from booking.spreadsheets.columns import is_heading
from booking.spreadsheets.problems import Unreadable
from booking.spreadsheets.workbook import MOST_COLUMNS, MOST_ROWS, TOO_LONG, Rows

MOST_BYTES = 20 * 2**20
MOST_UNPACKED = 100 * 2**20
MOST_SECONDS = 60

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf_16", "gb18030", "cp950", "cp1252"]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Rows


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


def _decoded(content: bytes) -> str:
    # A few Chinese names among English are too little to guess from, but rarely fit by chance.
    for strict in ("utf-8-sig", "gb2312"):
        with suppress(UnicodeDecodeError):
            return content.decode(strict)
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None:
        raise Unreadable(_("The file is not text. Save it as CSV UTF-8, or as Excel (.xlsx)."))
    return str(decoded)


def _csv(content: bytes) -> Sheet:
    text, rows = _decoded(content), Rows()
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
    if content.startswith(_ZIP):
        _require_modest(content)
    command = [sys.executable, "-P", workbook.__file__]
    try:
        read = subprocess.run(command, input=content, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise _too_long() from None
    if read.returncode == TOO_LONG:
        raise _too_long()
    if read.returncode:
        raise _damaged()
    return [Sheet(name, rows) for name, rows in json.loads(read.stdout)]


def _require_modest(content: bytes) -> None:
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise _damaged() from None
    if "xl/workbook.xml" not in (member.filename for member in members):
        raise Unreadable(_("This kind of file is not read. Save it as Excel (.xlsx) or CSV."))
    if sum(member.file_size for member in members) > MOST_UNPACKED:
        raise _too_long()


def _damaged() -> Unreadable:
    return Unreadable(
        _(
            "The workbook is damaged, too large, or has a password. Copy the bookings into a "
            "new workbook, or save them as CSV."
        )
    )
