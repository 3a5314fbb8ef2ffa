"""A program that reads an Excel file from its input, and writes its sheets as JSON.

It is a process of its own because a few damaged bytes can make the reader panic, or ask for
gigabytes and abort. So it is given little memory, and needs nothing of Django's.
"""

import datetime as dt
import io
import json
import resource
import sys
import zipfile
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

MOST_ROWS = 50_000
MOST_COLUMNS = 104
MOST_MEMORY = 600 * 2**20
MOST_TEXT = 20 * 2**20  # a workbook may store one long text, and use it in every cell
TOO_LONG = 3  # the exit status

_Rows = list[tuple[int, list[str | float]]]  # those that are not empty, with their numbers


def main() -> None:
    if sys.platform == "linux":  # macOS does not enforce it
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    content = sys.stdin.buffer.read()
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets, bookings, text = [], 0, 0
    for about in workbook.sheets_metadata:
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
        rows = _rows(sheet)
        bookings += len(rows) - 1
        text += sum(len(str(cell)) for _number, cells in rows for cell in cells)
        if bookings > MOST_ROWS or text > MOST_TEXT:
            sys.exit(TOO_LONG)
        merged = [
            (top + 1, min(bottom, sheet.total_height) + 1, column)
            for (top, column), (bottom, _right) in sheet.merged_cell_ranges or []
            if top < bottom
        ]
        hidden = about.visible != SheetVisibleEnum.Visible
        sheets.append({"name": about.name, "rows": rows, "hidden": hidden, "merged": merged})
    found = {"sheets": sheets, "struck": _struck(content)}
    sys.stdout.buffer.write(json.dumps(found, ensure_ascii=False).encode())


def _struck(content: bytes) -> dict[str, list[int]] | None:
    """Each sheet's rows with text that is struck through. None for .xls, which does not tell."""
    if not content.startswith(b"PK"):
        return None
    archive = zipfile.ZipFile(io.BytesIO(content))
    if not any(b"strike" in archive.read(name) for name in archive.namelist()):
        return {}
    # Calamine reads no fonts. This does, but too slowly to be used on every workbook.
    from openpyxl import load_workbook

    found = {}
    for sheet in load_workbook(io.BytesIO(content), read_only=True, rich_text=True).worksheets:
        sheet.reset_dimensions()
        rows = enumerate(sheet.iter_rows(max_col=MOST_COLUMNS), 1)
        found[sheet.title] = [number for number, cells in rows if any(map(_is_struck, cells))]
    return found


def _is_struck(cell: Any) -> bool:
    if cell.value is None:
        return False
    runs = cell.value if isinstance(cell.value, list) else []
    return any(each.font.strike for each in (cell, *runs) if hasattr(each, "font"))


def _rows(sheet: CalamineSheet) -> _Rows:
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


def _text(cell: object) -> str | float:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else round(cell, 8) or "0"
    if isinstance(cell, dt.timedelta):
        return f"{(dt.datetime.min + cell % dt.timedelta(days=1)):%H:%M}"  # noqa: DTZ901
    return str(getattr(cell, "value", cell)).strip()


if __name__ == "__main__":
    main()
