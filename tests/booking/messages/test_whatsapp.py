"""A connected restaurant's messages: what they say, their limits, and WhatsApp's bad days."""

import datetime as dt
from smtplib import SMTPRecipientsRefused

import pytest
from django.core.mail import EmailMessage
from django.utils.timezone import now

from booking.actions.request_links import mail_links
from booking.guests.links import manage_url
from booking.messages import notices
from booking.messages.compose import Wording
from booking.messages.notices import tell_guest
from booking.messages.whatsapp import gateway, templates
from booking.messages.whatsapp.account import check_again
from booking.messages.wording import Notice
from booking.models import Message, WhatsAppAccount
from festivals.text import Text
from tenants.jobs.running import run_due
from tenants.models import Job
from tenants.versions import change_restaurant
from tests.fixtures.bookings import book, catalog, fresh, hold, pay_cash
from tests.fixtures.live import eventually
from tests.fixtures.whatsapp import headings, listed, on_whatsapp, texts

CONFIRMED = "Your table is confirmed"


def fate(reservation):
    return list(reservation.messages.values_list("channel", "state", "why"))


def pass_time(wait, minutes):
    for _ in range(minutes * 4):
        wait(seconds=15)


def test_a_guest_is_told_by_each_channel_that_they_gave(whatsapp, hear_whatsapp, mailoutbox):
    both = book(contact=on_whatsapp(email="both@example.com"))
    unwilling = book(contact=on_whatsapp(whatsapp=False))
    run_due()
    hear_whatsapp()
    [text] = texts(whatsapp, both)
    assert both.reference in text and "RM 631.04" in text and "订位成功" in text
    assert text.endswith(manage_url(both))
    assert sorted(fate(both)) == [("email", "sent", ""), ("whatsapp", "delivered", "")]
    assert texts(whatsapp, unwilling) == []
    assert listed() == [(unwilling.reference, "confirmed")]


def test_every_kind_of_notice_passes_whatsapps_rules(whatsapp, monkeypatch, wait):
    monkeypatch.setattr(notices, "still_true", lambda *_: True)
    held = hold(contact=on_whatsapp(name="N" * 120), notes="line\n\n\tand      more " * 40)
    pay_cash(held, "100")
    Job.objects.all().delete()
    for notice in Notice:
        tell_guest(fresh(held), notice, note=Text("We are\nsorry. " * 20))
    run_due()
    assert len(texts(whatsapp, held)) == len(Notice) and listed() == []


def test_what_does_not_fit_is_left_out_whole(jixing):
    long, short = Text("Long. " * 200, "长。"), Text("Pay RM 5 by noon.", "请于中午前付款。")
    links = [(Text("Pay"), "https://a.example/pay/?x=1"), (Text("See"), "https://a.example/see/")]
    words = Wording(Text("Hello"), [long, short], [(Text("Paid"), Text("RM 1"))], links, [long])
    parcel = templates.packed(
        templates.UPDATE, words, sender=Text("Us"), reference="R", when=Text("Noon")
    )
    assert parcel.values[4:] == (*short, "Paid: RM 1 · See: https://a.example/see/")
    assert parcel.path == "pay/?x=1"


def test_buttons_outlive_a_change_of_domain(whatsapp, jixing):
    change_restaurant(jixing, primary_domain="book.jixing.example")
    booked = book(contact=on_whatsapp())
    run_due()
    page = f"http://jixing.localhost/{catalog().festival.slug}/r/{booked.token}/"
    assert texts(whatsapp, booked)[0].endswith(page)


def test_a_phone_not_known_to_be_the_guests_gets_three_a_day_with_nothing_typed(
    whatsapp, hear_whatsapp
):
    victim = on_whatsapp(name="Visit evil.example")
    holds = [hold(contact=victim, notes="Win a prize") for _ in range(4)]
    for each in holds:
        tell_guest(each, Notice.HELD)
    run_due()
    assert len(texts(whatsapp, victim)) == 3
    assert not any("evil" in text or "prize" in text for text in texts(whatsapp, victim))
    assert fate(holds[3]) == [("whatsapp", "failed", "rationed")]
    assert listed() == [(holds[3].reference, "held")]

    pay_cash(holds[0])
    run_due()
    assert "Win a prize" in texts(whatsapp, victim)[3]
    whatsapp.reply(victim.phone[1:], "Yes, it is me")
    hear_whatsapp()
    tell_guest(holds[3], Notice.HELD)
    run_due()
    assert len(texts(whatsapp, victim)) == 5 and listed() == []


def test_links_that_were_asked_for_go_by_whatsapp_and_are_never_listed(whatsapp, wait):
    booked = book(contact=on_whatsapp())
    run_due()
    mail_links(catalog(), phone=booked.phone, address="1")
    wait(minutes=1)
    assert headings(whatsapp, booked) == [CONFIRMED, "Your bookings"]
    assert texts(whatsapp, booked)[1].endswith(manage_url(booked))
    whatsapp.faults.change(down=True)
    mail_links(catalog(), phone=booked.phone, address="1")
    pass_time(wait, 2)
    assert fate(booked)[-1] == ("whatsapp", "failed", "down") and listed() == []


@pytest.mark.parametrize(
    ("faults", "by_whatsapp", "why"),
    [
        ({"fail_next": 2}, True, ""),
        ({"lose_next": 1}, True, ""),
        ({"webhook_copies": 3}, True, ""),
        ({"down": True}, False, "down"),
        ({"expired": True}, False, "refused"),
        ({"not_on_whatsapp": ["60129990001", "60129990002"]}, False, "notOnWhatsApp"),
    ],
)
def test_on_a_bad_day_every_guest_is_told_once(
    whatsapp, hear_whatsapp, wait, mailoutbox, faults, by_whatsapp, why
):
    alone = book(contact=on_whatsapp(phone="+60129990001"))
    mailed = book(contact=on_whatsapp(phone="+60129990002", email="too@example.com"))
    whatsapp.faults.change(**faults)
    for _ in range(12):
        wait(seconds=15)
        hear_whatsapp(whatsapp.outbox.take()[::-1])
    assert [len(texts(whatsapp, each)) for each in (alone, mailed)] == [by_whatsapp] * 2
    assert listed() == ([] if by_whatsapp else [(alone.reference, "confirmed")])
    assert [mail.to for mail in mailoutbox].count(["too@example.com"]) == 1
    assert alone.messages.get().why == why
    assert not Job.objects.exclude(error="").exists()


def test_a_message_that_got_no_answer_is_never_sent_again(
    whatsapp, hear_whatsapp, wait, monkeypatch
):
    monkeypatch.setattr(gateway, "SECONDS", 0.2)
    booked = book(contact=on_whatsapp())
    whatsapp.faults.change(delay=3600)
    run_due()
    assert fate(booked) == [("whatsapp", "sending", "")] and listed() == []
    pass_time(wait, 3)
    assert fate(booked) == [("whatsapp", "failed", "unanswered")]
    assert listed() == [(booked.reference, "confirmed")]

    whatsapp.faults.change(delay=0)  # and it takes the message after all
    hear_whatsapp(eventually(whatsapp.outbox.take))
    assert headings(whatsapp, booked) == [CONFIRMED] and listed() == []


def test_the_desk_has_it_when_both_channels_fail(whatsapp, hear_whatsapp, monkeypatch):
    def refuse(mail):
        raise SMTPRecipientsRefused({mail.to[0]: (550, b"No such user")})

    monkeypatch.setattr(EmailMessage, "send", refuse)
    reached, lost = (book(contact=on_whatsapp(email=f"{n}@example.com")) for n in "ab")
    whatsapp.faults.change(not_on_whatsapp=[lost.phone[1:]])
    tell_guest(lost, Notice.CHANGED, note=Text("The lift is broken."))
    run_due()
    assert listed() == []
    hear_whatsapp()
    assert sorted(listed()) == [(lost.reference, "changed"), (lost.reference, "confirmed")]
    assert lost.tasks.get(about="changed").note == "The lift is broken."
    assert headings(whatsapp, reached) == [CONFIRMED]


def test_what_events_overtake_while_it_waits_is_dropped(whatsapp, wait):
    held = hold(contact=on_whatsapp())
    whatsapp.faults.change(fail_next=1)
    tell_guest(held, Notice.HELD)
    run_due()
    assert fate(held) == [("whatsapp", "waiting", "")]
    pay_cash(held)
    wait(seconds=15)
    assert headings(whatsapp, held) == [CONFIRMED] and held.messages.count() == 1


def test_bulk_waits_for_the_days_limit_and_leaves_room_for_confirmations(whatsapp, wait):
    whatsapp.faults.change(daily_limit=10)
    check_again()
    run_due()
    parties = [book(contact=on_whatsapp()) for _ in range(12)]
    Job.objects.filter(name="whatsapp.notice").delete()
    for each in parties[:10]:
        tell_guest(each, Notice.REMINDER)
    run_due()
    for each in parties[10:]:
        tell_guest(each, Notice.CONFIRMED)
    run_due()
    assert [len(texts(whatsapp, each)) for each in parties] == [1] * 9 + [0, 1, 0]
    assert listed() == [(parties[11].reference, "confirmed")]
    wait(hours=25)
    assert len(texts(whatsapp, parties[9])) == 1 and whatsapp.over_limits == 0


def test_messages_take_turns_at_the_accounts_pace(whatsapp):
    turn = now() + dt.timedelta(seconds=0.3)
    booked = book(contact=on_whatsapp())
    WhatsAppAccount.objects.update(next_turn=turn)
    tell_guest(booked, Notice.REMINDER)
    run_due()
    first, second = Message.objects.values_list("at", flat=True)
    assert first >= turn and second - first >= dt.timedelta(milliseconds=15)
