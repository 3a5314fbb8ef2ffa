import datetime as dt
import io
import json
from decimal import Decimal
from zipfile import ZipFile

import pytest
import time_machine
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils.timezone import now

from booking import erasure
from booking.actions.cancel import cancel
from booking.actions.join_waitlist import join_waitlist
from booking.actions.record_payment import record_payment
from booking.actions.void_payment import void_payment
from booking.actors import Actor, Channel
from booking.models import (
    Checkout,
    Company,
    Extra,
    LedgerEntry,
    Reservation,
    Task,
    TransferReceipt,
    WaitlistEntry,
)
from booking.ordering.orders import Contact
from booking.payments.ledger import balance
from booking.spreadsheets.models import Upload
from cms.privacy.retention import erase_the_past, start_retention
from festivals.models import Profile
from festivals.text import Text
from tenants.context import entered
from tenants.jobs import queue, running
from tenants.models import Job
from tenants.storage import stored_names
from tests.fixtures.bookings import DESK, book, catalog, edit, fresh, hold, order
from tests.fixtures.commands import Reunion
from tests.fixtures.staff import client_for
from tests.fixtures.tools import Agent

TAN = Contact("Zhiyuan Tan", "+60129998877", "Zhiyuan@example.com")
CASHIER = Actor(Channel.DESK, name="cashier@jixing.example")
GUEST = "/admin/privacy/guest/"


@pytest.fixture(autouse=True)
def _uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


def after_the_sitting(reservation, **delta):
    return time_machine.travel(reservation.when.starts_at + dt.timedelta(**delta))


def tables_that_hold(*words):
    """Of the restaurant's schema and the public one."""
    found = []
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT format('%I.%I', schemaname, tablename) FROM pg_tables"
            " WHERE schemaname IN ('jixing', 'public')"
        )
        for (table,) in cursor.fetchall():
            cursor.execute(f"SELECT FROM {table} t WHERE t::text ~* %s", ["|".join(words)])
            found += [table] * bool(cursor.rowcount)
    return found


def leave_traces_everywhere():
    paid = book(contact=TAN, notes="Zhiyuan's mother is 80", dietary=["noPork"])
    Company.objects.create(reservation=paid, name="Zhiyuan Sdn Bhd")
    receipt = ContentFile(b"r", "r.png")
    TransferReceipt.objects.create(reservation=paid, amount=1, file=receipt, state="confirmed")
    by_transfer = {"reservation_id": paid.pk, "method": "transfer", "actor": CASHIER}
    record_payment(amount=Decimal(600), note="From Zhiyuan, Maybank 5140 1234", **by_transfer)
    void_payment(paid.ledger.last(), actor=Actor(Channel.DESK, override="Not Zhiyuan's after all"))
    Upload.objects.create(festival=catalog().festival, state="checked", preview={"n": TAN.name})
    Extra.objects.create(reservation=paid, name="Cake for Zhiyuan", quantity=1, price=0)
    Task.open(paid, Task.Kind.TELL_GUEST, note="Call Zhiyuan")
    paid.record("changed", by=Actor(Channel.DESK, override="Zhiyuan is family"), note="Zhiyuan")
    dropped = hold(contact=TAN, setId="10b", seatingType="vipRoom")
    wanted = order(setId="10b", seatingType="vipRoom", notes="Zhiyuan waits")
    join_waitlist(catalog(), wanted, contact=TAN, actor=DESK)
    Agent()("reserveTable", **order().as_json(), name=TAN.name, phone="012-999 8877")
    cancel(reservation_id=dropped.pk, actor=DESK, note=Text("Sorry, Zhiyuan"))
    Job.objects.filter(name__in=["mail.notice", "hold.expire"]).update(
        error=f"Refused: {TAN.email}"
    )
    return paid


def test_the_notice_is_in_three_languages_with_the_restaurants_own_facts(
    owner_client, orchid_client
):
    edit(Profile.objects.get(), registration="Ji Xing <Sdn Bhd>")
    owner_client.post("/admin/privacy/", {"months": 18})
    response = owner_client.get("/privacy/")
    for words in ("18 months", "18 bulan", "18个月", 'lang="ms"', "Ji Xing &lt;Sdn Bhd&gt;"):
        assert words in response.text
    assert not response.cookies
    assert "24 months" in orchid_client.get("/privacy/").text


@pytest.mark.parametrize("months", ["", "0", "121", "two"])
def test_a_retention_period_out_of_range_is_refused(months, owner_client):
    assert owner_client.post("/admin/privacy/", {"months": months}).context["retention"].errors


def test_a_guest_is_found_by_phone_email_or_reference_as_typed(jixing):
    theirs, _other = [hold(contact=TAN), hold(contact=TAN)], hold()
    nameless = hold(contact=Contact("Walk-in"), actor=DESK)
    hold(contact=Contact("Another walk-in"), actor=DESK)
    for typed in ("012-999 8877", " zhiyuan@EXAMPLE.com", theirs[0].reference.lower()):
        assert set(erasure.records_of(typed).reservations) == set(theirs)
    assert list(erasure.records_of(nameless.reference).reservations) == [nameless]
    assert not erasure.records_of("Zhiyuan").reservations


def test_erasing_a_guest_leaves_no_trace_of_them_and_the_ledger_whole(
    jixing, django_capture_on_commit_callbacks
):
    paid, other = leave_traces_everywhere(), book()
    ledger, money = list(LedgerEntry.objects.values()), balance(paid)
    receipt = TransferReceipt.objects.get().file.name
    assert len(tables_that_hold("zhiyuan")) >= 8
    with after_the_sitting(paid, days=3), django_capture_on_commit_callbacks(execute=True):
        owner = client_for("owner")
        found = owner.post(GUEST, {"guest": "0129998877"}).context
        ticks = {name: [each.pk for each in found[name]] for name in ("reservations", "waitlist")}
        ticks["reservations"].append(other.pk)  # not this guest's, so it is passed over
        done = owner.post(GUEST, {"guest": "0129998877", "erase": "", **ticks})
    assert "4 records are erased" in done.text
    assert "Nothing is kept" in done.text
    assert tables_that_hold("zhiyuan", "999 ?8877", "5140 1234") == []
    assert not any(b"hiyuan" in default_storage.open(name).read() for name in stored_names())
    assert not default_storage.exists(receipt)
    assert (list(LedgerEntry.objects.values()), balance(fresh(paid))) == (ledger, money)
    assert (fresh(paid).total, fresh(paid).dietary, fresh(other).name) == (
        paid.total,
        [],
        other.name,
    )
    assert owner.get(f"/{catalog().festival.slug}/r/{paid.token}/").status_code == 404


def test_a_guest_who_is_yet_to_come_or_whose_money_is_open_is_kept(owner_client):
    coming, owed = book(contact=TAN), book(contact=TAN)
    checking, paying, disputing, over = (hold(contact=TAN) for _ in range(4))
    for each in (owed, checking, paying, disputing, over):
        cancel(reservation_id=each.pk, actor=DESK)
    TransferReceipt.objects.create(reservation=checking, amount=1)
    Checkout.objects.create(reservation=paying, session_id="cs", amount=1, expires_at=now())
    Task.open(disputing, Task.Kind.DISPUTE, about="dp")
    ticks = {"reservations": list(Reservation.objects.values_list("pk", flat=True))}
    response = owner_client.post(GUEST, {"guest": TAN.email, "erase": "", **ticks})
    assert "1 record is erased" in response.text and "Still needed, and not" in response.text
    assert set(Reservation.objects.filter(name=TAN.name)) == {
        coming,
        owed,
        checking,
        paying,
        disputing,
    }


def test_guests_are_erased_when_the_retention_period_ends(jixing):
    paid = leave_traces_everywhere()
    start_retention(jixing, "")
    with after_the_sitting(paid, days=720):
        erase_the_past()
    assert fresh(paid).name == TAN.name
    with after_the_sitting(paid, days=735):
        running.run_due()
        assert queue.jobs_of(erase_the_past).filter(due__gt=now()).count() == 1
    assert tables_that_hold("zhiyuan") == []
    assert not WaitlistEntry.objects.exists()


def test_a_guests_copy_is_all_that_is_theirs_readable_and_nothing_else(owner_client):
    paid, stranger = leave_traces_everywhere(), book()
    other_phone = book(contact=Contact("Z. <Tan>", "+60161112222", TAN.email.lower()))
    brother = book(contact=Contact("His brother", TAN.phone))
    found = owner_client.post(GUEST, {"guest": TAN.phone}).context
    ticks = {name: [each.pk for each in found[name]] for name in ("reservations", "waitlist")}
    ticks["reservations"].remove(brother.pk)
    response = owner_client.post(GUEST, {"guest": TAN.phone, "copy": "", **ticks})
    copy = ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    page, receipt = copy.read("your-data.html").decode(), TransferReceipt.objects.get()
    assert copy.read(f"receipts/{receipt.pk}.png") == b"r"
    theirs = [other_phone.reference, "Z. &lt;Tan&gt;", "mother is 80", "Maybank 5140", "RM 631.04"]
    theirs += ["Zhiyuan Sdn Bhd", "Zhiyuan waits", "+60 12-999 8877", "Cake for Zhiyuan", "已确认"]
    assert [each for each in theirs if each not in page] == []
    parts = json.loads(copy.read("your-data.json"))
    assert any(["Email", TAN.email] in part["facts"] for part in parts)
    everything = b"".join(map(copy.read, copy.namelist())).decode()
    others = [stranger.name, brother.name, paid.token, paid.ip_hash, "@jixing.example"]
    assert [each for each in others if each in everything] == []


@pytest.mark.live
def test_a_restore_does_not_bring_back_an_erased_guest(
    committed, jixing, installation, tmp_path, settings
):
    settings.MEDIA_ROOT = installation.media
    gone, kept = hold(contact=TAN), book()
    reunion = Reunion(installation.path, DATABASE_URL=committed.url)
    reunion("backup", tmp_path / "backup")
    cancel(reservation_id=gone.pk, actor=DESK)
    ticks = {"reservations": gone.pk, "erase": ""}
    assert "is erased" in client_for("owner").post(GUEST, {"guest": TAN.email, **ticks}).text
    connection.close()
    assert "now again: 1" in reunion("restore", tmp_path / "backup", "--replace")
    assert (fresh(gone).status, fresh(kept).name) == ("held", kept.name)
    assert tables_that_hold("zhiyuan") == []


def rows(archive, name):
    return [json.loads(line) for line in archive.read(f"data/{name}.jsonl").splitlines()]


def test_the_export_holds_all_of_one_restaurant_and_no_secret(orchid, owner_client):
    paid = leave_traces_everywhere()
    with entered(orchid):
        default_storage.save("receipts/theirs.png", ContentFile(b"theirs"))
    response = owner_client.post("/admin/privacy/export/")
    archive = ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    assert rows(archive, "booking.reservation")[0]["name"] == TAN.name
    assert rows(archive, "booking.ledgerentry")[0]["amount"] == str(paid.deposit)
    assert len(rows(archive, "festivals.setmenu")) == 6
    assert rows(archive, "owner.festivalpage")[0]["sections"][0]["type"]
    assert [name for name in archive.namelist() if "receipts/" in name] == [
        "uploads/receipts/r.png"
    ]
    everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert "owner@jixing.example" in everything
    assert not any(each in everything for each in (paid.token, owner_client.user.password, "兰亭"))


def test_the_operator_can_export_a_restaurant(committed, jixing, tmp_path):
    book(contact=TAN)
    reunion = Reunion(tmp_path / "data", DATABASE_URL=committed.url)
    reunion("restaurant", "export", "jixing", tmp_path / "all.zip")
    assert rows(ZipFile(tmp_path / "all.zip"), "booking.reservation")[0]["name"] == TAN.name
