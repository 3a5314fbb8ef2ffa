"""One person cannot hold a restaurant, and strangers at one address do not stop each other."""

import datetime as dt
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from booking.actions import reviews, send_receipt
from booking.actions.cancel import cancel
from booking.actions.check_receipt import reject_receipt
from booking.actions.join_waitlist import join_waitlist, leave_waitlist
from booking.actors import GUEST, Actor, Channel
from booking.guests import tidying
from booking.models import Reservation, Review, Task, TransferReceipt
from booking.ordering.orders import Contact
from booking.stock import limits
from festivals.models import Profile
from tenants.jobs.running import run_due
from tests.cms.guest.reading import fields, path, words
from tests.fixtures.bookings import (
    DESK,
    amend,
    book,
    catalog,
    day,
    edit,
    fresh,
    guest,
    hold,
    later,
    left,
    order,
    pay_cash,
    refusal,
    slot,
    wishes,
)
from tests.fixtures.tools import Agent

pytestmark = pytest.mark.usefixtures("jixing")

CARRIER = Actor(Channel.PAGE, address="203.0.113.7")
LIMITED = "RATE_LIMITED"


@pytest.fixture
def transfers(jixing, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    edit(Profile.objects.get(), transfer_details="DuitNow 000")


def booked(agent, contact=None, **wanted):
    """The status, or the refusal's code."""
    answer = agent.confirm(agent("reserveTable", **wishes(**wanted)), **vars(contact or guest()))
    return answer.get("status") or answer["error"]["code"]


def pdf():
    Image.new("RGB", (9, 9)).save(file := BytesIO(), "PDF")
    return file.getvalue()


def upload(reservation, content=None):
    receipt = SimpleUploadedFile("receipt.pdf", content or pdf())
    client = Client(headers={"host": "jixing.localhost"})
    return client.post(path(f"r/{reservation.token}/transfer/"), {"receipt": receipt})


def test_twelve_families_at_one_address_each_hold_a_table_and_the_next_is_given_the_phone():
    assert {booked(Agent()) for _ in range(12)} == {"held"}
    refused = refusal(hold, actor=CARRIER)
    assert (refused.code, catalog().phone in refused.message.en) == (LIMITED, True)
    assert (booked(Agent(), date=day(0)), booked(Agent("203.0.113.8"))) == ("held", "held")


def test_an_address_may_hold_half_of_a_large_sitting():
    others = sum(each.tables for each in catalog().slots_of(slot().day_sitting).values()) - 15
    edit(slot(), tables=40 - others)
    for _ in range(2):
        hold(actor=CARRIER, partySize=100, tables=10)
    assert refusal(hold, actor=CARRIER).code == LIMITED


def test_a_whole_ipv6_network_holds_forty_tables():
    def at(n, network="2001:db8:0:1", **wanted):
        return booked(Agent(f"{network}::{n + 1}"), date=day(n), **wanted)

    assert {at(n, partySize=100, tables=10) for n in range(4)} == {"held"}
    assert (at(4), at(4, "2001:db8:0:2")) == (LIMITED, "held")


def test_a_phone_holds_ten_tables_with_the_new_order_and_only_at_its_own_address():
    contact = guest()
    first = hold(actor=CARRIER, contact=contact, partySize=80, tables=8)
    assert booked(Agent(), contact, date=day(0), partySize=30) == LIMITED
    assert booked(Agent(), contact, date=day(0), partySize=20) == "held"
    assert booked(Agent("203.0.113.8"), contact) == "held"
    assert hold(contact=contact, actor=DESK).status == "held"
    pay_cash(first)
    assert booked(Agent(), contact) == "held"


def test_tables_without_a_deposit_count_for_an_hour(time_machine):
    edit(catalog().festival, deposit_kind="none")
    contact = guest()
    first = hold(contact=contact, partySize=90, tables=9)
    assert refusal(hold, contact=contact, partySize=20).code == LIMITED
    time_machine.move_to(later(minutes=61))
    second = hold(contact=contact, date=day(0), partySize=100, tables=10)
    assert refusal(amend, first, partySize=100, tables=10).code == LIMITED
    assert (first.status, second.status) == ("confirmed", "confirmed")


def test_tables_added_to_a_paid_booking_count_until_they_are_paid_for():
    contact = guest()
    first, second = book(contact=contact), book(contact=contact, date=day(0))
    first = amend(first, partySize=80, tables=8)
    assert refusal(amend, second, partySize=50, tables=5).code == LIMITED
    pay_cash(first, first.deposit - first.ledger.get().amount)
    assert amend(second, partySize=50, tables=5).table_count == 5


def test_moving_holds_into_one_sitting_is_limited_too():
    hold(actor=CARRIER, partySize=100, tables=10)
    elsewhere = hold(actor=CARRIER, date=day(0), partySize=30)
    assert refusal(amend, elsewhere, date=day()).code == LIMITED


def test_waitlist_offers_count_and_grow_only_within_the_limit():
    contact, entries = guest(), []
    for n in range(3):
        edit(slot(day(n)), tables=1, kept_back=0)
        blocker = hold(date=day(n), actor=DESK)
        entry = join_waitlist(catalog(), order(date=day(n)), contact=contact, actor=CARRIER)
        entries.append((entry, blocker))

    def offered(n):
        entry, blocker = entries[n]
        cancel(reservation_id=blocker.pk, actor=DESK)
        edit(slot(day(n)), tables=15)
        entry.refresh_from_db()
        return entry.reservation

    amend(offered(0), partySize=80, tables=8)
    second = offered(1)
    assert refusal(amend, second, partySize=80, tables=8).code == LIMITED
    amend(second, partySize=20)
    assert offered(2) is None


def test_twelve_families_at_one_address_may_all_wait():
    edit(slot(), tables=1, kept_back=0)
    hold(actor=DESK)
    for _ in range(12):
        entry = join_waitlist(catalog(), order(), contact=guest(), actor=CARRIER)
    assert entry.state == "waiting"


def test_past_ten_tables_an_address_has_two_hours_to_transfer(transfers, jixing_client):
    def chosen(reservation):
        address = path(f"r/{reservation.token}/transfer/")
        page = jixing_client.post(address, {"choose": "transfer"}, follow=True)
        return fresh(reservation).hold_until - reservation.created_at, "two hours" in words(page)

    assert chosen(hold(actor=CARRIER, partySize=90, tables=9)) == (dt.timedelta(days=1), False)
    assert chosen(last := hold(actor=CARRIER)) == (dt.timedelta(days=1), False)
    assert chosen(hold(actor=CARRIER)) == (dt.timedelta(hours=2), True)
    assert amend(last, partySize=20).hold_until <= later(hours=2)


def test_a_receipt_is_a_real_file_and_pauses_a_hold_once(transfers, time_machine):
    reservation = hold()
    for junk in (b"%PDF-", pdf()[:200]):
        assert "cannot be read" in words(upload(reservation, junk))
    assert fresh(reservation).lapses
    upload(reservation)
    assert not fresh(reservation).lapses
    reject_receipt(TransferReceipt.objects.get(), actor=DESK)
    until = fresh(reservation).lapses_at
    time_machine.move_to(until - dt.timedelta(minutes=1))
    upload(reservation)
    reject_receipt(TransferReceipt.objects.get(state="waiting"), actor=DESK)
    assert fresh(reservation).lapses_at == until
    time_machine.move_to(until)
    upload(reservation)
    assert (fresh(reservation).current_status, left()) == ("expired", 15)


def test_uploading_and_cancelling_cannot_fill_the_disk(transfers, monkeypatch, tmp_path):
    monkeypatch.setattr(send_receipt, "MOST_BYTES_A_DAY", 3 * len(pdf()))
    monkeypatch.setattr(send_receipt, "MOST_BYTES", 4 * len(pdf()))

    def status(actor):
        answer = upload(reservation := hold(actor=actor))
        cancel(reservation_id=reservation.pk, actor=GUEST)
        return answer.status_code

    assert [status(CARRIER) for _ in range(4)] == [303, 303, 303, 429]
    assert [status(None) for _ in range(2)] == [303, 429]
    assert len(list(tmp_path.rglob("*.pdf"))) == 4


def test_a_stranger_can_have_ten_mails_a_day_sent_to_a_mailbox(mailoutbox):
    for n in range(15):
        contact = Contact("Buy my pills", guest().phone, f"Vic.tim+{n}@example.com")
        cancel(reservation_id=hold(contact=contact).pk, actor=GUEST)
        run_due()
    assert (len(mailoutbox), Task.objects.count()) == (10, 0)
    real = Contact("Victim", guest().phone, "victim@example.com")
    book(contact=real)
    amend(hold(contact=real), partySize=11)
    run_due()
    assert ["confirmed" in mail.subject for mail in mailoutbox[10:]] == [True]
    assert Task.objects.get().about == "changed"


@pytest.mark.parametrize("deposit_kind", ["percent", "none"])
def test_mail_about_an_unpaid_booking_carries_nothing_that_was_typed(deposit_kind, mailoutbox):
    edit(catalog().festival, deposit_kind=deposit_kind)
    contact = Contact("Buy my pills", guest().phone, "victim@example.com")
    unpaid = hold(contact=contact, notes="See pills.example")
    run_due()
    cancel(reservation_id=unpaid.pk, actor=GUEST)
    run_due()
    theirs = [mail.message() for mail in mailoutbox if mail.to == [contact.email]]
    parts = [part.get_payload(decode=True) for mail in theirs for part in mail.walk()]
    assert unpaid.reference in theirs[-1]["Subject"]
    assert not [part for part in parts if part and b"pills" in part]


def test_a_short_note_hides_only_itself_and_a_paid_booking_hides_nothing(transfers, mailoutbox):
    held = amend(hold(notes="2"), partySize=11)
    run_due()
    assert ("Total, with" in mailoutbox[-1].body, "Notes" in mailoutbox[-1].body) == (True, False)
    pay_cash(held)
    run_due()
    assert held.name in [mail for mail in mailoutbox if mail.to == [held.email]][-1].body


def test_an_address_can_drop_only_so_many_unpaid_bookings_a_day(monkeypatch, time_machine):
    monkeypatch.setattr(limits, "MOST_DROPPED", 2)
    for dropped in (book(actor=CARRIER), hold(actor=CARRIER)):
        cancel(reservation_id=dropped.pk, actor=GUEST)
    cancel(reservation_id=hold(actor=CARRIER).pk, actor=GUEST)
    assert (booked(Agent()), booked(Agent("203.0.113.8"))) == (LIMITED, "held")
    time_machine.move_to(later(hours=25))
    assert booked(Agent()) == "held"


def test_an_address_can_join_and_leave_a_waitlist_only_so_often(monkeypatch):
    monkeypatch.setattr(limits, "MOST_DROPPED", 2)
    edit(slot(), tables=1, kept_back=0)
    hold(actor=DESK)

    def join(actor):
        return join_waitlist(catalog(), order(), contact=guest(), actor=actor)

    for _ in range(2):
        leave_waitlist(join(CARRIER))
    assert (refusal(join, CARRIER).code, join(DESK).state) == (LIMITED, "waiting")


def test_a_flood_of_reviews_pushes_out_its_own(monkeypatch):
    for name, value in {
        "TRIM_EVERY": 1,
        "MOST_REVIEWS_AT_AN_ADDRESS": 5,
        "MOST_REVIEWS": 8,
    }.items():
        monkeypatch.setattr(tidying, name, value)
    family = reviews.review_booking(catalog(), order(), actor=GUEST)
    for address, kept in (("203.0.113.7", 6), ("203.0.113.8", 8)):
        for _ in range(10):
            newest = Agent(address)("reserveTable", **wishes())
        assert Review.objects.count() == kept
    assert reviews.find_review(family.token) == family
    assert Agent().confirm(newest)["ok"]


def test_staff_are_told_of_a_crowd_and_release_it(transfers, desk_client, mailoutbox, time_machine):
    def listed():
        return "Unpaid holds are filling" in desk_client.get("/admin/money/attention/").text

    kept = [hold(actor=DESK, partySize=30), book(), hold()]
    upload(kept[-1])
    assert not listed()
    crowd = [hold(partySize=40), hold(partySize=30), late := hold()]
    assert listed()
    for _ in range(2):
        time_machine.move_to(later(minutes=5, seconds=1))
        run_due()
        hold(date=day(0))
    [mail] = [each for each in mailoutbox if each.to == [catalog().profile.email]]
    address = f"/admin/desk/sittings/{late.day_sitting_id}/unpaid/"
    assert address in mail.body
    ticked = fields(desk_client.get(address), "form:has([name=parties])")
    assert ticked["parties"] == [str(each.pk) for each in crowd]
    pay_cash(late)
    assert "2 holds are released" in desk_client.post(address, ticked, follow=True).text
    assert set(Reservation.objects.filter(status="cancelled")) == set(crowd[:2])
    assert not listed()
