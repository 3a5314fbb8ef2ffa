"""What guests send to the connected number, and the webhook that brings it."""

import hmac
import json

import pytest
from django.test import Client
from django.urls import reverse
from pywa import WhatsApp, types, utils

from booking.desk.attention import needs_attention
from booking.erasure import erase
from booking.messages.notices import tell_guest
from booking.messages.whatsapp.account import verify_token
from booking.messages.wording import Notice
from booking.models import Reply, Stop
from tenants.jobs.running import run_due
from tests.fixtures.bookings import DESK, amend, book, fresh
from tests.fixtures.whatsapp import LINE, headings, listed, on_whatsapp, tap, texts

WEBHOOK = "/whatsapp/webhook"


@pytest.fixture
def booked(whatsapp):
    reservation = book(contact=on_whatsapp())
    run_due()
    return reservation


def replies():
    return [each.subject.text for each in needs_attention() if each.kind == "reply"]


def post_signed(client, body):
    digest = hmac.digest(LINE.app_secret.encode(), body.encode(), "sha256").hex()
    headers = {"X-Hub-Signature-256": f"sha256={digest}"}
    return client.post(WEBHOOK, body, "application/json", headers=headers)


def test_we_are_coming_shows_on_the_door_list_until_they_move(
    booked, whatsapp, hear_whatsapp, desk_client
):
    def door():
        return desk_client.get(reverse("desk:door", args=[fresh(booked).day_sitting_id])).text

    tell_guest(booked, Notice.REMINDER)
    run_due()
    assert "✓ Coming" not in door()
    whatsapp.reply(booked.phone[1:])
    hear_whatsapp()
    assert "✓ Coming" in door() and replies() == []

    amend(booked, sitting="dinner-2")
    whatsapp.reply(booked.phone[1:])  # on the old reminder
    hear_whatsapp()
    assert "✓ Coming" not in door() and replies() == ["We are coming 准时出席"]


def test_a_reply_reaches_the_desk_once_and_stays_in_the_history(
    booked, whatsapp, hear_whatsapp, desk_client
):
    whatsapp.faults.change(webhook_copies=2)
    whatsapp.reply(booked.phone[1:], "Please don't stop the <b>lift</b>")
    hear_whatsapp()
    shown = "stop the &lt;b&gt;lift"
    assert desk_client.get(reverse("money:attention")).text.count(shown) == 1
    desk_client.post(reverse("whatsapp:answered", args=[Reply.objects.get().pk]))
    assert replies() == [] and not Stop.objects.exists()
    history = desk_client.get(reverse("desk:reservation", args=[booked.pk])).text
    assert shown in history and "Delivered" in history


def test_stop_is_obeyed_until_that_phone_says_start(
    booked, whatsapp, hear_whatsapp, desk_client, jixing_client, wait
):
    whatsapp.reply(booked.phone[1:], " Ｓtop! ")
    stop = whatsapp.outbox.take()
    hear_whatsapp(stop)
    again = book(contact=on_whatsapp(phone=booked.phone))  # ticking the box anew undoes nothing
    run_due()
    assert len(texts(whatsapp, booked)) == 1 and listed() == [(again.reference, "confirmed")]
    assert "They replied STOP" in desk_client.get(reverse("whatsapp:to_send")).text
    assert tap(desk_client, again, "confirmed").url.startswith("/admin/")

    wait(seconds=5)
    whatsapp.reply(booked.phone[1:], "START")
    hear_whatsapp()
    came_late = stop[-1].body.replace("wamid.", "earlier.")
    assert post_signed(jixing_client, came_late).status_code == 200
    tell_guest(again, Notice.REMINDER)
    run_due()
    assert headings(whatsapp, booked)[-1] == "Reminder: we will see you soon"


def test_erasure_takes_the_replies_and_keeps_the_stop(booked, whatsapp, hear_whatsapp, wait):
    for words in ("My mother is 90", "退订"):
        whatsapp.reply(booked.phone[1:], words)
    hear_whatsapp()
    wait(days=400)
    erase(reservation_ids=[booked.pk], entry_ids=[], actor=DESK)
    assert not Reply.objects.exists() and not booked.messages.exists()
    assert Stop.objects.get().stopped


def test_the_webhook_takes_only_what_whatsapp_signed(booked, whatsapp, jixing_client):
    genuine = whatsapp.outbox.take()[-1]
    for headers in ({}, {"X-Hub-Signature-256": "sha256=é"}):
        forged = jixing_client.post(WEBHOOK, genuine.body, "application/json", headers=headers)
        assert forged.status_code == 403
    other = Client(headers={"Host": "orchid.localhost"}).post(
        WEBHOOK, genuine.body, "application/json"
    )
    assert other.status_code == 404
    for body in ("", "[]", '{"entry": [{"changes": [1]}]}'):
        assert post_signed(jixing_client, body).status_code == 400
    another_number = genuine.body.replace(f'"{LINE.number_id}"', '"9"')
    assert post_signed(jixing_client, another_number).status_code == 200
    assert booked.messages.get().state == "sent"

    asked = {"hub.verify_token": verify_token(), "hub.challenge": "42"}
    assert jixing_client.get(WEBHOOK, asked).text == "42"
    assert jixing_client.get(WEBHOOK, asked | {"hub.verify_token": "x"}).status_code == 403


def test_reports_that_come_together_are_all_read(booked, whatsapp, jixing_client):
    update = json.loads(whatsapp.outbox.take()[0].body)
    statuses = update["entry"][0]["changes"][0]["value"]["statuses"]
    statuses += [statuses[0] | {"status": each} for each in ("read", "failed", "delivered")]
    statuses.insert(0, {"status": "sent", "biz_opaque_callback_data": "someone else's"})
    assert post_signed(jixing_client, json.dumps(update)).status_code == 200
    assert booked.messages.get().state == "read" and listed() == []


def test_pywa_reads_the_stand_ins_webhooks_as_whatsapps_own(booked, whatsapp):
    whatsapp.reply(booked.phone[1:], "Hello")
    *_, report, reply = whatsapp.outbox.take()
    signature = report.headers["X-Hub-Signature-256"]
    assert utils.webhook_updates_validator(LINE.app_secret, report.body.encode(), signature)
    status = types.MessageStatus.from_update(WhatsApp(), json.loads(report.body))
    assert (status.status, status.tracker) == ("delivered", str(booked.messages.get().key))
    assert types.Message.from_update(WhatsApp(), json.loads(reply.body)).text == "Hello"
