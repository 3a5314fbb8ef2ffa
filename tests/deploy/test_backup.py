import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from zipfile import ZipFile

import psycopg
import pytest
from django.conf import settings as django_settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from booking.actions.cancel import cancel
from booking.models import Reservation
from deploy.backups import archive, uploads
from deploy.runtime.installation import Installation, OperatorError
from deploy.runtime.services.processes import LOOPBACK, free_port
from tenants.context import entered
from tests.fixtures.bookings import DESK, book, catalog, day
from tests.fixtures.commands import Reunion, Visitor
from tests.fixtures.live import eventually

TORN = """
    SELECT reference FROM jixing.booking_reservation r
    WHERE table_count <> (SELECT count(*) FROM jixing.booking_table WHERE reservation_id = r.id)
       OR status <> 'held' AND NOT EXISTS (
          SELECT FROM jixing.booking_event WHERE reservation_id = r.id AND what = status)
       OR confirmed_at IS NOT NULL
          AND NOT EXISTS (SELECT FROM jixing.booking_ledgerentry WHERE reservation_id = r.id)
"""


@contextmanager
def rush(restaurant):
    over = threading.Event()

    def guests(sitting):
        with entered(restaurant):
            for offset in cycle([1, 2, 3]):
                if over.is_set():
                    break
                made = book(date=day(offset), sitting=sitting, partySize=20)
                cancel(reservation_id=made.pk, actor=DESK)
        connection.close()

    with ThreadPoolExecutor() as pool:
        crowds = [pool.submit(guests, sitting) for sitting in ("lunch", "dinner-1")]
        try:
            eventually(lambda: Reservation.objects.count() > 3)
            yield
        finally:
            over.set()
    for crowd in crowds:
        crowd.result()


def files(directory):
    return {p.relative_to(directory): p.read_bytes() for p in directory.rglob("*") if p.is_file()}


@pytest.mark.live
def test_a_backup_taken_in_a_rush_is_restored_and_served(
    committed, jixing, installation, tmp_path, localhost_names, dead_port
):
    backup, port = tmp_path / "backup", free_port()
    default_storage.save("receipts/收据.png", ContentFile(b"a receipt"))
    known, secret_key = book(), django_settings.SECRET_KEY
    with rush(jixing):
        before = Reservation.objects.count()
        Reunion(installation.path, DATABASE_URL=committed.url, SECRET_KEY=secret_key)(
            "backup", backup
        )
    assert backup.stat().st_mode & 0o077 == 0

    reunion = Reunion(tmp_path / "new", EMAIL_URL=f"smtp://{LOOPBACK}:{dead_port}")
    new = Installation(reunion.data)
    reunion("restore", backup)
    assert files(new.media) == files(installation.media)
    assert new.secret("secret_key") == secret_key

    def query(sql):
        with psycopg.connect(new.database_url_file.read_text()) as restored:
            return restored.execute(sql).fetchall()

    def count():
        return query("SELECT count(*) FROM jixing.booking_reservation")[0][0]

    with reunion.running("serve", "--port", port, "--web=1", "--workers=1", until="Running"):
        assert before < (restored := count()) < Reservation.objects.count()
        assert query(TORN) == []
        guest = Visitor(f"http://jixing.localhost:{port}/{catalog().festival.slug}/")
        lookup = {"reference": known.reference, "phone": known.phone}
        assert guest.tool("getReservation", **lookup)["paid"] == str(known.deposit)
        assert_safe_by_default(guest, port, new)
        eventually(lambda: "Kept a backup" in reunion.log.read_text(), seconds=120)
        [its_own] = re.findall(r"reunion-\d+-\d+Z\.zip", reunion("backups"))

        query("UPDATE jixing.booking_reservation SET phone = '' RETURNING id")
        (new.media / "jixing" / "later.png").write_bytes(b"later")
        assert "--replace" in reunion("restore", backup, fails=True)
        (tmp_path / "cut").write_bytes(backup.read_bytes()[:-1000])
        assert "damaged" in reunion("restore", tmp_path / "cut", "--replace", fails=True)
        assert not guest.tool("getReservation", **lookup)["ok"]
        assert files(new.media) != files(installation.media)

        reunion("restore", its_own, "--replace")
        guest.close()  # its connection was to the server before the restart
        assert guest.tool("getReservation", **lookup)["ok"]
        assert (count(), files(new.media)) == (restored, files(installation.media))


def assert_safe_by_default(guest, port, installation):
    cookie = guest.get(f"http://localhost:{port}/").headers["Set-Cookie"]
    assert cookie.startswith("__Host-") and "Secure" in cookie
    assert "DEBUG" not in guest.get(f"http://localhost:{port}/nothing").text
    assert guest.get(f"http://localhost:{port}/metrics").status_code == 404
    assert not {"REUNION_DEMO", "STRIPE_API_BASE"} & installation.remembered().keys()


def test_a_change_to_any_byte_of_a_backup_is_noticed(tmp_path):
    with archive.writing(file := tmp_path / "backup") as written:
        written.writestr("manifest.json", "{}")
    whole = file.read_bytes()
    with archive.reading(file) as read:
        assert read.read("manifest.json") == b"{}"
    flipped = [whole[:at] + bytes([byte ^ 1]) + whole[at + 1 :] for at, byte in enumerate(whole)]
    for damaged in [b"", whole[:-1], whole + b"0", *flipped]:
        file.write_bytes(damaged)
        with pytest.raises(OperatorError, match="damaged"), archive.reading(file):
            pass


def test_a_backup_that_fails_leaves_the_last_one_as_it_was(tmp_path):
    (file := tmp_path / "backup").write_text("yesterday's")
    with pytest.raises(KeyboardInterrupt), archive.writing(file):
        raise KeyboardInterrupt
    assert files(tmp_path) == {file.relative_to(tmp_path): b"yesterday's"}


@pytest.mark.live
def test_uploads_in_s3_are_kept_apart_served_and_backed_up(
    bucket, orchid, jixing, jixing_client, orchid_client, tmp_path
):
    default_storage.save("images/dish.png", ContentFile(b"picture"))
    url, saved = default_storage.url("images/dish.png"), files(bucket)
    assert list(map(str, saved)) == ["jixing/images/dish.png"]
    assert b"".join(jixing_client.get(url).streaming_content) == b"picture"
    assert orchid_client.get(url.replace("jixing", "orchid")).status_code == 404

    with ZipFile(tmp_path / "backup", "w") as backup:
        uploads.save(backup, ["jixing", "orchid"])
        default_storage.delete("images/dish.png")
        default_storage.save("images/later.png", ContentFile(b"later"))
        uploads.put_back(backup)
        uploads.delete_others(backup, ["jixing", "orchid"])
    assert files(bucket) == saved
