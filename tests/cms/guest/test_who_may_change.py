"""A forwarded reference and phone show a booking and pay for it, and do nothing else."""

import datetime as dt
import re
from decimal import Decimal

import pytest
from django.test import Client

from booking.actions.cancel import cancel
from booking.actions.close_refund import mark_refunded
from booking.actors import GUEST
from booking.guests.links import lookup_token
from booking.models import Refund, Reservation
from booking.ordering.orders import Contact
from booking.payments.account import account_of
from cms.guest.urls import _reservation as routes
from festivals.models import Profile
from tenants.jobs.running import run_due
from tests.cms.guest.reading import fields, path, submit, words
from tests.fixtures.bookings import (
    DESK,
    book,
    edit,
    fresh,
    guest,
    hold,
    later,
    left,
    pay_cash,
    wishes,
)
from tests.fixtures.tools import Agent

pytestmark = pytest.mark.usefixtures("jixing")

VIP = {"setId": "10b", "seatingType": "vipRoom"}


def browser():
    return Client(headers={"host": "jixing.localhost"})


def whose(reservation):
    return {"reference": reservation.reference, "phone": reservation.phone}


def look_up(client, reservation):
    return client.post(path("find/"), whose(reservation), follow=True)


@pytest.fixture
def codes(mailoutbox):
    """Those mailed so far."""

    def mailed():
        run_due()
        return re.findall(r"Your code is (\d{6})", "".join(mail.body for mail in mailoutbox))

    return mailed


def cancelling(reservation, agent=None):
    """A function that confirms, and gives the status or the refusal's code."""
    agent = agent or Agent()
    review = agent("cancelReservation", **whose(reservation))

    def confirm(verification=""):
        answer = agent.confirm(review, verification=verification)
        return answer.get("status") or answer["error"]["code"]

    return confirm


def other_than(*codes):
    return next(each for each in ("000000", "111111", "222222", "333333") if each not in codes)


def test_a_stranger_is_asked_for_a_code_that_goes_to_the_family(codes, mailoutbox):
    family = book(**VIP)
    confirm = cancelling(family)
    assert confirm() == "CODE_REQUIRED"
    [code] = codes()
    assert mailoutbox[-1].to == [family.email]
    assert (confirm(other_than(code)), fresh(family).status) == ("CODE_REQUIRED", "confirmed")
    assert confirm(f" {code[:3]} {code[3:]}") == "cancelled"


def test_a_code_is_good_for_five_tries_ten_minutes_and_three_an_hour(codes, time_machine):
    family = book()
    confirm = cancelling(family)
    confirm()
    for _ in range(5):
        cancelling(family)(other_than(*codes()))
    assert confirm(codes()[0]) == "CODE_REQUIRED"
    confirm(), codes()
    time_machine.move_to(later(minutes=10))
    assert confirm(codes()[1]) == "CODE_REQUIRED"
    assert (confirm(), confirm(), len(codes())) == ("CODE_REQUIRED", "RATE_LIMITED", 3)
    assert confirm(codes()[2]) == "cancelled"


def test_a_code_serves_once_and_only_its_own_booking(codes):
    family, other, agent = book(), book(), Agent()
    review = agent("modifyReservation", **whose(family), partySize=11)
    assert agent.confirm(review)["error"]["field"] == "verification"
    [code] = codes()
    assert cancelling(other)(code) == "CODE_REQUIRED"
    assert agent.confirm(review, verification=code)["ok"]
    assert cancelling(family)(code) == "CODE_REQUIRED"


def test_a_guest_with_no_email_is_told_to_call(codes):
    family, agent = book(actor=DESK, contact=Contact("Ah Ma", guest().phone)), Agent()
    error = agent.confirm(agent("cancelReservation", **whose(family)))["error"]
    assert (error["code"], "please call" in error["message"], codes()) == (
        "CODE_REQUIRED",
        True,
        [],
    )


def test_the_browser_that_booked_or_opened_the_link_needs_no_code():
    booker = Agent()
    made = booker.confirm(booker("reserveTable", **wishes()))
    assert cancelling(Reservation.objects.get(reference=made["reference"]), booker)() == "cancelled"
    opener, family, other = Agent(), book(), book()
    opener.client.get(path(f"r/{family.token}/"))
    assert cancelling(other, opener)() == "CODE_REQUIRED"
    assert cancelling(family, opener)() == "cancelled"


def test_the_page_asks_for_the_code_and_a_double_click_sends_one(codes):
    family, client = book(), browser()
    review = submit(client, look_up(client, family), "form[action$='cancel/']")
    assert "we will ask for a code" in words(review)
    for _ in range(2):
        asked = submit(client, review, confirm="yes")
    assert "six-digit code" in words(asked) and "verification" in fields(asked)
    assert family.token not in review.text + asked.text
    [code] = codes()
    assert "is cancelled" in words(submit(client, asked, confirm="yes", verification=code))


@pytest.mark.parametrize("make", [hold, book])
def test_no_address_of_a_lookup_gives_the_private_link(make, standin):
    edit(Profile.objects.get(), transfer_details="DuitNow 000")
    family, client, shut = make(), browser(), set()
    found = look_up(client, family)
    assert family.reference in words(found)
    home = found.request["PATH_INFO"]
    for route in routes:
        for ask in (client.get, client.post):
            answer = ask(f"{home}{route.pattern}")
            run_due()
            assert family.token not in answer.text + str(answer.headers), route.name
            shut |= {route.name} if answer.status_code == 404 else set()
    assert shut == {"receipts", "accept", "decline", "invitation", "next_year"}
    asked = {"destination": '{"view": "manage"}', "reservation": lookup_token(family)}
    assert client.post(path("view/"), asked).json()["url"] == home
    assert "bookings" not in client.cookies
    assert client.get(path(f"r/{family.pk}~{'0' * 32}/")).status_code == 404


def test_new_contact_details_replace_the_links_and_keep_the_calendar_event(desk_client, mailoutbox):
    agent = Agent()
    review = agent("reserveTable", **wishes())
    agent.confirm(review)
    family = Reservation.objects.get()
    pay_cash(family)

    def uid():
        calendar = browser().get(path(f"r/{fresh(family).token}/invitation.ics"))
        return re.search(r"UID:\S+", calendar.text)[0]

    before, address = uid(), f"/admin/desk/reservations/{family.pk}/contact/"
    typed = {"name": "Mdm Tan", "phone": family.phone, "email": family.email}
    desk_client.post(address, typed)
    assert fresh(family).token == family.token
    desk_client.post(address, typed | {"phone": "016-220 1133"})
    for old in (family.token, lookup_token(family)):
        assert agent.client.get(path(f"r/{old}/")).status_code == 404
    assert "manageUrl" not in agent.confirm(review)
    assert cancelling(fresh(family), agent)() == "CODE_REQUIRED"
    run_due()
    assert any(fresh(family).token in mail.body for mail in mailoutbox)
    assert uid() == before


def reinstate(desk_client, reservation):
    address = f"/admin/desk/reservations/{reservation.pk}/act/"
    return desk_client.post(address, {"action": "reinstate"}, follow=True).text


def test_staff_reinstate_a_booking_with_the_money_that_they_still_hold(
    desk_client, mailoutbox, time_machine
):
    family = book(**VIP)
    time_machine.move_to(family.when.starts_at - dt.timedelta(days=3))
    desk_client.force_login(desk_client.user, "django.contrib.auth.backends.ModelBackend")
    cancel(reservation_id=family.pk, actor=GUEST)
    run_due()
    assert (
        account_of(fresh(family)).owed == account_of(fresh(family)).forfeited == Decimal("373.52")
    )
    assert "Reinstated" in reinstate(desk_client, family)
    account = account_of(fresh(family))
    assert (account.credit, account.owed, account.due) == (Decimal("747.04"), 0, 0)
    assert (fresh(family).status, left(seating="vipRoom")) == ("confirmed", 0)
    assert "dealt with this already" in reinstate(desk_client, family)
    run_due()
    assert "confirmed" in mailoutbox[-1].subject


def test_a_refund_that_was_made_is_asked_for_again_and_a_taken_table_is_not_sold_twice(desk_client):
    family = book(**VIP)
    cancel(reservation_id=family.pk, actor=GUEST)
    mark_refunded(Refund.objects.get().pk, method="cash", actor=DESK)
    newcomer = hold(**VIP)
    assert "is full" in reinstate(desk_client, family)
    assert fresh(family).status == "cancelled"
    cancel(reservation_id=newcomer.pk, actor=GUEST)
    reinstate(desk_client, family)
    assert (fresh(family).status, account_of(fresh(family)).due) == ("confirmed", family.deposit)


def test_an_unpaid_hold_comes_back_as_a_hold(desk_client):
    family = hold()
    cancel(reservation_id=family.pk, actor=DESK)
    reinstate(desk_client, family)
    assert (fresh(family).status, fresh(family).hold_until > later(hours=23)) == ("held", True)


def test_the_right_pair_works_whatever_others_at_the_address_mistyped():
    family = book()
    answers = [
        Agent().error("getReservation", reference=f"QQQ{n:02}", phone=guest().phone)["code"]
        for n in range(11)
    ]
    assert answers == ["NOT_FOUND"] * 10 + ["RATE_LIMITED"]
    assert Agent()("getReservation", **whose(family))["ok"]


@pytest.mark.parametrize(("known", "tries"), [("reference", 10), ("phone", 20)])
def test_guessing_the_other_half_is_stopped_from_any_address(known, tries):
    family = book()
    for n in range(tries):
        guess = {"reference": f"QQQ{n:02}", "phone": guest().phone, known: whose(family)[known]}
        Agent(f"198.51.100.{n}").error("getReservation", **guess)
    assert Agent().error("getReservation", **whose(family))["code"] == "RATE_LIMITED"
    assert browser().get(path(f"r/{family.token}/")).status_code == 200


def test_misses_are_counted_for_a_whole_ipv6_network():
    def miss(address, n):
        return Agent(address).error("getReservation", reference=f"QQQ{n:02}", phone=guest().phone)

    for n in range(10):
        miss(f"2001:db8::{n + 1}", n)
    assert miss("2001:db8::ffff:1", 10)["code"] == "RATE_LIMITED"
    assert miss("2001:db8:0:1::1", 11)["code"] == "NOT_FOUND"
