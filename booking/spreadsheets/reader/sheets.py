"""From a CSV or Excel file to rows of text."""

import codecs
import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from booking.spreadsheets.reader import workbook
from booking.spreadsheets.reader.cells import Figure
from booking.spreadsheets.reader.headings import Vocabulary, shaped_like_headings
from booking.spreadsheets.reader.problems import Question, Unreadable
from booking.spreadsheets.reader.questions import Answers
from booking.spreadsheets.reader.workbook import MOST_COLUMNS, MOST_ROWS, TOO_LONG

MOST_BYTES = 20 * 2**20
MOST_UNPACKED = 100 * 2**20
MOST_SECONDS = 60

Rows = list[tuple[int, list[str]]]  # those that are not empty, with their numbers

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(r"\s*(?:<(?:!doctype|html|table|meta|head|body|\?xml)|mime-version:)", re.I)
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb2312": "GB2312",
    "gb18030": "GBK / GB18030",
    "cp950": "Big5",
    "cp1252": "Windows-1252",
}


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Rows
    hidden: bool = False
    merged: Sequence[tuple[int, int, int]] = ()  # first row, last row and column; each has the text
    struck: Collection[int] | None = ()  # rows; None where the file does not tell


def read_sheets(
    content: bytes, vocabulary: Vocabulary, answers: Answers, *, encoding: str = ""
) -> list[Sheet]:
    if len(content) > MOST_BYTES:
        raise too_large()
    if content.startswith((_ZIP, _OLD_EXCEL)):
        return [sheet for sheet in _workbook(content) if sheet.rows]
    text = _decoded(content, encoding) if encoding else _text(content, vocabulary, answers)
    if _MARKUP.match(text):
        raise Unreadable(
            _(
                "This is a web page (HTML or XML), though it may be named as a workbook. Open it "
                "in Excel, and save it as .xlsx or CSV."
            )
        )
    return [_csv(text, _separator(text, vocabulary))]


def too_large() -> Unreadable:
    return Unreadable(_("The file is larger than %(n)s MB. Split it."), n=MOST_BYTES >> 20)


def _too_long() -> Unreadable:
    return Unreadable(
        _("A book may have at most %(rows)s rows and %(columns)s columns. Split it."),
        rows=f"{MOST_ROWS:,}",
        columns=MOST_COLUMNS,
    )


def _decoded(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding).removeprefix(codecs.BOM_UTF8.decode())
    except LookupError:
        message = _("No encoding is called “%(name)s”. Try utf-8, gbk, big5 or cp1252.")
    except ValueError:
        message = _("The file is not in the encoding “%(name)s”.")
    raise Unreadable(message, name=encoding)


def _text(content: bytes, vocabulary: Vocabulary, answers: Answers) -> str:
    """A few names among English are too little to judge by, so staff are shown each reading."""
    readings = list(from_bytes(content, cp_isolation=list(_ENCODINGS), threshold=100))
    if not readings:
        raise Unreadable(_("The file is not text. Save it as CSV UTF-8, or as Excel (.xlsx)."))
    texts = {each.encoding: str(each) for each in readings}
    if unicode := texts.keys() & {"utf_8", "utf_16"}:  # these hardly ever fit by chance
        return texts[unicode.pop()]
    # Chinese headings vouch for a reading, as does having only the commonest characters.
    sure = [
        each.encoding
        for each in readings
        if "gb2312" in each.could_be_from_charset
        or any(map(vocabulary.column_of, _foreign_words(texts[each.encoding])))
    ]
    options = {
        name: f"{' '.join(_foreign_words(text)[:4])} ({_ENCODINGS[name]})"
        for name, text in texts.items()
    }
    asked = _("The file does not say its encoding. In which do its words read rightly?")
    usual = sure[0] if len(sure) == 1 else ""
    return texts[answers.ask(Question("encoding", "encoding", asked, options, usual))]


def _foreign_words(text: str) -> list[str]:
    cells = re.finditer(r"""[^,;\t|"\r\n]+""", text)
    return list(islice((cell[0][:30] for cell in cells if not cell[0].isascii()), 30))


def _csv(text: str, separator: str) -> Sheet:
    rows = Rows()
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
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


def _separator(text: str, vocabulary: Vocabulary) -> str:
    """The one that splits a line near the top into headings."""
    lines = text[:20_000].splitlines()

    def fit(separator: str) -> tuple[bool, int]:
        rows = list(islice(csv.reader(lines, delimiter=separator), 50))
        return any(map(vocabulary.is_heading, rows)), len(shaped_like_headings(rows) or ())

    return max(",;\t|", key=fit)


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
    found = json.loads(read.stdout, parse_float=Figure)
    struck = found["struck"]
    return [
        Sheet(**each, struck=None if struck is None else set(struck.get(each["name"], ())))
        for each in found["sheets"]
    ]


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
