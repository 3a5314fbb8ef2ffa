import datetime as dt

import pytest
from django.db.models import Sum

from booking.models import Reservation
from booking.stock.purchases import bought
from festivals.models import MenuDay, Slot
from tests.fixtures.bookings import (
    DESK,
    MANAGER,
    catalog,
    day,
    edit,
    hold,
    later,
    left,
    order,
    refusal,
    slot,
)

pytestmark = pytest.mark.usefixtures("jixing")


def test_ji_xing_has_480_tables():
    assert Slot.objects.aggregate(n=Sum("tables"))["n"] == 480


@pytest.mark.parametrize("offset", [-1, 0])
def test_lunch_is_closed_on_the_eve_and_day_one(offset):
    refused = refusal(hold, date=day(offset), sitting="lunch")
    assert (refused.code, refused.field) == ("SITTING_CLOSED", "sitting")
    assert refused.alternatives[0] == {
        "setId": "10a",
        "date": day(offset),
        "sitting": "dinner-1",
        "seatingType": "mainHall",
        "total": "1262.08",
    }


@pytest.mark.parametrize("set_id", ["6a", "6b", "8a", "8b", "10a"])
def test_the_vip_room_is_sold_only_with_10b(set_id):
    refused = refusal(hold, setId=set_id, partySize=6, seatingType="vipRoom")
    assert refused.code == "SEATING_NOT_ALLOWED"
    offered = [(each["setId"], each["seatingType"]) for each in refused.alternatives]
    assert offered[:2] == [("10b", "vipRoom"), (set_id, "mainHall")]
    for each in refused.alternatives:
        del each["total"]
        assert hold(partySize=6, **each).status == "held"


def test_a_family_of_26_books_three_different_sets():
    plan = [{"setId": s, "guests": n} for s, n in [("10a", 10), ("10b", 10), ("6a", 6)]]
    reservation = hold(setId=None, partySize=26, tablePlan=plan)
    assert [(t.set_id, t.guests) for t in bought(reservation).tables] == [
        ("10a", 10),
        ("10b", 10),
        ("6a", 6),
    ]
    assert (str(reservation.total), left()) == ("3554.24", 12)


def test_eighty_guests_take_seven_tables_or_eight_if_they_ask():
    assert hold(partySize=80).table_count == 7
    eight = hold(partySize=80, tables=8)
    assert (eight.table_count, eight.subtotal, left()) == (8, 8 * 1088, 0)


def test_a_party_gets_all_its_tables_or_none():
    plan = [
        {"setId": "10b", "guests": 10, "seatingType": s} for s in ["mainHall", *["vipRoom"] * 2]
    ]
    assert refusal(hold, partySize=30, tablePlan=plan).code == "SOLD_OUT"
    assert (left(), Reservation.objects.count()) == (15, 0)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        *(({"partySize": size}, "partySize") for size in (0, -1, 2.5, "10", True, None, 10**30)),
        ({"tables": 11, "partySize": 30}, "tables"),
        ({"tables": 1, "partySize": 13}, "tables"),
        ({"tables": 3, "partySize": 2}, "tables"),
        ({"setId": None}, "setId"),
        ({"setId": "99z"}, "setId"),
        ({"seatingType": None}, "seatingType"),
        ({"sitting": "supper"}, "sitting"),
        ({"date": "2001-01-01"}, "date"),
        ({"date": "2027-02-30"}, "date"),
        ({"date": 20270205}, "date"),
        ({"notes": "x" * 1001}, "notes"),
        ({"notes": "a\0b"}, "notes"),
        ({"notes": "\ud800"}, "notes"),
        ({"dietary": ["halal"]}, "dietary"),
        ({"addOns": [{"id": "caviar", "quantity": 1}]}, "addOns"),
        ({"addOns": [{"id": "corkage", "quantity": -1}]}, "addOns"),
        ({"tablePlan": [{"setId": "10a", "guests": 9}]}, "partySize"),
        ({"tablePlan": [{"setId": "6a", "guests": 10}]}, "tablePlan"),
        ({"party_size": 4}, "party_size"),
        ({"colour": None}, "colour"),
    ],
)
def test_bad_input_names_its_field(fields, field):
    refused = refusal(hold, **fields)
    assert (refused.code, refused.field) == ("INVALID_INPUT", field)
    assert refused.message.en and refused.message.zh


def test_a_party_of_5000_is_given_the_phone():
    refused = refusal(hold, partySize=5000)
    assert refused.code == "INVALID_INPUT"
    assert "+60 3-2000 0000" in refused.message.en


def test_notes_are_counted_with_one_character_for_each_line_break():
    assert order(notes="\r\n".join(["x"] * 500)).notes == "\n".join(["x"] * 500)


@pytest.mark.parametrize(
    ("limit", "refused", "allowed"),
    [
        ({"min_guests": 6}, {"partySize": 5}, {"partySize": 6}),
        ({"min_party": 15}, {"partySize": 14}, {"partySize": 15}),
        ({"max_party": 15}, {"partySize": 16}, {"partySize": 15}),
        ({"min_tables": 3}, {"partySize": 20}, {"partySize": 20, "tables": 3}),
        ({"min_spend": 1100}, {}, {"addOns": [{"id": "corkage", "quantity": 1}]}),
        ({"has_steps": True}, {"wheelchair": True}, {}),
    ],
)
def test_a_seatings_limits_bind_all_but_a_manager(limit, refused, allowed):
    edit(catalog().seatings["mainHall"], **limit)
    for actor in (None, DESK):
        assert refusal(hold, actor=actor, **refused).code == "SEATING_NOT_ALLOWED"
    assert hold(**allowed).status == "held"
    assert hold(actor=MANAGER, **refused).events.get().override == MANAGER.override


def test_a_set_may_be_sold_on_some_days_only():
    menu = catalog().menus["10a"]
    MenuDay.objects.create(menu_id=menu.pk, day_id=slot().day_sitting.day_id)
    edit(menu, only_listed_days=True)
    assert hold().status == "held"
    assert refusal(hold, date=day(1)).code == "MENU_NOT_OFFERED"


def test_a_set_by_the_head_has_a_minimum(orchid):
    assert refusal(hold, setId="head", partySize=1).code == "MENU_NOT_OFFERED"


@pytest.mark.parametrize("state", [{"published": False}, {"opens_at": later(days=400)}])
def test_only_staff_book_before_booking_opens(state):
    edit(catalog().festival, **state)
    assert refusal(hold).code == "NOT_OPEN"
    assert hold(actor=DESK).status == "held"


def test_a_suspended_restaurant_takes_no_new_bookings(jixing):
    edit(jixing, suspended=True)
    assert {refusal(hold).code, refusal(hold, actor=DESK).code} == {"NOT_OPEN"}


def test_the_cut_off_is_in_the_outlets_time(time_machine):
    cutoff = dt.datetime.fromisoformat(f"{day()}T06:30Z")  # 14:30 in Kuala Lumpur
    time_machine.move_to(cutoff - dt.timedelta(seconds=1), tick=False)
    assert hold().status == "held"
    time_machine.move_to(cutoff)
    refused = refusal(hold)
    assert (refused.code, refused.alternatives[0]["sitting"]) == ("TOO_LATE", "dinner-2")
    assert hold(actor=DESK).status == "held"
