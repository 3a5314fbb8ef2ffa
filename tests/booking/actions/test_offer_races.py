"""A code's ten uses, wanted at many sittings at once, so that no table's lock guards them."""

from contextlib import nullcontext
from functools import partial
from itertools import cycle
from unittest import mock

import pytest

from booking.models import Extra
from booking.stock import locking
from booking.stock.offers import Supply
from tests.booking.actions.test_races import at_once, crowd_confirms, outcomes, slowly
from tests.fixtures.bookings import amend, book, catalog, day, edit, hold, order
from tests.fixtures.offers import huat8

pytestmark = pytest.mark.usefixtures("committed", "jixing")


def racing(calls, *, locked=True, **how):
    pause = 0.02 if locked else 1  # so that counts overlap even on a busy machine
    with (
        nullcontext() if locked else mock.patch.object(locking, "lock_offers"),
        mock.patch.object(Supply, "used_up", slowly(Supply.used_up, pause)),
    ):
        return outcomes(at_once(calls, **how))


def rush(crowd, *, locked):
    open_to_it = [s for s in catalog().day_sittings.values() if str(s.day.date) != day()]
    sittings = cycle(each for each in open_to_it if not each.closed)
    wanted = (
        order(code="HUAT8", date=str(when.day.date), sitting=when.sitting.key)
        for when, _ in zip(sittings, range(crowd), strict=False)
    )
    return crowd_confirms(wanted, partial(racing, locked=locked))


@pytest.mark.live
def test_500_guests_in_four_processes_get_exactly_ten_uses():
    assert rush(500, locked=True) == {"ok": 10, "OFFER_NOT_VALID": 490}
    assert Extra.objects.filter(offer=huat8()).count() == 10


@pytest.mark.live
def test_even_a_smaller_rush_gives_more_without_the_lock():
    assert rush(20, locked=False)["ok"] > 10


def test_a_change_and_two_bookings_go_for_the_last_use():
    edit(huat8(), most_uses=1)
    pig = [{"id": "sucklingPig", "quantity": 1}]
    calls = [
        partial(amend, book(date=day(0)), code="HUAT8"),
        partial(hold, date=day(1), code="HUAT8", addOns=pig),
        partial(hold, date=day(2), code="HUAT8"),
    ]
    assert racing(calls) == {"ok": 1, "OFFER_NOT_VALID": 2}
