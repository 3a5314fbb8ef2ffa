"""The rush for poon choi, in real processes. Each count is followed by a pause."""

from functools import partial
from unittest import mock

import pytest
from django.db.models import Sum

from booking.models import Extra
from booking.ordering.inputs import parse
from booking.ordering.orders import TakeawayOrder
from booking.stock import daily, locking
from tests.booking.actions.test_races import at_once, crowd_confirms, outcomes, slowly
from tests.fixtures.bookings import amend, basket, catalog, edit, takeaway

pytestmark = pytest.mark.usefixtures("committed", "jixing")

WINDOWS = ("11:00", "14:00", "16:00")


def counted_slowly(calls, *args, **options):
    with mock.patch.object(daily, "rows", slowly(daily.rows)):
        return outcomes(at_once(calls, *args, **options))


def race_for_items(calls, *, locked, **how):
    """Runs in a process of its own."""
    if not locked:
        locking.lock_add_ons = lambda festival_id, ids: None
    return counted_slowly(calls, **how)


def rush(crowd, *, locked):
    wanted = (basket({"poon-choi": 1}, window=WINDOWS[n % 3]) for n in range(crowd))
    orders = (parse(TakeawayOrder, each) for each in wanted)
    return crowd_confirms(orders, partial(race_for_items, locked=locked))


@pytest.mark.live
def test_500_guests_across_three_windows_get_exactly_twenty_poon_choi():
    assert rush(500, locked=True) == {"ok": 20, "SOLD_OUT": 480}
    assert Extra.objects.aggregate(n=Sum("quantity")) == {"n": 20}


@pytest.mark.live
def test_even_a_smaller_rush_oversells_without_the_lock():
    assert rush(100, locked=False)["ok"] > 20


def test_orders_with_no_item_in_common_go_for_a_windows_last_place():
    edit(next(iter(catalog().windows.values())).sitting, most_orders=1)
    moving = partial(amend, takeaway({"yee-sang": 1}, window="14:00"), window="11:00")
    calls = [moving, partial(takeaway, {"nian-gao": 1}), partial(takeaway, {"poon-choi": 1})]
    assert counted_slowly(calls) == {"ok": 1, "SOLD_OUT": 2}
