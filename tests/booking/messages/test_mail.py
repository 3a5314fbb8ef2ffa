import datetime as dt
import email
import email.policy
from dataclasses import replace
from smtplib import SMTPServerDisconnected
from unittest import mock

import pytest
from django.core.mail.backends.locmem import EmailBackend
from icalendar import Calendar
from wagtail.images.models import Image
from wagtail.images.tests.utils import get_test_image_file

from booking.actions.cancel import cancel
from booking.actions.request_links import mail_links
from booking.actors import GUEST
from booking.guests.links import manage_url
from booking.models import Task
from tenants.context import entered
from tenants.jobs.running import run_due
from tests.fixtures.bookings import (
    DESK,
    amend,
    book,
    catalog,
    day,
    edit,
    guest,
    hold,
    later,
    pay_cash,
)
from tests.fixtures.stripe import pay_online
from tests.fixtures.whatsapp import listed

pytestmark = pytest.mark.usefixtures("jixing")


@pytest.fixture
def mail(mailoutbox, time_machine):
    """Runs the jobs, perhaps at a later time, and gives what they sent as a mail program would."""

    def sent(at=None, to=None):
        if at:
            time_machine.move_to(at)
        mailoutbox.clear()
        run_due()
        wanted = (m for m in mailoutbox if (to in m.to if to else "@example.com" in m.to[0]))
        policy = email.policy.default
        return [email.message_from_bytes(m.message().as_bytes(), policy=policy) for m in wanted]

    return sent


def part(message, kind):
    return next((each for each in message.walk() if each.get_content_type() == kind), None)


def html(message):
    return part(message, "text/html").get_content()


def plain(message):
    return part(message, "text/plain").get_content()


def event(message):
    inline = part(message, "text/calendar")
    calendar = Calendar.from_ical(inline.get_content())
    assert Calendar.from_ical(part(message, "application/ics").get_content()) == calendar
    assert inline.get_param("method") == calendar["method"]
    return calendar["method"], *calendar.events


def before(reservation, **delta):
    return reservation.when.starts_at - dt.timedelta(**delta)


def test_a_booking_that_moves_and_is_cancelled_is_one_event(mail):
    reservation = book()
    [confirmed] = mail()
    amend(reservation, sitting="dinner-2")
    [moved] = mail()
    cancel(reservation_id=reservation.pk, actor=GUEST)
    [cancelled] = mail()

    methods, events = zip(*map(event, (confirmed, moved, cancelled)), strict=True)
    assert methods == ("REQUEST", "REQUEST", "CANCEL")
    assert len({(each["uid"], each["organizer"], each["attendee"]) for each in events}) == 1
    assert [each["sequence"] for each in events] == [0, 1, 2]
    assert [f"{each.start:%F %R %Z}" for each in events[:2]] == [
        f"{day()} 09:30 UTC",
        f"{day()} 12:15 UTC",
    ]
    assert "RM 631.04" in html(cancelled)


def test_mail_is_bilingual_and_in_the_restaurants_name_and_time(mail):
    reservation = book()
    [message] = mail()
    assert message["From"].addresses[0].display_name == "Ji Xing 吉星饭厅"
    assert message["Reply-To"] == "tables@jixing.example"
    assert f"Your table is confirmed 订位成功 · {reservation.reference}" in message["Subject"]
    for text in (html(message), part(message, "text/plain").get_content()):
        for fact in ("Reunion Eve", "除夕", "17:30", "RM 1,262.08", reservation.token):
            assert fact in text


def test_a_sitting_past_midnight_belongs_to_its_first_day_and_ends_on_the_next(mail):
    edit(catalog().sittings["dinner-2"], starts=dt.time(22, 30), ends=dt.time(0, 30))
    reservation = book(sitting="dinner-2")
    _, invited = event(*mail())
    zone = catalog().outlet.zone
    assert reservation.when.day.date.isoformat() == day()
    assert f"{invited.end.astimezone(zone):%F %R}" == f"{day(0)} 00:30"


def test_what_people_type_stays_text(mail):
    typed = '<b>Tan</b> "Boss"; Bcc: x@evil.example'
    edit(catalog().menus["10a"], name="<script>x</script>\r\nEND:VEVENT")
    book(contact=replace(guest(), name=typed), notes="</td><img src=x>")
    [message] = mail()
    assert not any(tag in html(message) for tag in ("<b>Tan", "<img src=x", "<script>x"))
    assert "&lt;b&gt;Tan" in html(message)
    assert typed in part(message, "text/plain").get_content()
    assert event(message)[1]["attendee"].params["CN"] == typed


def test_a_hold_is_chased_and_then_lapses_with_no_invitation(mail):
    reservation = hold()
    mail()
    [chaser] = mail(at=reservation.hold_until - dt.timedelta(minutes=5))
    [lapsed] = mail(at=reservation.hold_until)
    assert "deposit is due" in chaser["Subject"]
    assert f"/r/{reservation.token}/pay/" in html(chaser)
    assert "hold has ended" in lapsed["Subject"]
    assert not part(chaser, "text/calendar")


def test_a_hold_paid_just_before_its_chaser_is_not_chased(mail):
    reservation = hold()
    until = reservation.hold_until
    pay_cash(reservation)
    assert [m["Subject"].strip()[:23] for m in mail(at=until)] == ["Your table is confirmed"]


def test_reminders_go_at_the_owners_times_and_carry_no_invitation(mail):
    edit(catalog().profile, reminder_hours=[72, 5])
    reservation = book()
    mail()
    assert mail(at=before(reservation, hours=73)) == []
    for hours in (72, 5):
        [reminder] = mail(at=before(reservation, hours=hours))
        assert "Reminder" in reminder["Subject"]
        assert not part(reminder, "text/calendar")


def test_a_moved_booking_is_reminded_only_of_its_new_time(mail):
    old = book()
    new = amend(old, date=day(3))
    mail()
    assert mail(at=before(old, hours=47)) == []
    assert len(mail(at=before(new, hours=47))) == 1


def test_a_booking_cancelled_just_before_its_reminder_is_not_reminded(mail):
    reservation = book()
    cancel(reservation_id=reservation.pk, actor=GUEST)
    mail()
    assert mail(at=before(reservation, hours=47)) == []


def test_a_booking_made_after_its_reminder_time_gets_only_its_confirmation(mail, time_machine):
    time_machine.move_to(f"{day(-2)} 12:00+08:00")
    reservation = book()
    assert len(mail()) == 1
    assert mail(at=before(reservation, minutes=1)) == []


def test_an_unchosen_menu_is_chased_and_then_staff_are_told(mail):
    edit(catalog().festival, menu_later=True, menu_deadline_days=3)
    reservation = book(setId=None)
    mail()
    [chaser] = mail(at=before(reservation, days=5))
    assert "choose your menu" in chaser["Subject"]
    assert f"Choose the menu 选择套餐\n{manage_url(reservation, 'change/')}" in plain(chaser)
    mail(at=before(reservation, days=3))
    assert Task.objects.get().kind == "menuOverdue"


def test_a_guest_with_no_email_becomes_a_task_for_the_desk(mail):
    reservation = book(actor=DESK, contact=replace(guest(), email=""))
    cancel(reservation_id=reservation.pk, actor=DESK)
    assert mail() == []
    assert listed() == [(reservation.reference, "cancelled")]


def test_staff_get_each_booking_or_one_digest(mail):
    staff = catalog().profile.email
    first, second = book(), book()
    assert mail(to=staff) == []
    [digest] = mail(at=later(days=1), to=staff)
    assert first.reference in html(digest)
    assert second.reference in html(digest)
    edit(catalog().profile, staff_mail="each")
    third = book()
    [each] = mail(to=staff)
    assert third.reference in each["Subject"]


def test_a_cancelled_booking_is_not_new_to_staff(mail):
    staff = catalog().profile.email
    kept, dropped = book(), book()
    cancel(reservation_id=dropped.pk, actor=GUEST)
    [digest] = mail(at=later(days=1), to=staff)
    assert "1 new booking 1个新预订" in digest["Subject"]
    assert kept.reference in html(digest) and dropped.reference not in html(digest)
    cancel(reservation_id=book().pk, actor=GUEST)
    assert mail(at=later(days=1), to=staff) == []


def test_the_sums_of_a_hold_add_up(mail):
    reservation = hold(partySize=12)
    [chaser] = mail(at=reservation.hold_until - dt.timedelta(minutes=5))[-1:]
    for row in ("（含税费）: RM 1,514.50", "待付订金: RM 757.25", "到店支付: RM 757.25"):
        assert row in plain(chaser)


def test_a_refund_says_how_it_returns(mail, standin):
    cash, online = book(), hold()
    pay_online(standin, online)
    mail()
    for each in (cash, online):
        cancel(reservation_id=each.pk, actor=GUEST)
    said = {message["To"]: plain(message) for message in mail()}
    by_hand, by_stripe = "return RM 631.04 by transfer or in cash", "same card or account"
    assert by_hand in said[cash.email] and by_stripe not in said[cash.email]
    assert by_stripe in said[online.email] and by_hand not in said[online.email]


def test_a_phone_alone_sends_the_guest_their_own_links(mail):
    reservation, other = book(), book()
    mail()
    mail_links(catalog(), phone=reservation.phone, address="anyone")
    [links] = mail()
    assert links["To"] == reservation.email
    assert reservation.token in html(links)
    assert other.token not in html(links)


def test_a_retry_keeps_its_message_id(mail):
    book()
    with mock.patch.object(
        EmailBackend, "send_messages", side_effect=SMTPServerDisconnected
    ) as out:
        assert mail() == []
    [[[failed]], _] = out.call_args
    [sent] = mail(at=later(minutes=1))
    assert sent["Message-ID"] == failed.extra_headers["Message-ID"]


def test_one_worker_gives_each_restaurant_its_own_name_links_and_logo(orchid, jixing, mail):
    for restaurant in (jixing, orchid):
        with entered(restaurant):
            logo = Image.objects.create(title="Logo", file=get_test_image_file())
            edit(catalog().profile, logo=logo)
            book(date=day(2), sitting="lunch")
    for message, own, other in zip(mail(), (jixing, orchid), (orchid, jixing), strict=True):
        assert own.name in message["From"]
        assert f"http://{own.slug}.localhost/media/{own.slug}/" in html(message)
        assert other.slug not in html(message)
