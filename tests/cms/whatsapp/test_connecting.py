"""The owner connects a Cloud API account."""

import io
from dataclasses import asdict
from zipfile import ZipFile

from django.core import serializers
from django.urls import reverse

from booking.desk.attention import needs_attention
from booking.messages.whatsapp.account import line_of
from booking.models import WhatsAppAccount
from cms.privacy.export import write_everything
from tenants.jobs.running import run_due
from tenants.models import Job
from tests.fixtures.bookings import book
from tests.fixtures.whatsapp import LINE, listed, on_whatsapp, texts

SCREEN = "/admin/whatsapp/"


def enter(client, **changes):
    response = client.post(SCREEN, asdict(LINE) | changes)
    run_due()
    return response


def test_details_are_stored_encrypted_and_never_shown_again(owner_client, graph):
    assert "WhatsApp is not connected" in owner_client.get(SCREEN).text
    enter(owner_client, token=f" {LINE.token}\u200e\n")
    screen = owner_client.get(SCREEN).text
    assert "WhatsApp is connected" in screen and screen.count('data-status="APPROVED"') == 5
    stored = serializers.serialize("json", [*WhatsAppAccount.objects.all(), *Job.objects.all()])
    assert not any(secret in screen + stored for secret in (LINE.token, LINE.app_secret))
    write_everything(export := io.BytesIO())
    assert not any("whatsappaccount" in name for name in ZipFile(export).namelist())

    enter(owner_client, number_id="3002", token="", app_secret="")
    line = line_of(WhatsAppAccount.objects.get())
    assert (line.number_id, line.token) == ("3002", LINE.token)


def test_a_mistake_is_named_and_nothing_typed_is_lost(owner_client, graph):
    screen = enter(owner_client, number_id="+60 3-2000 0000").text
    assert "It is not the phone number itself" in screen and LINE.token in screen
    assert not WhatsAppAccount.objects.exists()

    enter(owner_client, token="a-wrong-token")
    assert "WhatsApp says: The access token is not valid" in owner_client.get(SCREEN).text
    assert [each.kind for each in needs_attention()] == ["whatsappRefused"]


def test_messages_are_listed_until_their_template_is_approved(owner_client, graph, hear_whatsapp):
    graph.faults.change(slow_review=True)
    enter(owner_client)
    assert owner_client.get(SCREEN).text.count("Waiting for approval") == 5
    early = book(contact=on_whatsapp())
    run_due()
    assert listed() == [(early.reference, "confirmed")]
    assert "not approved this template" in owner_client.get(reverse("whatsapp:to_send")).text

    graph.review("APPROVED")
    graph.review("REJECTED", "invitation")
    hear_whatsapp()
    assert "Incorrect category" in owner_client.get(SCREEN).text
    late = book(contact=on_whatsapp())
    run_due()
    assert len(texts(graph, late)) == 1


def test_connecting_outlasts_an_outage(owner_client, graph, wait):
    graph.faults.change(fail_next=1)
    enter(owner_client)
    assert "WhatsApp is not answering" in owner_client.get(SCREEN).text
    wait(seconds=61)
    assert "WhatsApp is connected" in owner_client.get(SCREEN).text


def test_disconnecting_leaves_what_waits_to_the_desk(owner_client, whatsapp):
    booked = book(contact=on_whatsapp())
    owner_client.post(reverse("whatsapp:disconnect"))
    run_due()
    assert not WhatsAppAccount.objects.exists() and texts(whatsapp, booked) == []
    assert listed() == [(booked.reference, "confirmed")]


def test_a_new_secret_key_asks_for_the_details_again(whatsapp, settings):
    settings.SECRET_KEY = "another"
    booked = book(contact=on_whatsapp())
    run_due()
    assert listed() == [(booked.reference, "confirmed")]
    assert WhatsAppAccount.objects.get().state == "refused"
