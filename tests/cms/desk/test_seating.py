"""The door list settles bills, and suggests tables for a whole sitting."""

import re

from booking.desk.models import NamedTable
from booking.desk.named_tables import assign, name_tables, names_by_party
from tests.fixtures.bookings import DESK, book, catalog, fresh


def give(party, name):
    assign(reservation_id=party.pk, table_ids=[NamedTable.objects.get(name=name).pk], actor=DESK)


def suggested(client, address):
    return re.findall(r'name="give" value="([\d ]+)"', client.get(address).text)


def test_large_parties_sit_together_around_tables_already_given(desk_client):
    name_tables(catalog().outlet.pk, {"mainHall": list("ABCDE")})
    placed, small, large, last = book(), book(), book(partySize=30, tables=3), book()
    give(placed, "B")
    address = f"/admin/desk/sittings/{placed.day_sitting_id}/tables/"
    assert "Too few named tables are free" in desk_client.get(address).text
    desk_client.post(address, {"give": suggested(desk_client, address)})
    given = names_by_party([last.day_sitting_id])
    assert given == {placed.pk: ["B"], small.pk: ["A"], large.pk: ["C", "D", "E"]}


def test_an_outdated_suggestion_gives_nothing(desk_client):
    name_tables(catalog().outlet.pk, {"mainHall": list("ABC")})
    first, second = book(), book()
    address = f"/admin/desk/sittings/{first.day_sitting_id}/tables/"
    plan = suggested(desk_client, address)
    give(second, "C")
    assert "The list has changed" in desk_client.post(address, {"give": plan}).text
    assert names_by_party([first.day_sitting_id]) == {second.pk: ["C"]}


def test_the_door_settles_a_bill_and_opens_it_again(desk_client):
    party = book()
    door = f"/admin/desk/sittings/{party.day_sitting_id}/"
    for action, settled in (("seat", False), ("settle", True), ("unsettle", False)):
        assert f'value="{action}"' in desk_client.get(door).text
        desk_client.post(f"/admin/desk/reservations/{party.pk}/act/", {"action": action})
        assert bool(fresh(party).settled_at) == settled
