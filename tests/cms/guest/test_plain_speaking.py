"""A page says how things stand: what is full, what is paid, and what is being agreed to."""

import pytest
from django.db.models import F

from booking.actions.arrive import seat
from booking.guests.links import manage_url
from festivals.models import Slot
from tenants.versions import raise_version
from tests.cms.guest.reading import path, soup, submit, words
from tests.fixtures.bookings import DESK, book, catalog, day, edit, slot, wishes
from tests.fixtures.large import large_festival

pytestmark = pytest.mark.usefixtures("jixing")
VIP = {"setId": "10b", "seatingType": "vipRoom"}


def keep_back(slots):
    slots.update(kept_back=F("tables"))
    raise_version()


def test_the_live_grid_says_when_the_last_table_has_gone(jixing_client):
    keep_back(Slot.objects.exclude(pk=slot(seating="vipRoom").pk))
    assert "fully booked" not in words(jixing_client.get(path("days/")), "#grid")
    book(**VIP)
    said = words(jixing_client.get(path("days/")), "#grid")
    assert said.startswith("We are fully booked. Choose a sitting to join its waitlist.")
    edit(catalog().festival, waitlist=False)
    assert words(jixing_client.get(path("days/")), "#grid").startswith("We are fully booked. 所有")


def test_a_week_that_is_full_does_not_speak_for_the_others(jixing_client):
    large_festival()
    keep_back(Slot.objects.all())
    assert "These days are fully booked" in words(jixing_client.get(path("days/")), "#grid")


def test_a_seating_that_cannot_be_had_is_marked(jixing_client):
    book(**VIP)
    for set_id, state in (("10b", "full"), ("10a", "closed")):
        form = jixing_client.get(path("book/"), wishes(setId=set_id))
        for answer in (form, submit(jixing_client, form, intent="total")):
            assert soup(answer).select_one("#note-vipRoom > span")["class"] == [state]
            assert soup(answer).select_one("#note-mainHall > span")["class"] == ["open"]


def test_the_waitlist_shows_the_terms_that_it_asks_agreement_to(jixing_client):
    book(**VIP)
    joining = submit(jixing_client, jixing_client.get(path("book/"), wishes(**VIP)), intent="wait")
    assert "有位时应付订金RM 747.04" in words(joining)
    assert catalog().terms().refund_text().en in words(joining)
    assert "country code" in words(joining, ".fields > :has(#phone)")


def test_a_change_shows_what_is_paid_and_why_more_is_asked(jixing_client):
    form = jixing_client.get(manage_url(book(), "change/"))
    review = submit(jixing_client, form, intent="review", partySize="12")
    assert "Paid already 已付RM 631.04" in words(review)
    changed = words(submit(jixing_client, review, confirm="yes"))
    assert "With this change, the deposit comes to RM 757.25." in changed
    assert "待付订金RM 126.21" in changed


def test_a_seated_party_sees_what_is_left_to_pay(jixing_client, time_machine):
    mine = book()
    time_machine.move_to(mine.when.starts_at)
    seat(reservation_id=mine.pk, actor=DESK)
    assert "到店支付RM 631.04" in words(jixing_client.get(manage_url(mine)))


def test_a_fault_in_the_party_size_stands_beside_it(jixing_client):
    form = jixing_client.get(path(f"book/?date={day()}&sitting=dinner-1"))
    refused = submit(jixing_client, form, intent="review", partySize="lots")
    assert words(refused, "#partySize-error") == "Give a whole number. 请填写整数。"
