import datetime as dt
import io

import pytest
from xlsxwriter import Workbook

from booking.spreadsheets.importing import import_book
from booking.spreadsheets.reader.questions import Answers
from tests.fixtures.bookings import catalog, day

HEADINGS = ["Date", "Time", "Name", "Phone", "Pax", "Set", "Room", "Deposit", "Remarks"]


def date(offset=-1):
    return dt.date.fromisoformat(day(offset))


def row(**cells):
    """A clean row, by heading."""
    usual = [f"{date():%d/%m/%Y}", "17:30", "Mdm Koh", "016-220 1133", "10", "10a", "", "", ""]
    return dict(zip(HEADINGS, usual, strict=True)) | cells


def as_csv(*rows, separator=","):
    lines = [rows[0].keys(), *(each.values() for each in rows)]
    quoted = ([f'"{cell.replace(chr(34), chr(34) * 2)}"' for cell in line] for line in lines)
    return "\r\n".join(map(separator.join, quoted))


def as_excel(sheets, prepare=lambda sheet: None):
    file = io.BytesIO()
    with Workbook(file, {"default_date_format": "dd/mm/yy hh:mm"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            prepare(sheet)
            for n, cells in enumerate(rows):
                sheet.write_row(n, 0, cells)
    return file.getvalue()


def imported(content, maps=None, **options):
    """`maps` are as the command's --map."""
    content = content.encode() if isinstance(content, str) else content
    return import_book(catalog(), content, answers=Answers(typed=maps), **options)


def asked(content, **options):
    """The kind of each question that stops a book, with its row."""
    found = imported(content, dry_run=True, **options).problems
    return [(each.as_json()["row"], each.question.kind.split()[0]) for each in found]


def read(content, **options):
    """The rows of a book that has no problem."""
    report = imported(content, dry_run=True, **options)
    assert report.problems == []
    return list(report.rows.values())


def problems(content, **options):
    return [(each.as_json()["row"], each.message) for each in imported(content, **options).problems]


@pytest.fixture(autouse=True)
def _inside(jixing):
    pass
