"""A code's ten uses, wanted at many sittings at once, so that no table's lock guards them."""

import multiprocessing
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from itertools import cycle
from unittest import mock

import django
import pytest

from booking.actions import reviews
from booking.actors import GUEST
from booking.models import Extra
from booking.stock import locking
from booking.stock.offers import Supply
from tenants.context import current_restaurant
from tests.booking.actions.test_races import PROCESSES, at_once, outcomes, slowly
from tests.fixtures.bookings import amend, book, catalog, day, edit, guest, hold, order
from tests.fixtures.offers import huat8

pytestmark = pytest.mark.usefixtures("committed", "jixing")


def racing(calls, *, locked=True, **how):
    with (
        nullcontext() if locked else mock.patch.object(locking, "lock_offers"),
        mock.patch.object(Supply, "used_up", slowly(Supply.used_up)),
    ):
        return outcomes(at_once(calls, **how))


def confirm_all(restaurant, start, locked, guests):
    """Runs in a process of its own."""
    calls = [
        partial(reviews.confirm, token, contact=who, browser=token, address=who.phone, proof=None)
        for token, who in guests
    ]
    start.wait()
    return racing(calls, locked=locked, restaurant=restaurant, threads=5)


def rush(crowd, *, locked):
    open_to_it = [s for s in catalog().day_sittings.values() if str(s.day.date) != day()]
    sittings = cycle(each for each in open_to_it if not each.closed)
    wanted = (
        order(code="HUAT8", date=str(when.day.date), sitting=when.sitting.key)
        for when, _ in zip(sittings, range(crowd), strict=False)
    )
    guests = [(reviews.review_booking(catalog(), o, actor=GUEST).token, guest()) for o in wanted]
    spawn = multiprocessing.get_context("spawn")
    with spawn.Manager() as manager, ProcessPoolExecutor(PROCESSES, spawn, django.setup) as pool:
        work = partial(confirm_all, current_restaurant(), manager.Barrier(PROCESSES), locked)
        return sum(pool.map(work, [guests[n::PROCESSES] for n in range(PROCESSES)]), Counter())


@pytest.mark.live
def test_500_guests_in_four_processes_get_exactly_ten_uses():
    assert rush(500, locked=True) == {"ok": 10, "OFFER_NOT_VALID": 490}
    assert Extra.objects.filter(offer=huat8()).count() == 10


@pytest.mark.live
def test_the_same_rush_gives_more_without_the_lock():
    assert rush(500, locked=False)["ok"] > 10


def test_a_change_and_two_bookings_go_for_the_last_use():
    edit(huat8(), most_uses=1)
    pig = [{"id": "sucklingPig", "quantity": 1}]
    calls = [
        partial(amend, book(date=day(0)), code="HUAT8"),
        partial(hold, date=day(1), code="HUAT8", addOns=pig),
        partial(hold, date=day(2), code="HUAT8"),
    ]
    assert racing(calls) == {"ok": 1, "OFFER_NOT_VALID": 2}
