"""Requests past a limit, or beyond reading, and the crashes that wider searches have found."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import RequestFactory
from django.test.client import MULTIPART_CONTENT
from wagtail.images.models import Image

from cms.owner.forms.grid import read_hours
from cms.staff.malformed import refusing_malformed
from tests.bad_input.visiting import FORM
from tests.cms.owner.screens import edit_page, page_url, picture, set_url, submit
from tests.fixtures.bookings import catalog, hold
from tests.fixtures.staff import client_for

JSON = "application/json"


class Endless(io.RawIOBase):
    """A body that counts how much of it is read."""

    taken = 0

    def readinto(self, buffer):
        self.taken += len(buffer)
        assert self.taken < 3_000_000, "It is still being read."
        buffer[:] = b" " * len(buffer)
        return len(buffer)


@pytest.fixture
def doors(jixing, standin):
    """One of each kind: its client, path and usual content type."""
    page, owner = f"/{catalog().festival.slug}/", client_for("owner")
    platform = type(owner)(headers={"host": "localhost"})
    return [
        (owner, f"{page}tools/planBanquet", JSON),
        (owner, f"{page}mcp", JSON),
        (owner, f"{page}book/", FORM),
        (owner, f"{page}find/", FORM),
        (owner, f"{page}r/{hold().token}/transfer/", MULTIPART_CONTENT),
        (owner, "/admin/desk/book/", FORM),
        (owner, "/admin/books/", MULTIPART_CONTENT),
        (owner, "/admin/images/multiple/add/", MULTIPART_CONTENT),
        (platform, "/console/sign-in/", FORM),
        (platform, "/stripe/webhook", JSON),
    ]


def test_a_huge_body_is_refused_with_at_most_64_kb_of_it_read(doors):
    for client, path, kind in doors:
        size = 45_000_001 if kind == MULTIPART_CONTENT else 2_700_000
        body = Endless()
        sent = {"wsgi.input": body, "CONTENT_LENGTH": str(size)}
        assert client.generic("POST", path, "-", kind, **sent).status_code == 400, path
        assert body.taken <= 64_001


def test_a_request_that_cannot_be_read_is_no_crash(doors):
    part = b'--x\r\nContent-Disposition: form-data; name="%s"\r\n\r\n+2AA-\r\n'
    names = (b"name", b"phone", b"reference", b"username", b"password", b"notes")
    surrogates = b"".join(part % name for name in names) + b"--x--"
    bodies = [
        (FORM, b"a=1&" * 5001),
        (FORM, b"\xff=%ff&%=%"),
        (f"{FORM}; charset=utf-16", b"a=1"),
        ("multipart/form-data", b"-"),
        ("multipart/form-data; boundary=x", b"--x\r\n" + b"\xff" * 9000),
        ("multipart/form-data; boundary=x; charset=utf-7", surrogates),
    ]
    names = ["Cookie", "Accept", "Accept-Language", "X-Forwarded-For", "X-Reservation", "Referer"]
    for client, path, kind in doors:
        for other, body in bodies:
            assert client.generic("POST", path, body, other).status_code < 500
        headers = dict.fromkeys(names, "http://[\xff\xb2;q=\xb2,=" + "9" * 5000)
        assert client.generic("POST", path, "{}", kind, headers=headers).status_code < 500


def test_wagtails_screens_refuse_an_id_or_a_count_that_is_no_number(owner_client):
    assert owner_client.post(page_url()).status_code == 400
    assert owner_client.post(page_url(), {"sections-count": "9" * 5000}).status_code == 400
    assert owner_client.post(page_url("unpublish/"), {"next": "word"}).status_code == 400
    assert submit(owner_client, set_url("10a"), photo="a\0b").status_code == 400
    assert submit(owner_client, "/admin/restaurant/", logo="x" * 5000).status_code == 400
    assert owner_client.get("/admin/images/chooser/chosen-multiple/?id=").status_code == 400


def test_a_page_cannot_be_scheduled_for_the_year_one(owner_client):
    assert "from 2020 to 2099" in edit_page(owner_client, go_live_at="0001-01-01 00:00").text


def test_signing_in_leads_home_if_next_is_no_path(owner_client):
    assert owner_client.get("/admin/login/?next=word")["Location"] == "/admin/"


def test_json_nested_too_deep_in_an_owners_form_is_refused(owner_client):
    assert "out of date" in submit(owner_client, "/admin/restaurant/", seen="[" * 5000).text
    assert read_hours("[" * 5000) is None


def test_an_error_that_is_not_about_the_input_is_not_hidden():
    with pytest.raises(ValueError, match="ours"):
        refusing_malformed(lambda request: int("ours"))(RequestFactory().get("/?id=theirs"))


@pytest.mark.parametrize("end", [40, -40])
def test_a_photo_that_was_cut_short_is_refused(owner_client, end):
    before, file = Image.objects.count(), SimpleUploadedFile("a.png", picture().read()[:end])
    answer = owner_client.post("/admin/images/multiple/add/", {"files[]": file}).json()
    assert ("damaged" in answer["error_message"], Image.objects.count()) == (True, before)
