"""A program that reads an Excel file from its input, and writes its sheets as JSON.

It is a process of its own because a few damaged bytes can make the reader panic, or ask for
gigabytes and abort. So it is given little memory, and needs nothing of Django's.
"""

import datetime as dt
import io
import json
import resource
import sys
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook

MOST_ROWS = 50_000
MOST_COLUMNS = 104
MOST_MEMORY = 600 * 2**20
MOST_TEXT = 20 * 2**20  # a workbook may store one long text, and use it in every cell
TOO_LONG = 3  # the exit status

Rows = list[tuple[int, list[str]]]  # those that are not empty, with their numbers


def main() -> None:
    if sys.platform == "linux":  # macOS does not enforce it
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets, bookings, text = [], 0, 0
    for name in workbook.sheet_names:
        rows = _rows(workbook.get_sheet_by_name(name, load_merged_cells=True))
        bookings += len(rows) - 1
        text += sum(sum(map(len, cells)) for _number, cells in rows)
        if bookings > MOST_ROWS or text > MOST_TEXT:
            sys.exit(TOO_LONG)
        sheets.append((name, rows))
    sys.stdout.buffer.write(json.dumps(sheets, ensure_ascii=False).encode())


def _rows(sheet: CalamineSheet) -> Rows:
    if sheet.total_height > 2 * MOST_ROWS or sheet.total_width > MOST_COLUMNS:
        sys.exit(TOO_LONG)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    merged = sheet.merged_cell_ranges or []
    covered = sum(len(range(len(rows))[top:bottom]) for (top, _), (bottom, _) in merged)
    if covered > len(rows) * MOST_COLUMNS:
        sys.exit("Merged cells overlap.")
    # A day or a sitting is often written once, in a cell merged down beside its bookings.
    for (top, column), (bottom, _right) in merged:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and any(cell != "" for cell in row):
                row[column] = rows[top][column]
    texts = ((n, [_text(cell) for cell in row]) for n, row in enumerate(rows, 1))
    return [(n, cells) for n, cells in texts if any(cells)]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else str(round(cell, 8))
    if isinstance(cell, dt.timedelta):
        return f"{(dt.datetime.min + cell % dt.timedelta(days=1)):%H:%M}"  # noqa: DTZ901
    return str(getattr(cell, "value", cell)).strip()


if __name__ == "__main__":
    main()
