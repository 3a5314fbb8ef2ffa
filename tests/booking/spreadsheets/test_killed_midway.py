"""The command is killed while it saves, and the same book is imported again."""

import subprocess
import sys

import psycopg
import pytest
from django.db import connection, transaction

from booking.models import Reservation
from booking.payments.ledger import balance
from booking.stock.locking import lock_rows
from tests.booking.spreadsheets.conftest import as_csv, date, imported, row
from tests.fixtures.bookings import day, left, slot
from tests.fixtures.live import eventually

_BLOCKED = "SELECT pid FROM pg_stat_activity WHERE %s = ANY(pg_blocking_pids(pid))"


def family(n, offset, deposit):
    when = f"{date(offset):%d/%m/%Y}"
    return row(Name=f"Family {n}", Phone=f"016-220 110{n}", Date=when, Deposit=deposit)


def paid():
    return [balance(each).paid for each in Reservation.objects.order_by("name")]


@pytest.mark.parametrize(
    ("stuck_on_day", "saved"),
    [(2, [500, 300]), (3, [500, 500])],
    ids=["between two updates", "with its new rows written"],
)
def test_no_table_or_cent_is_lost_or_doubled(committed, jixing, tmp_path, stuck_on_day, saved):
    free = [left(date=day(n), staff=True) for n in (1, 2, 3)]
    imported(as_csv(family(1, 1, "300"), family(2, 2, "300")))
    book = as_csv(*(family(n, min(n, 3), "500") for n in (1, 2, 3, 4)))
    (path := tmp_path / "book.csv").write_text(book)
    command = [sys.executable, "-m", "deploy", "import", "jixing", path, "--changed", "update"]

    with transaction.atomic(), psycopg.connect(committed.url, autocommit=True) as watcher:
        lock_rows("festivals_slot", [slot(day(stuck_on_day)).pk])
        holder = connection.connection.info.backend_pid
        with subprocess.Popen(command, env=committed.env) as importing:
            try:
                eventually(lambda: watcher.execute(_BLOCKED, [holder]).fetchone(), seconds=90)
            finally:
                importing.kill()
    assert paid() == saved

    assert imported(book, changed="update").problems == []
    assert paid() == [500] * 4
    assert [was - left(date=day(n), staff=True) for n, was in enumerate(free, 1)] == [1, 1, 2]
