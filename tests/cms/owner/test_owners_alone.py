"""Where guests' money goes, and what is added to every bill, is the owner's to say."""

import datetime as dt

import pytest
import time_machine
from django.utils.timezone import localtime, now
from wagtail.images.models import Image

from cms.staff import members
from cms.staff.roles import Role
from festivals.models import Profile
from tenants.jobs.running import run_due
from tenants.versions import refresh_restaurant
from tests.cms.owner.screens import (
    edit_page,
    page_url,
    picture,
    saved,
    submit,
    upload,
    url,
    words,
)
from tests.fixtures.bookings import catalog

SETTINGS = "/admin/restaurant/"


@pytest.fixture(autouse=True)
def _uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def test_the_transfer_qr_cannot_be_replaced_or_deleted_under_photos(owner_client, manager_client):
    qr, dish = upload(manager_client, "Our DuitNow"), upload(manager_client, "A dish")
    saved(submit(owner_client, SETTINGS, transfer_qr=qr.pk))
    listed = manager_client.get("/admin/images/").text
    assert ("A dish" in listed, "Our DuitNow" in listed) == (True, False)
    for image in (qr, dish):
        for address in ("{}/", "multiple/{}/"):
            replaced = {
                "title": "Mine",
                f"image-{image.pk}-title": "Mine",
                "file": picture("m.png"),
            }
            manager_client.post(f"/admin/images/{address.format(image.pk)}", replaced)
        manager_client.post(f"/admin/bulk/wagtailimages/image/delete/?id={image.pk}")
        for address in ("{}/delete/", "multiple/{}/delete/"):
            manager_client.post(f"/admin/images/{address.format(image.pk)}")
    kept = Profile.objects.get().transfer_qr
    assert (kept.title, kept.file.name) == ("Our DuitNow", qr.file.name)
    assert not Image.objects.filter(pk=dish.pk).exists()


def test_only_an_owner_changes_service_and_tax(owner_client, manager_client):
    assert "service_rate" not in manager_client.get(url("terms/")).text
    saved(submit(manager_client, url("terms/"), service_rate="0", tax_rate="0", deposit_value="30"))
    assert (Profile.objects.get().rates.service, catalog().festival.deposit_value) == (10, 30)
    saved(submit(owner_client, url("terms/"), service_rate="5"))
    assert Profile.objects.get().rates.service == 5


def test_every_owner_is_mailed_when_payment_details_change(owner_client, mailoutbox, standin):
    members.add(email="partner@example.com", role=Role.OWNER)

    def mailed():
        mailoutbox.clear()
        run_due()
        if mailoutbox:
            to = sorted(mail.to[0] for mail in mailoutbox)
            assert to == ["owner@jixing.example", "partner@example.com"]
        return mailoutbox[0].body if mailoutbox else ""

    saved(submit(owner_client, SETTINGS, registration="Ji Xing Sdn Bhd"))
    assert mailed() == ""
    saved(submit(owner_client, SETTINGS, transfer_details="Maybank 1234"))
    assert "owner@jixing.example changed the transfer details" in (body := mailed())
    assert "Maybank 1234" in body
    saved(submit(owner_client, url("terms/"), transfer_details="CIMB 5678"))
    assert "CIMB 5678" in mailed()
    saved(submit(owner_client, SETTINGS, transfer_qr=upload(owner_client, "QR").pk))
    assert "QR code" in mailed()
    owner_client.post("/admin/money/stripe/disconnect/")
    assert "disconnected the Stripe account" in mailed()
    owner_client.post("/admin/money/stripe/connect/")
    assert "a new Stripe account" in mailed()


def test_a_page_comes_down_and_stays_down_while_a_version_is_scheduled(manager_client):
    up = localtime(now() + dt.timedelta(hours=1), catalog().outlet.zone)
    saved(edit_page(manager_client, headline="Later", go_live_at=f"{up:%Y-%m-%d %H:%M}"))
    assert "will not be published" in words(manager_client.get(page_url("unpublish/")))
    saved(manager_client.post(page_url("unpublish/")))
    with time_machine.travel(up):
        run_due()
        refresh_restaurant()
        assert not catalog().festival.published
