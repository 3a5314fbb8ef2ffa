import json

import pytest

from booking.models import Reservation
from tests.fixtures.bookings import book, day, fresh, later, left, wishes
from tests.fixtures.tools import Agent


def whose(reservation):
    return {"reference": reservation.reference, "phone": reservation.phone}


def test_the_writing_tools_change_nothing(agent):
    reservation = book()
    for review in (
        agent("reserveTable", **wishes(name="Mei", phone="012-345 6789", email="m@example.com")),
        agent("modifyReservation", **whose(reservation), partySize=20),
        agent("cancelReservation", **whose(reservation)),
    ):
        assert review["status"] == "awaitingGuest"
        assert "Mei" not in str(review)
    assert (Reservation.objects.count(), left(), fresh(reservation).revision) == (1, 14, 0)


def test_a_booking_through_the_tools_records_its_channel(agent):
    held = agent.confirm(agent("reserveTable", **wishes()))
    assert held["status"] == "held"
    assert Reservation.objects.get(reference=held["reference"]).channel == "webmcp"


def test_a_reservation_is_read_without_its_contact_details(agent):
    plan = [{"setId": "10a", "guests": 10}, {"setId": "6a", "guests": 6}]
    pig = [{"id": "sucklingPig", "quantity": 1}]
    reservation = book(setId=None, partySize=16, tablePlan=plan, addOns=pig)
    typed = reservation.reference.lower().replace("-", " ")
    result = agent("getReservation", reference=typed, phone="0" + reservation.phone[3:])
    assert (result["status"], result["paid"], result["refunded"]) == (
        "confirmed",
        "1255.12",
        "0.00",
    )
    assert result["tablePlan"] == [each | {"seatingType": "mainHall"} for each in plan]
    assert result["addOns"] == pig
    for secret in (reservation.name, reservation.phone[3:], reservation.email, reservation.token):
        assert secret not in str(result)


def test_the_longest_notes_are_read_whole(agent):
    results = agent.pages("getReservation", **whose(book(notes="寿" * 1000)))
    assert "".join(result["notes"] for result in results) == "寿" * 1000


def test_its_own_page_needs_no_reference_and_reaches_no_other(agent):
    own, other = book(), book()
    token = {"x-reservation": own.token}
    assert agent.send("getReservation", "{}", **token)["reference"] == own.reference
    asked = json.dumps({"reference": other.reference})
    assert agent.send("getReservation", asked, **token)["error"]["field"] == "phone"
    assert agent.error("getReservation")["field"] == "reference"


def test_a_wrong_phone_and_an_unknown_reference_look_the_same(agent):
    reservation = book()
    wrong = agent.error("getReservation", reference=reservation.reference, phone="0129999999")
    unknown = agent.error("getReservation", reference="JX-CNY27-22222", phone=reservation.phone)
    assert wrong == unknown
    assert wrong["code"] == "NOT_FOUND"


def test_misses_are_throttled_by_address_and_by_reference(agent, time_machine):
    reservation, other = book(), book()
    for n in range(10):
        agent("getReservation", reference=reservation.reference, phone=f"012999999{n}")
    elsewhere = Agent(address="198.51.100.1")
    assert (
        agent.error("getReservation", **whose(other) | {"phone": "0129999990"})["code"]
        == "RATE_LIMITED"
    )
    assert elsewhere.error("getReservation", **whose(reservation))["code"] == "RATE_LIMITED"
    assert elsewhere("getReservation", **whose(other))["ok"]
    time_machine.move_to(later(minutes=16))
    assert agent("getReservation", **whose(reservation))["ok"]


@pytest.mark.parametrize("field", ["name", "email"])
def test_a_change_cannot_touch_contact_details(agent, field):
    error = agent.error("modifyReservation", **whose(book()), **{field: "x@example.com"})
    assert (error["code"], error["field"]) == ("INVALID_INPUT", field)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"partySize": "10"}, "partySize"),
        ({"partySize": None}, "partySize"),
        ({"partySize": 10**30}, "partySize"),
        ({"setId": None}, "setId"),
        ({"party_size": 10}, "party_size"),
        ({"notes": "\0"}, "notes"),
        ({"notes": "\ud800"}, "notes"),
        ({"\ud800": 1}, ""),
        ({"phone": "12"}, "phone"),
        ({"email": "nobody"}, "email"),
    ],
)
def test_bad_input_names_its_field(agent, fields, field):
    error = agent.error("reserveTable", **wishes(**fields))
    assert (error["code"], error.get("field", "")) == ("INVALID_INPUT", field)


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b"null", b"\xff\xfe\xfd", b"[" * 50_000, b"1" * 5000, b" " * 64_001],
    ids=["cut short", "list", "null", "not text", "deep", "long number", "too large"],
)
def test_a_body_that_is_no_object_is_refused(agent, body):
    assert agent.send("searchSetMenus", body)["error"]["code"] == "INVALID_INPUT"


@pytest.mark.parametrize("tool", ["confirm", "openView", "getPageState"])
def test_the_server_runs_no_other_tool(agent, tool):
    assert agent.error(tool, date=day())["code"] == "NOT_FOUND"
