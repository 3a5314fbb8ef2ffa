"""What became of each mail, through the providers' APIs and webhooks as Anymail speaks them."""

import base64
import email
import hmac
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from smtplib import SMTPServerDisconnected
from unittest import mock
from zipfile import ZipFile

import pytest
from django.core.mail.backends.locmem import EmailBackend
from icalendar import Calendar

from booking.actions.cancel import cancel
from booking.actions.correct_contact import correct_contact
from booking.desk.attention import needs_attention
from booking.erasure import erase, records_of
from booking.models import Message
from booking.ordering.orders import Contact
from cms.privacy.guests_copy import write_guests_copy
from deploy.runtime import mail
from tenants.jobs.running import run_due
from tests.fixtures.bookings import DESK, amend, book, hold, later

pytestmark = pytest.mark.usefixtures("jixing")

SECRET = "s" * 32
OPTIONS = "server_token=t&api_key=k&webhook_signing_key=signing&sender_domain=reunion.example"


class Api(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append((self.headers["Content-Type"], body))
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.answer).encode())

    def log_message(self, *_):
        pass


class Provider(HTTPServer):
    """Takes mail on loopback, and reports on it with whatever metadata came with it."""

    def __init__(self, name, client):
        super().__init__(("127.0.0.1", 0), Api)
        self.name, self.client, self.calls, self.status = name, client, [], 200
        self.answer = {"id": "<1>", "message": "Queued.", "messageId": "<1>"}
        self.answer |= {"ErrorCode": 0, "Message": "OK", "MessageID": "1", "To": "a@example.com"}

    def report(self, arrived, *, password=SECRET, nth=-1):
        calls = [call for call in self.calls if b"restaurant" in call[1] and b"/r/" in call[1]]
        event = getattr(self, f"_{self.name}")(*calls[nth], arrived)
        login = base64.b64encode(f"reunion:{password}".encode()).decode()
        headers = {"authorization": f"Basic {login}"}
        return self.client.post("/mail/events", event, "application/json", headers=headers)

    def _postmark(self, _, body, arrived):
        event = {"RecordType": "Delivery" if arrived else "Bounce", "Type": "HardBounce"}
        return event | {"Metadata": json.loads(body)["Metadata"]}

    def _brevo(self, _, body, arrived):
        custom = json.loads(body)["headers"]["X-Mailin-custom"]
        return {"event": "delivered" if arrived else "hard_bounce", "X-Mailin-custom": custom}

    def _mailgun(self, kind, body, arrived):
        form = email.message_from_bytes(f"Content-Type: {kind}\n\n".encode() + body).get_payload()
        fields = {each.get_param("name", header="content-disposition"): each for each in form}
        custom = {name[2:]: each.get_payload() for name, each in fields.items() if name[:2] == "v:"}
        signed = {"timestamp": "1", "token": "t"}
        signed["signature"] = hmac.new(b"signing", b"1t", "sha256").hexdigest()
        event = {"event": "delivered" if arrived else "failed", "severity": "permanent"}
        event |= {"user-variables": custom, "timestamp": 1, "recipient": "a@example.com"}
        return {"signature": signed, "event-data": event}


@pytest.fixture
def provider(request, settings, platform_client):
    with Provider(getattr(request, "param", "postmark"), platform_client) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"{server.name}://?{OPTIONS}&api_url=http://127.0.0.1:{server.server_port}/"
        settings.MAIL_PROVIDER, settings.ANYMAIL = server.name, mail.anymail(url, SECRET)
        settings.MAILERS = {"default": mail.mailer(url)}
        yield server
        server.shutdown()


def states(reservation):
    return [(each.what, each.state) for each in reservation.messages.all()]


def matters(reservation):
    return [each.kind for each in needs_attention(reservation)]


@pytest.mark.parametrize("provider", mail.PROVIDERS, indirect=True)
def test_a_bounce_reaches_the_desk_until_the_address_is_put_right(provider, desk_client):
    reservation = book()
    run_due()
    assert states(reservation) == [("confirmed", "sent")]
    assert any(b"invitation.ics" in body for _, body in provider.calls)
    assert provider.report(False, password="a guess").status_code == 400
    assert matters(reservation) == []

    assert provider.report(False).status_code == 200
    page = desk_client.get(f"/admin/desk/reservations/{reservation.pk}/").text
    assert "An email did not arrive" in page and "<strong>Did not arrive</strong>" in page

    right = Contact(reservation.name, reservation.phone, "right@example.com")
    correct_contact(reservation_id=reservation.pk, contact=right, actor=DESK)
    run_due()
    provider.report(True)
    assert matters(reservation) == []
    assert [(each.to, each.state) for each in reservation.messages.all()] == [
        (reservation.email, "bounced"),
        ("right@example.com", "delivered"),
    ]


def test_reports_that_come_twice_or_out_of_order_tell_the_desk_once(provider):
    reservation = book()
    run_due()
    amend(reservation, sitting="dinner-2")
    run_due()
    for arrived, nth in [(False, 0), (True, 0), (False, 1), (False, 1)]:
        provider.report(arrived, nth=nth)
    assert states(reservation) == [("confirmed", "bounced"), ("changed", "bounced")]
    assert matters(reservation) == ["tellGuest", "tellGuest", "bounced"]
    reservation.tasks.all().delete()
    provider.report(False)
    assert matters(reservation) == []


def test_a_dropped_hold_that_bounced_is_nobodys_work_and_erasing_forgets_it(provider):
    reservation = hold(actor=DESK)
    run_due()
    provider.report(False)
    assert matters(reservation) == ["tellGuest", "bounced"]
    cancel(reservation_id=reservation.pk, actor=DESK)
    assert matters(reservation) == []
    assert erase(reservation_ids=[reservation.pk], entry_ids=[], actor=DESK) == 1
    assert provider.report(False).status_code == 200
    assert not Message.objects.exists()


def test_a_guests_copy_lists_what_they_were_sent():
    reservation = book()
    run_due()
    write_guests_copy(records_of(reservation.email), file := io.BytesIO())
    copy = ZipFile(file).read("your-data.json").decode()
    assert f"Your table is confirmed · {reservation.email} · Sent" in copy


def test_a_providers_refusal_is_shown_without_its_words(provider, jixing):
    reservation = book()
    provider.status = 422
    provider.answer = {"ErrorCode": 300, "Message": f"Invalid 'To' address: '{reservation.email}'."}
    run_due()
    assert states(reservation) == [("confirmed", "failed")]
    assert matters(reservation) == ["tellGuest", "mail"]
    assert not jixing.jobs.filter(error__contains=reservation.email)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("[", 400),
        ("[]", 400),
        ('{"RecordType": "Bounce"}', 200),
        ('{"RecordType": "Bounce", "Metadata": null}', 400),
        ('{"RecordType": "Bounce", "Metadata": {"restaurant": "\\u0000", "message": 1}}', 200),
    ],
)
def test_an_event_that_is_broken_or_not_about_our_mail_changes_nothing(provider, body, status):
    provider.calls.append(("", b"restaurant /r/"))
    provider._postmark = lambda *_: body
    assert provider.report(False).status_code == status


def test_there_is_no_webhook_without_a_provider(platform_client):
    assert platform_client.post("/mail/events").status_code == 404


def test_a_mail_that_is_tried_again_is_one_row(time_machine):
    reservation = book()
    with mock.patch.object(EmailBackend, "send_messages", side_effect=SMTPServerDisconnected):
        run_due()
    assert states(reservation) == [("confirmed", "failed")]
    time_machine.move_to(later(minutes=1))
    run_due()
    assert states(reservation) == [("confirmed", "sent")]


def test_declining_the_invitation_reaches_the_restaurant_and_is_said_not_to_cancel(mailoutbox):
    reservation = book()
    run_due()
    [sent] = [each for each in mailoutbox if each.to == [reservation.email]]
    [event] = Calendar.from_ical(sent.alternatives[-1].content).events
    assert event["organizer"] == "mailto:tables@jixing.example"
    for text in (sent.body, event["description"]):
        assert "does not cancel your booking" in text and "并不会取消订位" in text
