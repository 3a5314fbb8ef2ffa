import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from booking.actions.arrive import mark_no_show, seat
from booking.actions.cancel import cancel
from booking.desk.models import NamedTable
from booking.desk.named_tables import assign, name_tables, names_by_party, read_names
from booking.models import Reservation
from festivals.refusals import Refusal
from tenants.context import entered
from tests.cms.desk.screens import act, resubmit, save, sitting, typed, url
from tests.fixtures.bookings import (
    DESK,
    amend,
    book,
    catalog,
    fresh,
    hold,
    left,
    pay_cash,
    refusal,
)
from tests.fixtures.staff import client_for

VIP = {"seatingType": "vipRoom", "setId": "10b"}


def test_seating_frees_no_table_and_a_second_tap_does_nothing(desk_client):
    party = book()
    assert act(desk_client, party, "seat") == act(desk_client, party, "seat") == ""
    assert (party.events.filter(what="seated").count(), left()) == (1, 14)
    assert "Seated" in act(desk_client, party, "no-show")
    act(desk_client, party, "undo")
    assert (fresh(party).status, left()) == ("confirmed", 14)


@pytest.mark.parametrize(("action", "status"), [("seat", "seated"), ("undo", "confirmed")])
def test_a_no_show_who_comes_late_needs_a_free_table(desk_client, action, status):
    late = book(**VIP)
    act(desk_client, late, "no-show")
    walk_in = save(desk_client, **VIP)
    assert "is full" in act(desk_client, late, action)
    assert fresh(late).status == "noShow"
    cancel(reservation_id=walk_in.pk, actor=DESK)
    assert act(desk_client, late, action) == ""
    assert (fresh(late).status, left(seating="vipRoom")) == (status, 0)


def test_a_seated_hold_never_lapses(desk_client, wait):
    seated, lapsed = hold(), hold(**VIP)
    act(desk_client, seated, "seat")
    wait(hours=1)
    assert (fresh(seated).status, left()) == ("seated", 14)
    book(**VIP)
    assert "table is gone" in act(desk_client, lapsed, "seat")
    pay_cash(seated)
    act(desk_client, seated, "undo")
    assert fresh(seated).status == "confirmed"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1-3，5", ["1", "2", "3", "5"]),
        ("A08 - A10\n牡丹、 Lotus  Room", ["A08", "A09", "A10", "牡丹", "Lotus Room"]),
        ("VIP 1 to 2,, 3-1", ["VIP 1", "VIP 2", "3-1"]),
    ],
)
def test_table_names_are_read_as_typed(text, names):
    assert read_names(text) == names


def named(*names):
    name_tables(catalog().outlet.pk, {"mainHall": list(names)})
    return dict(NamedTable.objects.values_list("name", "id"))


def test_renaming_keeps_the_parties_of_the_tables_that_stay(manager_client):
    party, tables = book(), named("1", "2")
    assign(reservation_id=party.pk, table_ids=tables.values(), actor=DESK)
    for bad, words in [("1-9999", "at most 500"), ("a, A", "Two tables"), ("x" * 21, "commas")]:
        response = resubmit(manager_client, "/admin/desk/tables/", **{"names-mainHall": bad})
        assert words in response.context["error"]
    resubmit(manager_client, "/admin/desk/tables/", **{"names-privateRoom": "2-4"})
    assert names_by_party([sitting().pk]) == {party.pk: ["2"]}


@pytest.mark.parametrize(
    "leave",
    [
        lambda party: cancel(reservation_id=party.pk, actor=DESK),
        lambda party: mark_no_show(reservation_id=party.pk, actor=DESK),
        lambda party: amend(party, sitting="dinner-2"),
    ],
)
def test_a_table_is_given_once_in_a_sitting_until_its_party_leaves(desk_client, leave):
    first, second, later = book(), book(), book(sitting="dinner-2")
    table = named("8")["8"]

    def give(party):
        return desk_client.post(url(party, "tables/"), {"table": table}).json()["error"]

    assert give(first) == give(later) == ""
    assert give(second) == f"Table 8 is given to {first.name}."
    leave(first)
    assert give(second) == ""
    if fresh(first).status == "noShow":
        seat(reservation_id=first.pk, actor=DESK)
    assert names_by_party([sitting().pk]) == {second.pk: ["8"]}


def test_a_cancelled_party_gets_no_table(jixing):
    party = cancel(reservation_id=book().pk, actor=DESK)
    ids = named("1").values()
    assert refusal(assign, reservation_id=party.pk, table_ids=ids, actor=DESK).code == "TOO_LATE"


def together(restaurant, *works):
    start = threading.Barrier(len(works))

    def run(work):
        try:
            with entered(restaurant):
                start.wait()
                return work()
        except Refusal as refused:
            return refused.message.en
        finally:
            connection.close()

    with ThreadPoolExecutor(len(works)) as pool:
        return list(pool.map(run, works))


def test_two_clerks_and_a_guest_go_for_one_table(committed, jixing):
    form = typed(**VIP)

    def clerk(client):
        def work():
            response = client.post("/admin/desk/book/", form)
            return response.status_code == 302 or response.content.decode()

        return work

    clerks = [clerk(client_for(role)) for role in ("desk", "manager")]
    outcomes = together(jixing, *clerks, lambda: bool(hold(**VIP)))
    assert Reservation.objects.count() == outcomes.count(True) == 1
    assert all("is full" in each for each in outcomes if each is not True)


def test_two_tablets_give_one_table_at_once(committed, jixing):
    parties, ids = [book(), book(seatingType="privateRoom")], list(named("1").values())
    works = [lambda p=p: assign(reservation_id=p.pk, table_ids=ids, actor=DESK) for p in parties]
    assert together(jixing, *works).count(None) == 1
    assert list(names_by_party([sitting().pk]).values()) == [["1"]]
