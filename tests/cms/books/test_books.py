import json
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile

from booking.models import Reservation
from booking.spreadsheets.models import Upload
from booking.spreadsheets.uploads import work_on
from tenants.jobs.queue import jobs_of
from tenants.jobs.running import run_due
from tests.fixtures.bookings import amend, book, catalog, day, later

BOOK = "Date,Time,Name,Tel,Pax,Set\n除夕,17:30,<b>Koh</b>,0162201133,10,A\n初二,午市,Ho,,10,a\n"


def sent(client, text):
    file = SimpleUploadedFile("book.csv", text.encode() if isinstance(text, str) else text)
    return client.post("/admin/books/", {"festival": catalog().festival.pk, "file": file})


def after_the_worker(client, address):
    assert client.get(address, {"progress": ""}).text == "0"
    run_due()
    assert client.get(address, {"progress": ""}).text == ""
    return client.get(address).text


def press(client, address, button, **answers):
    """Send the preview's form as it stands, answering the questions that have these words."""
    form = BeautifulSoup(client.get(address).text, "html.parser").select_one(".books-preview")
    data = {x["name"]: x["value"] for x in form.select("input[checked]")}
    data |= {x.parent["name"]: x["value"] for x in form.select("option[selected]")}
    for words, answer in answers.items():
        labels = form.select(".books-card > label, .books-card > legend, .books-card div > label")
        label = next(each for each in labels if words in each.text)
        field = label.find_parent(class_="books-card").select_one(f'[value="{answer}"]')
        data[field.get("name") or field.parent["name"]] = answer
    client.post(address, data | {button: form.select_one(f"[name={button}]").get("value", "")})
    return after_the_worker(client, address)


def previewed(client, text):
    address = sent(client, text).url
    return address, after_the_worker(client, address)


def test_a_manager_maps_a_value_previews_and_imports(jixing, manager_client, time_machine):
    address = sent(manager_client, BOOK).url
    assert "Rows with this: 2" in after_the_worker(manager_client, address)

    preview = press(manager_client, address, "check", **{"is none of": "10a"})
    assert "&lt;b&gt;Koh" in preview
    assert "Happy Reunion" in preview
    assert not Reservation.objects.exists()

    for _ in range(2):
        manager_client.post(address, {"import": Upload.objects.get().preview["digest"]})
    assert "New: 2." in after_the_worker(manager_client, address)
    assert Reservation.objects.count() == 2

    time_machine.move_to(later(days=1, minutes=1))
    run_due()
    assert not Upload.objects.exists()


def test_columns_and_values_are_remembered_for_the_next_upload(jixing, manager_client):
    text = "Booking Date,Dining Date,Time,Name,Pax,Set,Who\n初三,初二,17:30,Al,10,A,Tan Mei Ling"
    address, preview = previewed(manager_client, text)
    assert "could each be Date" in preview
    columns = {
        "Booking Date初三": "ignore",
        "Dining Date初二": "date",
        "Name": "ignore",
        "Who": "name",
    }
    press(manager_client, address, "check", **columns)
    press(manager_client, address, "check", **{"is none of": "10a"})

    address, preview = previewed(manager_client, text)
    assert "The book is imported" in press(manager_client, address, "import")
    reservation = Reservation.objects.get()
    assert (reservation.name, str(reservation.when.day.date)) == ("Tan Mei Ling", day(1))


def test_staff_choose_the_encoding(jixing, manager_client):
    text = f"Date,Time,Name,Pax\n{day()},17:30,陈喆,10"
    address, _preview = previewed(manager_client, text.encode("gbk"))
    press(manager_client, address, "check", 陈喆="gb18030")
    press(manager_client, address, "import")
    assert Reservation.objects.get().name == "陈喆"


def test_a_changed_row_is_shown_beside_its_booking_and_updated_as_seen(jixing, manager_client):
    booked = book()
    text = f"Date,Time,Name,Tel,Pax\n除夕,17:30,{booked.name},{booked.phone},9"
    address, preview = previewed(manager_client, text)
    [changed] = BeautifulSoup(preview, "html.parser").select(".books-sides tr:has(mark)")
    assert (changed.text, booked.reference in preview) == ("Guests10→ 9", True)

    assert "Updated: 1." in press(manager_client, address, "check", **{"Row 2": "update"})
    amend(booked, partySize=8)
    assert "changed since the book was checked" in press(manager_client, address, "import")
    press(manager_client, address, "check")
    assert "The book is imported" in press(manager_client, address, "import")
    assert Reservation.objects.get().party_size == 9


def test_an_answer_changed_at_the_last_moment_is_previewed_first(jixing, manager_client):
    address, _preview = previewed(manager_client, "Date,Time,Name,Pax,Paid\n除夕,17:30,Al,10,500")
    assert "earlier: RM 0" in press(manager_client, address, "import", Paid500="ignore")
    assert not Reservation.objects.exists()


def test_a_fault_while_checking_ends_the_wait(jixing, manager_client, monkeypatch):
    monkeypatch.setattr("booking.spreadsheets.importing.read_sheets", lambda *a, **k: 1 / 0)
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
    assert "New: 0. The same: 1." in after_the_worker(manager_client, address)


def test_the_command(committed, jixing, tmp_path):
    def run(text, *options):
        (path := tmp_path / "book.csv").write_text(text)
        command = [sys.executable, "-m", "deploy", "import", "jixing", path, "--json", *options]
        done = subprocess.run(command, env=committed.env, capture_output=True, timeout=120)
        return done.returncode, json.loads(done.stdout)

    code, refused = run(BOOK)
    assert (code, refused["ok"], [each["row"] for each in refused["errors"]]) == (1, False, [2, 3])
    assert '--map "A=' in refused["errors"][0]["message"]
    code, done = run(BOOK, "--map", "A=10a", "--encoding", "utf-8")
    assert (code, [each["date"] for each in done["rows"]]) == (0, [day(), day(1)])
    assert Reservation.objects.count() == 2
    code, _done = run(BOOK.replace("1133", "1144"), "--map", "A=10a", "--changed", "update")
    assert (code, {x.phone for x in Reservation.objects.all()}) == (0, {"", "+60162201144"})
