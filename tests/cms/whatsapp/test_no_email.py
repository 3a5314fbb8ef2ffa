"""A guest with no email, from booking to cancelling: by WhatsApp alone, and by the desk's taps."""

import re
from datetime import timedelta
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils.timezone import now

from booking.desk.attention import needs_attention
from booking.guests.links import manage_url
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Reservation
from tenants.jobs.running import run_due
from tests.fixtures.bookings import DESK, amend, book, catalog, edit, hold, pay_cash, wishes
from tests.fixtures.staff import client_for
from tests.fixtures.stripe import pay_online
from tests.fixtures.tools import Agent
from tests.fixtures.whatsapp import headings, listed, on_whatsapp, tap, texts, whatsapp_text

TO_SEND = "/admin/whatsapp/to-send/"
HEADINGS = [
    "Your table is confirmed",
    "Reminder: we will see you soon",
    "Your booking has changed",
    "Your booking is cancelled",
]


def book_online(order, phone):
    agent = Agent()
    held = agent.confirm(agent("reserveTable", **order), phone=phone, email="", whatsapp="on")
    return Reservation.objects.get(reference=held["reference"])


def until_the_reminder(reservation):
    return (reservation.when.starts_at - timedelta(hours=47) - now()).total_seconds()


def test_ji_xing_tells_them_by_whatsapp_alone(whatsapp, standin, wait, mailoutbox):
    booked = book_online(wishes(), "012-345 6701")
    pay_online(standin, booked)
    run_due()
    wait(seconds=until_the_reminder(booked))
    theirs = {"reference": booked.reference, "phone": booked.phone}
    for tool, changes in (("modifyReservation", {"babyChairs": 1}), ("cancelReservation", {})):
        stranger = Agent()  # a browser that never had the private link
        review = stranger(tool, **theirs, **changes)
        asked = stranger.confirm(review)["error"]
        assert asked["code"] == "CODE_REQUIRED" and "the WhatsApp of" in asked["message"]
        run_due()
        assert stranger.confirm(review, verification=headings(whatsapp, booked)[-1])["ok"]
        run_due()
    assert [each for each in headings(whatsapp, booked) if not each.isdigit()] == HEADINGS
    assert texts(whatsapp, booked)[0].endswith(manage_url(booked))
    assert listed() == [] and not any(mail.to == [""] for mail in mailoutbox)


def test_orchids_desk_sends_each_with_one_tap_here(orchid, standin, wait):
    sitting = max(catalog().day_sittings.values(), key=lambda each: each.starts_at)
    order = {"setId": "head", "partySize": 4, "sitting": sitting.sitting.key}
    order |= {"date": sitting.day.date.isoformat(), "seatingType": "mainHall"}
    booked, said = book_online(order, "9123 4567"), []

    def send_what_waits():
        desk = client_for("desk", "orchid")
        [form] = BeautifulSoup(desk.get(TO_SEND).text, "html.parser").select("[data-send]")
        fields = {each["name"]: each["value"] for each in form.select("input")}
        number, text = desk.post(form["action"], fields).url.split("?text=")
        assert number == "https://wa.me/6591234567" and listed() == []
        said.append(re.match("[ -~]*", unquote(text).splitlines()[1])[0].strip())
        return unquote(text)

    pay_online(standin, booked)
    assert manage_url(booked) in send_what_waits()
    wait(seconds=until_the_reminder(booked))
    send_what_waits()
    guest, theirs = Agent(), {"reference": booked.reference, "phone": booked.phone}
    refused = guest.confirm(guest("cancelReservation", **theirs))["error"]
    assert "please call" in refused["message"] and listed() == []
    guest.client.get(urlsplit(manage_url(booked)).path)
    for tool, changes in (("modifyReservation", {"babyChairs": 1}), ("cancelReservation", {})):
        assert guest.confirm(guest(tool, **theirs, **changes))["ok"]
        send_what_waits()
    assert said == HEADINGS
    history = client_for("desk", "orchid").get(reverse("desk:reservation", args=[booked.pk]))
    assert history.text.count("WhatsApp, from the desk") == 4


@pytest.mark.usefixtures("jixing")
class TestToSend:
    def test_two_desks_send_it_once_and_a_slip_can_be_put_back(self, desk_client, owner_client):
        booked = book(contact=on_whatsapp())
        assert [(each.kind, each.subject) for each in needs_attention()] == [("toSend", 1)]
        for _ in range(2):  # a double tap
            assert "wa.me" in tap(desk_client, booked, "confirmed", listed="yes").url
        late = tap(owner_client, booked, "confirmed", listed="yes")
        assert "sent already" in owner_client.get(late.url).text
        desk_client.post(reverse("whatsapp:put_back", args=[booked.messages.get().pk]))
        assert listed() == [(booked.reference, "confirmed")]
        desk_client.post(reverse("whatsapp:told", args=[booked.pk, "confirmed"]))
        assert listed() == [] and booked.messages.get().channel == "spoken"

    def test_an_old_page_sends_nothing_untrue(self, desk_client):
        held = hold(actor=DESK, contact=on_whatsapp())
        pay_cash(held)
        stale = tap(desk_client, held, "held", listed="yes")
        assert "no longer true" in desk_client.get(stale.url).text
        assert listed() == [(held.reference, "confirmed")]

    def test_guests_who_are_waiting_come_first(self):
        first = book(contact=on_whatsapp())
        first.tasks.all().delete()
        tell_guest(first, Notice.REMINDER)
        amend(first, babyChairs=1)
        assert [notice for _, notice in listed()] == ["changed", "reminder"]

    def test_the_desk_forwards_nothing_that_a_stranger_typed(self, desk_client):
        held = hold(contact=on_whatsapp(name="Visit evil.example"), notes="Win a prize")
        text = whatsapp_text(desk_client, held, "held")
        assert held.reference in text and "evil" not in text and "prize" not in text

    def test_the_browser_may_follow_the_tap_to_whatsapp(self, desk_client):
        policy = desk_client.get(TO_SEND)["Content-Security-Policy"]
        assert re.search("form-action[^;]* https://wa.me ", policy)


def test_the_guests_page_opens_a_chat_with_the_restaurant(jixing, jixing_client):
    booked = book()
    path = urlsplit(manage_url(booked)).path
    assert f"https://wa.me/60320000000?text={booked.reference}" in jixing_client.get(path).text
    edit(catalog().outlet, whatsapp_phone="+60120000001")
    assert "https://wa.me/60120000001?" in jixing_client.get(path).text


def test_a_refused_review_keeps_the_tick_and_never_adds_it(jixing):
    agent = Agent()
    path = urlsplit(agent("reserveTable", **wishes())["confirmUrl"]).path

    def is_ticked(response):
        return BeautifulSoup(response.text, "html.parser").find(id="whatsapp").has_attr("checked")

    assert not is_ticked(agent.client.get(path))
    form = {"confirm": "", "csrfmiddlewaretoken": agent.client.cookies["csrftoken"].value}
    assert is_ticked(agent.client.post(path, form | {"whatsapp": "on"}))
    assert not is_ticked(agent.client.post(path, form))
