"""The door and the kitchen hear of everything that concerns them."""

import datetime as dt

import pytest

from booking.actions.clear_sitting import clear_sitting
from booking.desk.models import Printing
from booking.erasure import erase
from booking.models import Task
from booking.ordering.orders import Contact
from booking.payments.ledger import balance
from festivals.text import Text
from tests.cms.desk.screens import SCRIPT, act, fields_of, sitting, url
from tests.fixtures.bookings import DESK, amend, book, catalog, day, fresh, hold, left, pay_cash

KITCHEN = "/admin/desk/kitchen/"
NO_SHOW = 'value="no-show"'


@pytest.mark.parametrize("paid", [0, 100])
def test_a_party_that_owes_its_deposit_can_be_a_no_show(desk_client, paid):
    party = hold(actor=DESK)
    if paid:
        pay_cash(party, paid)
    assert NO_SHOW in desk_client.get(f"/admin/desk/sittings/{sitting().pk}/").text
    assert act(desk_client, party, "no-show") == ""
    assert (fresh(party).status, left(), balance(party).credit) == ("noShow", 15, paid)
    assert act(desk_client, party, "undo") == ""
    assert (fresh(party).status, left()) == ("held", 14)


def test_the_reason_for_a_move_joins_a_call_that_is_still_to_be_made(desk_client):
    party = book(actor=DESK, contact=Contact("Mr Lim", "+60123456789"))
    amend(party, actor=DESK, partySize=9)
    why = Text("The kitchen is flooded.", "厨房淹水。")
    moving = {"parties": [party.pk], "move_to": sitting(sitting="dinner-2"), "close": False}
    clear_sitting(catalog(), sitting(), why=why, actor=DESK, **moving)
    assert Task.objects.get(about="changed").note == str(why)
    assert "The kitchen is flooded." in desk_client.get(url(party)).text


def test_an_open_sheet_gains_new_requests_and_names_withdrawn_ones(kitchen_client, time_machine):
    party, address = book(dietary=["noPork"], notes="A birthday cake"), f"{KITCHEN}?day={day()}"
    kitchen_client.post(f"{KITCHEN}printed/", fields_of(kitchen_client.get(address)))
    amend(party, notes="Allergic to peanuts")
    sheet = kitchen_client.get(address, headers=SCRIPT).text
    assert "Allergic to peanuts" in sheet and "<html" not in sheet
    assert f"<strong>{party.name}</strong> ({party.reference}) A birthday cake</li>" in sheet

    time_machine.move_to(sitting().ends_at + dt.timedelta(days=30))
    erase(reservation_ids=[party.pk], entry_ids=[], actor=DESK)
    assert Printing.objects.get().snapshot["asked"] == {}
