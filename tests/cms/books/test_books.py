import json
import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from booking.models import Reservation
from booking.spreadsheets.models import Upload
from booking.spreadsheets.uploads import work_on
from tenants.jobs.queue import jobs_of
from tenants.jobs.running import run_due
from tests.fixtures.bookings import book, catalog, day, later

BOOK = "Date,Time,Name,Tel,Pax,Set\n除夕,17:30,<b>Koh</b>,0162201133,10,A\n初二,午市,Ho,,10,a\n"


def sent(client, text):
    file = SimpleUploadedFile("book.csv", text.encode())
    return client.post("/admin/books/", {"festival": catalog().festival.pk, "file": file})


def after_the_worker(client, address):
    assert client.get(address, {"progress": ""}).text == "0"
    run_due()
    assert client.get(address, {"progress": ""}).text == ""
    return client.get(address).text


def test_a_manager_maps_a_value_previews_and_imports(jixing, manager_client, time_machine):
    address = sent(manager_client, BOOK).url
    assert "Rows with this: 2" in after_the_worker(manager_client, address)

    manager_client.post(address, {"value0": "10a", "check": ""})
    preview = after_the_worker(manager_client, address)
    assert "&lt;b&gt;Koh" in preview
    assert "Happy Reunion" in preview
    assert not Reservation.objects.exists()

    for _ in range(2):
        manager_client.post(address, {"import": ""})
    assert "Imported: 2" in after_the_worker(manager_client, address)
    assert Reservation.objects.count() == 2

    time_machine.move_to(later(days=1, minutes=1))
    run_due()
    assert not Upload.objects.exists()


def test_a_fault_while_checking_ends_the_wait(jixing, manager_client, monkeypatch):
    monkeypatch.setattr("booking.spreadsheets.importing.read_sheets", lambda content: 1 / 0)
    assert "could not finish" in after_the_worker(manager_client, sent(manager_client, BOOK).url)


def test_a_book_that_keeps_killing_its_worker_is_given_up(jixing, manager_client):
    address = sent(manager_client, BOOK).url
    jobs_of(work_on).update(attempts=2)
    assert "could not finish" in after_the_worker(manager_client, address)


def test_an_empty_file_is_refused_on_the_form(jixing, manager_client):
    assert "file is empty" in sent(manager_client, "").text


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_an_export_downloads_and_adds_nothing_when_sent_back(jixing, manager_client, kind):
    book()
    response = manager_client.get(f"/admin/books/export/{catalog().festival.pk}.{kind}")
    assert response["Content-Disposition"].endswith(f'.{kind}"')
    file = SimpleUploadedFile("again", response.getvalue())
    form = {"festival": catalog().festival.pk, "file": file}
    address = manager_client.post("/admin/books/", form).url
    assert "left as they are: 1" in after_the_worker(manager_client, address)


def test_the_command(committed, jixing, tmp_path):
    def run(text):
        (path := tmp_path / "book.csv").write_text(text)
        command = [sys.executable, "-m", "deploy", "import", "jixing", path, "--json"]
        done = subprocess.run(command, env=committed.env, capture_output=True, timeout=120)
        return done.returncode, json.loads(done.stdout)

    code, refused = run(BOOK)
    assert (code, refused["ok"], [each["row"] for each in refused["errors"]]) == (1, False, [2, 3])
    code, done = run(BOOK.replace(",A", ",10a").replace(",a\n", ",10b\n"))
    assert (code, [each["date"] for each in done["rows"]]) == (0, [day(), day(1)])
    assert Reservation.objects.count() == 2
