"""A backup made by each released format opens whole.

`released/format-N.backup` was taken of the made-up demo by that release's own code, which also
wrote down in `format-N.json` what it held. Neither is ever made again.
"""

import datetime as dt
import json
from decimal import Decimal
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django.test import Client

from booking.models import LedgerEntry, Reservation, TransferReceipt
from booking.payments.ledger import balance
from deploy.commands import backup
from tenants.context import entered
from tenants.jobs.kinds import KINDS
from tenants.jobs.running import run_due
from tenants.models import Job, Restaurant
from tenants.onboarding import behind_the_release
from tenants.versions import forget_everything

RELEASED = Path(__file__).with_name("released")


@pytest.fixture(params=[1])
def facts(request, committed, standin, settings, tmp_path, monkeypatch, time_machine):
    held = json.loads((RELEASED / f"format-{request.param}.json").read_text())
    time_machine.move_to(dt.datetime.fromisoformat(held["made"]) + dt.timedelta(minutes=1))
    monkeypatch.setenv("REUNION_DATA", str(tmp_path))
    settings.MEDIA_ROOT = tmp_path / "media"
    backup.restore(file=RELEASED / f"format-{request.param}.backup", replace=True)
    forget_everything()
    yield held
    ContentType.objects.clear_cache()  # the backup's ids are not the next test's


def test_it_opens_whole_and_its_pending_jobs_run(facts, time_machine, mailoutbox):
    assert behind_the_release() == []
    pending = Job.objects.filter(state="pending")
    assert pending.count() >= facts["pending"]
    assert all(job.lane == KINDS[job.name].lane for job in pending)
    for slug, held in facts["restaurants"].items():
        with entered(Restaurant.objects.get(slug=slug)):
            guest = Client(headers={"host": f"{slug}.localhost"})
            no_row_is_lost(held["rows"])
            for booking in held["bookings"].values():
                is_as_it_was(booking, guest)
            for link in held.keys() & {"photo", "waitlist", "review"}:
                assert guest.get(held[link]).status_code == 200, link
            owner = User.objects.get(groups__name="owner")
            assert owner.has_perm("festivals.manage_restaurant")
    with entered(Restaurant.objects.get(slug="orchid")):
        assert [each.file.size > 0 for each in TransferReceipt.objects.all()] == [True] * 3

    jixing = facts["restaurants"]["jixing"]["bookings"]

    with entered(Restaurant.objects.get(slug="jixing")):
        by_card, by_transfer = LedgerEntry.objects.all()[:2]
        assert (by_card.paid_with["last4"], by_card.details) == ("4242", {})
        assert by_transfer.note == "Maybank 5140 1234"

    def told(name):
        return " ".join(each.subject for each in mailoutbox if each.to == [jixing[name]["email"]])

    run_due()
    assert "confirmed" in told("not yet told")
    time_machine.shift(dt.timedelta(hours=1))
    run_due()
    with entered(Restaurant.objects.get(slug="jixing")):
        assert Reservation.objects.get(reference=jixing["held"]["reference"]).status == "expired"
        dinner = Reservation.objects.get(reference=jixing["paid online"]["reference"]).when
    assert told("paid online") == ""
    time_machine.move_to(dinner.starts_at - dt.timedelta(hours=3))
    run_due()
    assert jixing["paid online"]["reference"] in told("paid online")
    # The stand-in that took its payments is gone, so only Stripe's jobs may have trouble.
    troubled = Job.objects.exclude(error="").exclude(name__startswith="stripe.")
    assert list(troubled.values_list("name", "error")) == []


def no_row_is_lost(counts):
    with connection.cursor() as cursor:
        for table, count in counts.items():
            cursor.execute(f"SELECT count(*) FROM {table}")
            assert cursor.fetchone()[0] >= count, table


def is_as_it_was(was, guest):
    booking = Reservation.objects.get(reference=was["reference"])
    money = balance(booking)
    assert (booking.status, booking.phone) == (was["status"], was["phone"])
    sums = [booking.total, money.paid, money.refunded, money.owed]
    assert sums == [Decimal(was[name]) for name in ("total", "paid", "refunded", "owed")]
    assert was["reference"] in guest.get(was["link"], follow=True).text
