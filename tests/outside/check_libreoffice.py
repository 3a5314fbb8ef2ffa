"""Exports, as LibreOffice Calc opens them."""

import csv
from dataclasses import replace

import pytest

from tests.fixtures.bookings import book, catalog, guest
from tests.outside.programs import run

FORMULA, NAME = "=1+1", '陈美玲 "Mei", Mrs'
COMMAS_IN_UTF8 = "44,34,76"


def as_calc_shows(response, file):
    assert response.status_code == 200
    file.write_bytes(b"".join(response.streaming_content))
    shown = file.parent / "shown"
    options = [f"-env:UserInstallation={(file.parent / 'profile').as_uri()}", "--headless"]
    if file.suffix == ".csv":
        options.append(f"--infilter=CSV:{COMMAS_IN_UTF8}")
    target = (
        f"csv:Text - txt - csv (StarCalc):{COMMAS_IN_UTF8},1,,0,false,true,false,false,false,-1"
    )
    run("soffice", *options, "--convert-to", target, "--outdir", shown, file)
    lines = [line for sheet in shown.iterdir() for line in sheet.read_text().splitlines()]
    return [[cell.strip() for cell in row] for row in csv.reader(lines)]


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_calc_shows_the_book_as_it_was_typed(jixing, owner_client, tmp_path, kind):
    reservation = book(contact=replace(guest(), name=NAME), notes=FORMULA)
    download = owner_client.get(f"/admin/books/export/{catalog().festival.pk}.{kind}")
    rows = as_calc_shows(download, tmp_path / f"book.{kind}")
    [row] = [each for each in rows if reservation.reference in each]
    assert {NAME, FORMULA, reservation.phone} <= set(row)
    assert "1262.08" in [cell.replace(",", "") for cell in row]


def test_calc_shows_the_payments_report(jixing, owner_client, tmp_path):
    reservation = book(contact=replace(guest(), name=FORMULA))
    download = owner_client.get("/admin/money/report/?download")
    rows = as_calc_shows(download, tmp_path / "payments.xlsx")
    [row] = [each for each in rows if reservation.reference in each]
    assert {FORMULA, "631.04"} <= set(row)
