"""Invitations, the desk and the opening rush all want one sitting's tables at once."""

from functools import partial

import pytest
from django.db.models import Sum

from booking.actions.invite import hold_tables
from booking.models import Claim, Invitation, Reservation
from tests.booking.actions.test_races import at_once, outcomes
from tests.fixtures.bookings import DESK, catalog, edit, hold, left, slot
from tests.fixtures.families import ask_everyone, came_last_year, row

pytestmark = pytest.mark.usefixtures("committed", "jixing")


def test_nothing_is_oversold_and_each_invitation_has_a_table_or_says_why_not():
    edit(slot(), tables=12)
    came_last_year(*map(row, range(12)))
    assert ask_everyone() == 12
    worker = partial(hold_tables, festival_id=catalog().festival.pk)  # a job may run twice at once
    results = at_once([worker, worker, *[partial(hold, actor=DESK)] * 3, *[hold] * 5])

    booked = outcomes(results[2:])
    assert set(booked) <= {"ok", "SOLD_OUT"}
    assert Claim.objects.aggregate(n=Sum("quantity"))["n"] == Reservation.objects.count() == 12
    assert left(staff=True) == 0
    held, turned_away = (Invitation.objects.filter(reservation__isnull=x) for x in (False, True))
    assert held.count() == 12 - booked["ok"] < 12
    assert {each.problem[0] for each in turned_away} == {"Main Hall is full at this sitting."}
