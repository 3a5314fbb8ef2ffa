"""The importer: bad cells, and damaged files. Each gives rows or problems, and never a crash."""

import json
from random import Random

from booking.models import Reservation
from booking.spreadsheets.columns import COLUMNS
from booking.spreadsheets.importing import import_book
from tests.bad_input import values
from tests.booking.spreadsheets.conftest import as_csv, as_excel, row
from tests.fixtures.bookings import catalog, day

CELLS = [*values.TEXT, *values.NUMBERS, *values.DATES, "31/12/9999", "1/1/0001", "99:99pm"]
CELLS += ["9" * 30 + " pax", "10a x " + "9" * 30, "RM" + "9" * 30, "初" + "九" * 50, "=1/0"]


def under_headings(cells):
    return {COLUMNS[column].title.en: cell for column, cell in cells.items()}


def imported(content):
    report = import_book(catalog(), content)
    json.dumps([*report.rows.values(), *(each.as_json() for each in report.problems)]).encode()
    return report


def test_a_bad_cell_in_any_column_is_read_or_named_with_its_row(jixing):
    """A book with a problem saves nothing, so the rows that had none are then imported alone."""
    usual = {"date": day(3), "sitting": "17:30", "set": "10a", "guests": "10"}
    for column in COLUMNS:
        rows = [
            under_headings(usual | {"name": f"Guest {column} {n}", column: bad})
            for n, bad in enumerate(values.some(CELLS, column, times=8))
        ]
        problems = imported(as_csv(*rows).encode()).problems
        wrong = {each.as_json()["row"] for each in problems}
        if rest := [each for n, each in enumerate(rows, 2) if n not in wrong]:
            imported(as_csv(*rest).encode())
    assert Reservation.objects.exists()


def test_a_damaged_file_is_read_or_refused(jixing):
    good = row()
    refused = 0
    for whole in (as_csv(good).encode(), as_excel({"Book": [list(good), list(good.values())]})):
        random = Random(values.SEED)
        for _ in range(8 * (values.DEPTH or 1)):
            at, junk = random.randrange(len(whole)), random.randbytes(random.choice([1, 9]))
            damaged = whole[:at] + random.choice([b"", junk + whole[at + len(junk) :]])
            refused += bool(imported(damaged).problems)
    assert refused
