"""Reviews, holds and the limits on them."""

import pytest

from booking.actions import reviews
from booking.actors import GUEST
from booking.models import Reservation, Review
from booking.ordering.inputs import parse
from booking.ordering.orders import Change
from tenants.jobs.running import run_due
from tests.fixtures.bookings import (
    DESK,
    amend,
    book,
    catalog,
    confirm,
    edit,
    fresh,
    hold,
    later,
    left,
    order,
    pay_cash,
    refusal,
    slot,
)

pytestmark = pytest.mark.usefixtures("jixing")


def review(**fields):
    return reviews.review_booking(catalog(), order(**fields), actor=GUEST)


def test_a_review_holds_nothing_until_it_is_confirmed():
    opened = review()
    assert left() == 15
    assert (confirm(opened).reservation.status, left()) == ("held", 14)


def test_confirming_twice_acts_once_and_keeps_links_from_another_browser():
    opened = review()
    first = confirm(opened).as_result()
    assert confirm(opened).as_result() == first
    other = confirm(opened, browser="another").as_result()
    assert other == {"ok": True, "status": "held", "alreadyConfirmed": True}
    assert left() == 14


def test_a_raised_price_makes_a_review_stale_and_leaves_older_bookings_alone():
    older, opened = book(), review()
    edit(catalog().menus["10a"], price=1188)
    refused = refusal(confirm, opened)
    assert (refused.code, refused.details["total"]) == ("STALE_REVIEW", "1378.08")
    assert (str(fresh(older).total), left()) == ("1262.08", 14)
    renewed = reviews.find_review(refused.details["confirmUrl"].split("/")[-2])
    assert str(confirm(renewed).reservation.total) == "1378.08"


def test_a_review_of_a_reservation_that_has_changed_since_is_stale():
    reservation = book()
    opened = reviews.review_change(reservation, parse(Change, {"partySize": 12}), actor=GUEST)
    amend(reservation, notes="A birthday")
    assert refusal(confirm, opened).code == "STALE_REVIEW"
    assert fresh(reservation).party_size == 10


def test_a_review_of_a_refund_is_stale_once_the_refund_differs():
    reservation = hold()
    opened = reviews.review_cancellation(reservation, actor=GUEST)
    pay_cash(reservation)
    assert refusal(confirm, opened).details["refund"] == "631.04"
    assert fresh(reservation).status == "confirmed"


def test_a_declined_or_old_review_cannot_be_confirmed(time_machine):
    declined, old = review(), review()
    reviews.decline(declined.token)
    assert refusal(confirm, declined).code == "DECLINED"
    time_machine.move_to(later(minutes=30))
    assert refusal(confirm, old).code == "STALE_REVIEW"
    assert not Reservation.objects.exists()


def test_old_reviews_and_their_contact_details_are_deleted(time_machine):
    reviews.review_booking(catalog(), order(), actor=GUEST, prefill={"name": "Mei"})
    time_machine.move_to(later(days=2))
    run_due()
    assert not Review.objects.exists()


def test_a_hold_frees_its_table_with_no_worker_running(time_machine):
    reservation = hold()
    time_machine.move_to(reservation.hold_until)
    assert (fresh(reservation).current_status, left()) == ("expired", 15)
    run_due()
    assert fresh(reservation).status == "expired"


def test_a_hold_made_by_staff_turns_overdue_and_keeps_its_table(time_machine):
    reservation = hold(actor=DESK)
    time_machine.move_to(later(days=3))
    run_due()
    assert (fresh(reservation).overdue, left()) == (True, 14)


def test_the_desk_uses_the_tables_kept_back_first():
    edit(slot(), kept_back=2)
    assert (left(), left(staff=True)) == (13, 15)
    hold(actor=DESK, partySize=20)
    assert (left(), left(staff=True)) == (13, 13)
    hold(actor=DESK)
    assert left() == 12


def test_a_room_sold_whole_goes_to_one_party():
    edit(catalog().seatings["privateRoom"], sold_whole=True)
    reservation = hold(seatingType="privateRoom", partySize=20)
    assert refusal(hold, seatingType="privateRoom").code == "SOLD_OUT"
    assert amend(reservation, partySize=40).table_count == 4
