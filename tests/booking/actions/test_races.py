"""Real processes and real commits. Each count is followed by a pause, so that a race would show."""

import multiprocessing
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from unittest import mock

import django
import pytest
from django.db import connection
from django.db.models import Sum

from booking.actions import reviews
from booking.actions.cancel import cancel
from booking.actions.verify import Proof
from booking.actors import GUEST
from booking.models import Claim, Reservation
from booking.stock import claims as stock
from booking.stock import locking
from festivals.refusals import Refusal
from tenants.context import current_restaurant, entered
from tests.fixtures.bookings import (
    DESK,
    amend,
    book,
    catalog,
    confirm,
    day,
    edit,
    fresh,
    guest,
    hold,
    left,
    order,
    slot,
)

pytestmark = pytest.mark.usefixtures("committed", "jixing")

PROCESSES = 4


def slowly(count, seconds=0.02):
    def counted(*args):
        result = count(*args)
        time.sleep(seconds)
        return result

    return counted


def at_once(calls, restaurant=None, threads=None):
    """What each call gave, or the refusal that it raised."""
    restaurant, threads = restaurant or current_restaurant(), threads or len(calls)
    start = threading.Barrier(threads)

    def run(call):
        try:
            with entered(restaurant):
                return call()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with (
        mock.patch.object(stock, "levels", slowly(stock.levels)),
        mock.patch.object(stock, "add_ons_left", slowly(stock.add_ons_left)),
        ThreadPoolExecutor(threads, initializer=start.wait) as pool,
    ):
        return list(pool.map(run, calls))


def outcomes(results):
    return Counter(each.code.value if isinstance(each, Refusal) else "ok" for each in results)


def _confirm_all(race, restaurant, start, guests):
    """Runs in a process of its own."""
    confirm = partial(reviews.confirm, proof=Proof())
    calls = [
        partial(confirm, token, contact=contact, browser=token, address=contact.phone)
        for token, contact in guests
    ]
    start.wait()
    return race(calls, restaurant=restaurant, threads=5)


def crowd_confirms(orders, race):
    """Each order is reviewed, and then all are confirmed at once. `race` counts one process's."""
    guests = [(reviews.review_booking(catalog(), o, actor=GUEST).token, guest()) for o in orders]
    spawn = multiprocessing.get_context("spawn")
    with spawn.Manager() as manager, ProcessPoolExecutor(PROCESSES, spawn, django.setup) as pool:
        work = partial(_confirm_all, race, current_restaurant(), manager.Barrier(PROCESSES))
        return sum(pool.map(work, [guests[n::PROCESSES] for n in range(PROCESSES)]), Counter())


def race_for_tables(calls, *, locked, **how):
    if not locked:
        locking.lock_rows = lambda table, ids: None
    results = at_once(calls, **how)
    assert all(each.alternatives for each in results if isinstance(each, Refusal))
    return outcomes(results)


def rush(*, locked):
    seatings = ["mainHall"] * 8 + ["privateRoom", "vipRoom"]
    wanted = (order(setId="10b", seatingType=seatings[n % 10]) for n in range(200))
    return crowd_confirms(wanted, partial(race_for_tables, locked=locked))


@pytest.mark.live
def test_200_guests_in_four_processes_hold_exactly_twenty_tables():
    assert rush(locked=True) == {"ok": 20, "SOLD_OUT": 180}
    sold = dict(Claim.objects.values_list("slot__seating__key").annotate(Sum("quantity")))
    assert sold == {"mainHall": 15, "privateRoom": 4, "vipRoom": 1}
    assert Reservation.objects.count() == 20


@pytest.mark.live
def test_the_same_rush_oversells_without_the_lock():
    assert rush(locked=False)["ok"] > 20


def test_two_clerks_and_a_guest_go_for_one_table():
    vip = partial(hold, setId="10b", seatingType="vipRoom")
    results = at_once([partial(vip, actor=DESK), partial(vip, actor=DESK), vip])
    assert outcomes(results) == {"ok": 1, "SOLD_OUT": 2}


def test_two_parties_swap_sittings_with_no_deadlock():
    first, second = book(sitting="dinner-1"), book(sitting="dinner-2")
    for there, back in [("dinner-2", "dinner-1"), ("dinner-1", "dinner-2")] * 3:
        moves = [partial(amend, first, sitting=there), partial(amend, second, sitting=back)]
        assert outcomes(at_once(moves)) == {"ok": 2}
    assert (left(sitting="dinner-1"), left(sitting="dinner-2")) == (14, 14)


def test_two_parties_who_cannot_swap_keep_their_tables():
    vip = partial(book, setId="10b", seatingType="vipRoom")
    first, second = vip(sitting="dinner-1"), vip(sitting="dinner-2")
    moves = [partial(amend, first, sitting="dinner-2"), partial(amend, second, sitting="dinner-1")]
    assert outcomes(at_once(moves)) == {"SOLD_OUT": 2}
    assert Claim.objects.get(reservation=first).slot_id == slot(seating="vipRoom").pk
    assert Claim.objects.count() == 2


def test_one_guest_gets_the_last_suckling_pig():
    edit(catalog().add_ons["sucklingPig"], stock=1)
    pig = [{"id": "sucklingPig", "quantity": 1}]
    results = at_once([partial(hold, date=day(n), addOns=pig) for n in range(4)])
    assert outcomes(results) == {"ok": 1, "SOLD_OUT": 3}


def test_a_review_confirmed_twice_at_once_books_once():
    review = reviews.review_booking(catalog(), order(), actor=GUEST)
    results = at_once([partial(confirm, review, browser=name) for name in "ab"])
    assert sorted(each.mine for each in results) == [False, True]
    assert left() == 14


def test_a_change_and_a_cancellation_at_once_leave_no_table_taken():
    reservation = book()
    cancelling = partial(cancel, reservation_id=reservation.pk, actor=GUEST)
    at_once([partial(amend, reservation, sitting="dinner-2"), cancelling])
    assert (fresh(reservation).status, Claim.objects.count()) == ("cancelled", 0)


def test_one_phone_cannot_race_past_its_limit():
    contact = guest()
    results = at_once(
        [partial(hold, contact=contact, date=day(n % 4), partySize=20) for n in range(8)]
    )
    assert outcomes(results) == {"ok": 5, "RATE_LIMITED": 3}
