"""A festival's book as a file that Excel shows as typed, and that imports again."""

import codecs
import csv
import datetime as dt
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any

from xlsxwriter import Workbook

from booking.spreadsheets.columns import COLUMNS, FOR_READERS
from booking.spreadsheets.records import records
from festivals.catalog import Catalog

_HEADINGS = {key: column.title for key, column in COLUMNS.items()} | FOR_READERS
_WIDTHS = {"reference": 18, "name": 24, "phone": 16, "email": 26, "notes": 40, "booked": 17}
# What Excel would run as a formula, or turn into a number or a date.
_NOT_LEFT_AS_TYPED = re.compile(r"[=+\-@＝＋－＠]|[\d\W]+(?:[eE]\+?\d+)?$")


def _rows(catalog: Catalog) -> Iterator[list[Any]]:
    yield [heading.for_staff() for heading in _HEADINGS.values()]
    for record in records(catalog):
        cells = record.cells(catalog)
        yield [cells[column] for column in _HEADINGS]


def as_csv_text(cell: object) -> object:
    """A tab in front keeps text as text in Excel. It does not show, and importing strips it."""
    return f"\t{cell}" if isinstance(cell, str) and _NOT_LEFT_AS_TYPED.match(cell) else cell


def write_csv(catalog: Catalog, file: IO[bytes]) -> None:
    # Without the byte order mark, Excel does not take it for UTF-8.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)
    writer.writerows(map(as_csv_text, row) for row in _rows(catalog))


def write_excel(catalog: Catalog, file: IO[bytes]) -> None:
    with Workbook(file, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet(catalog.festival.code)
        text, bold, money, date = (
            workbook.add_format(style)
            for style in (
                {"num_format": "@"},
                {"bold": True, "bottom": 1},
                {"num_format": "#,##0.00"},
                {"num_format": "d mmm yyyy", "align": "left"},
            )
        )
        for n, column in enumerate(_HEADINGS):
            sheet.set_column(n, n, _WIDTHS.get(column, 13))
        sheet.freeze_panes(1, 0)
        for y, row in enumerate(_rows(catalog)):
            for x, cell in enumerate(row):
                if isinstance(cell, dt.date):
                    sheet.write_datetime(y, x, cell, date)
                elif isinstance(cell, int | Decimal):
                    sheet.write_number(y, x, cell, money if isinstance(cell, Decimal) else None)
                elif cell:
                    sheet.write_string(y, x, cell, text if y else bold)
            sheet.autofilter(0, 0, y, len(row) - 1)
