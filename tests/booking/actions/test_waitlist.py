import datetime as dt
from zoneinfo import ZoneInfo

import pytest

from booking.actions.accept import accept
from booking.actions.cancel import cancel
from booking.actions.join_waitlist import join_waitlist, leave_waitlist
from booking.actions.offer_tables import offer_end
from booking.actors import GUEST, Actor, Channel
from tenants.jobs.running import run_due
from tests.fixtures.bookings import (
    amend,
    book,
    catalog,
    edit,
    fresh,
    guest,
    hold,
    left,
    order,
    pay_cash,
    refusal,
    slot,
)

pytestmark = pytest.mark.usefixtures("jixing")

ZONE = ZoneInfo("Asia/Kuala_Lumpur")


@pytest.fixture
def full(jixing):
    """The two parties that fill the main hall."""
    edit(slot(), tables=2)
    return book(), book()


def wait(contact=None, **fields):
    contact = contact or guest()
    actor = Actor(Channel.PAGE, address=contact.phone)
    return join_waitlist(catalog(), order(**fields), contact=contact, actor=actor)


def offer(entry):
    entry.refresh_from_db()
    return entry.reservation and fresh(entry.reservation)


def free(reservation):
    cancel(reservation_id=reservation.pk, actor=GUEST)


def test_a_freed_table_is_held_for_the_first_party_that_fits(full, mailoutbox):
    too_large, first, second = wait(partySize=20), wait(), wait()
    free(full[0])
    assert (offer(too_large), offer(first).status, offer(second)) == (None, "held", None)
    assert left() == 0
    run_due()
    assert "A table has come free" in [m for m in mailoutbox if m.to == [first.email]][-1].subject
    assert pay_cash(offer(first)).status == "confirmed"


def test_a_table_that_a_party_moves_from_is_offered(full):
    entry = wait()
    amend(full[0], sitting="dinner-2")
    assert offer(entry).status == "held"


def test_an_offer_that_is_not_taken_passes_on(full, time_machine):
    first, second = wait(), wait()
    free(full[0])
    time_machine.move_to(offer(first).hold_until)
    run_due()
    assert (offer(first).status, offer(second).status) == ("expired", "held")


def test_a_passer_by_does_not_jump_the_queue_when_a_hold_lapses(time_machine):
    edit(slot(), tables=1)
    lapsing = hold()
    entry = wait()
    time_machine.move_to(lapsing.hold_until)
    assert refusal(hold).code == "SOLD_OUT"
    run_due()
    assert offer(entry).status == "held"


def test_a_guest_who_leaves_is_offered_nothing(full):
    entry = wait()
    leave_waitlist(entry)
    free(full[0])
    assert (offer(entry), left()) == (None, 1)


def test_with_no_deposit_an_offer_is_accepted_by_a_click(full):
    edit(catalog().festival, deposit_kind="none")
    entry = wait()
    free(full[0])
    assert accept(reservation_id=offer(entry).pk, actor=GUEST).status == "confirmed"


def test_one_waits_once_and_only_for_what_is_full(full):
    contact = guest()
    assert wait(contact) == wait(contact)
    assert refusal(wait, contact, partySize=9).field == "phone"
    assert refusal(wait, sitting="dinner-2").field == "sitting"


@pytest.mark.parametrize(
    ("freed", "ends"),
    [
        ("01 14:00", "01 16:00"),
        ("01 21:30", "02 10:30"),
        ("01 23:30", "02 11:00"),
        ("02 03:00", "02 11:00"),
        ("05 13:30", "05 14:30"),
    ],
)
def test_an_offers_clock_stops_at_night_and_at_the_cut_off(freed, ends):
    def at(text):
        return dt.datetime.fromisoformat(f"2027-02-{text}").replace(tzinfo=ZONE)

    assert offer_end(at(freed).astimezone(dt.UTC), ZONE, at("05 14:30")) == at(ends)
