"""The door list, the chef's sheet and the dashboard."""

import datetime as dt
import random
import re
from collections import Counter
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.timezone import localdate

from booking.actions.arrive import mark_no_show, seat
from booking.actions.cancel import cancel
from booking.desk import kitchen
from booking.desk.models import NamedTable
from booking.desk.named_tables import assign, name_tables
from booking.desk.overview import overview
from booking.ordering.orders import Contact
from festivals.models import Day
from festivals.prices import cents
from tenants.versions import raise_version
from tests.cms.desk.screens import fields_of, save, sitting, url
from tests.fixtures.bookings import DESK, amend, book, catalog, day, edit, fresh, hold, pay_cash
from tests.fixtures.staff import client_for

KITCHEN = "/admin/desk/kitchen/"


@pytest.fixture
def paper_book(jixing, time_machine, wait):
    """A seeded season, and a clerk's own notes of who should still be in it."""
    chance, add_on, notes = random.Random(6), next(iter(catalog().add_ons)), {}

    def wish():
        key = chance.choice(list(catalog().menus))
        tables = chance.choice([1, 1, 2])
        return {
            "setId": key,
            "date": day(chance.choice([2, 3])),
            "sitting": chance.choice(["lunch", "dinner-1", "dinner-2"]),
            "tables": tables,
            "partySize": catalog().menus[key].size * tables + chance.randint(0, 2),
            "addOns": [{"id": add_on, "quantity": chance.randint(0, 2)}],
            "dietary": chance.choice([[], ["noPork"]]),
            "babyChairs": chance.randint(0, 2),
        }

    for _ in range(36):
        wanted = wish()
        fate = chance.choice(["stay", "change", "cancel", "lapse", "hold", "seat", "no-show"])
        made = hold(actor=DESK, **wanted) if fate == "hold" else None
        made = made or (hold if fate == "lapse" else book)(**wanted)
        paid = Decimal(0) if fate in ("hold", "lapse") else made.deposit
        if fate == "change":
            wanted = wish() | {"tables": wanted["tables"], "partySize": 6 * wanted["tables"]}
            made = amend(made, actor=DESK, **wanted)
        if action := {"cancel": cancel, "seat": seat, "no-show": mark_no_show}.get(fate):
            action(reservation_id=made.pk, actor=DESK)
        notes[made.reference] = wanted | {"fate": fate, "paid": paid, "total": made.total}
    time_machine.move_to(made.created_at.timestamp() + 3600)  # no worker has seen the holds lapse
    return notes


def test_all_three_agree_with_an_independent_recount(paper_book):
    client, menus = client_for("manager"), catalog().menus
    gone = ("cancel", "lapse", "no-show")
    coming = {ref: note for ref, note in paper_book.items() if note["fate"] not in gone}
    assert len({note["fate"] for note in paper_book.values()}) == 7

    def tally(notes, key, amount):
        counts = Counter()
        for note in notes:
            counts[note[key]] += amount(note)
        return dict(counts)

    whole = client.get(f"{KITCHEN}?day=all").context["sheet"]
    for date, key in {(note["date"], note["sitting"]) for note in coming.values()}:
        here = {r: n for r, n in coming.items() if (n["date"], n["sitting"]) == (date, key)}
        pk, notes = sitting(date=date, sitting=key).pk, here.values()
        door = client.get(f"/admin/desk/sittings/{pk}/").context
        listed = {r["reference"]: r["to_pay"] for r in door["rows"] if r["state"] != "noShow"}
        assert listed == {r: f"RM {n['total'] - n['paid']:,.2f}" for r, n in here.items()}
        for figure, field in [("guests", "partySize"), ("tables", "tables")]:
            assert door["count"][figure] == sum(note[field] for note in notes)
        assert door["count"]["arrived"] == sum(note["fate"] == "seat" for note in notes)
        assert door["count"]["baby_chairs"] == sum(note["babyChairs"] for note in notes)

        service = client.get(f"{KITCHEN}?day={date}").context["sheet"].services[pk]
        assert service == whole.services[pk]
        sets = {title.en.split()[0]: amount for title, amount in service.sets.items()}
        for figure, amount in [
            ("number", lambda note: note["tables"]),
            ("guests", lambda note: note["partySize"]),
            ("unconfirmed", lambda note: note["tables"] * (note["fate"] == "hold")),
        ]:
            assert {k: getattr(a, figure) for k, a in sets.items()} == tally(notes, "setId", amount)
        portions = sum(note["addOns"][0]["quantity"] for note in notes)
        assert sum(amount.number for amount in service.add_ons.values()) == portions
        asking = {r: f"{n['tables']} × {n['setId']}" for r, n in here.items() if n["dietary"]}
        assert {each.reference: each.ordered for each in service.requests} == asking

    dishes = Counter()
    for note in coming.values():
        for course in menus[note["setId"]].courses.all():
            dishes[course.title] += note["tables"]
    assert {title: amount.number for title, amount in whole.dishes.items()} == dishes

    board, notes = client.get("/admin/desk/dashboard/").context, coming.values()
    figures = board["figures"]
    assert figures.bookings == sum(int(bar.figure) for bar in board["columns"]) == len(coming)
    assert figures.guests == sum(note["partySize"] for note in notes)
    assert figures.value == sum(note["total"] for note in notes)
    by_set = {title.en.split()[0]: n for title, n in figures.tables_by_set.items()}
    assert by_set == tally(notes, "setId", lambda note: note["tables"])
    assert figures.by_channel["desk"] == sum(note["fate"] == "hold" for note in notes)
    assert figures.awaited == sum(cents(n["total"] / 2) for n in notes if n["fate"] == "hold")
    # Cash that is owed back is still in the drawer.
    assert board["received"] == sum(note["paid"] for note in paper_book.values())
    used = {d.date.isoformat(): sum(c.used for c in row if c) for d, row in board["grid"]}
    assert {d: n for d, n in used.items() if n} == tally(notes, "date", lambda note: note["tables"])


def test_the_dashboard_awaits_only_what_holds_have_still_to_pay(jixing):
    unpaid, part_paid = hold(actor=DESK), hold(actor=DESK)
    pay_cash(part_paid, 100)
    assert overview(catalog()).awaited == unpaid.deposit + part_paid.deposit - 100


def test_the_door_list_is_in_the_order_in_which_a_name_is_looked_up(desk_client):
    names = ["Mr. Ang", "陈美玲", "Mdm Lim", "Mrinal", "Tan Ah Kow", "曾先生"]
    party, *_ = [book(actor=DESK, contact=Contact(name)) for name in reversed(names)]
    rows = desk_client.get(f"/admin/desk/sittings/{party.day_sitting_id}/").context["rows"]
    assert [row["name"] for row in rows] == names


def test_the_desk_shows_the_outlets_time_while_the_server_keeps_utc(jixing, time_machine):
    midnight = sitting().starts_at.replace(hour=0, minute=5) - dt.timedelta(days=9)
    time_machine.move_to(midnight.astimezone(dt.UTC), tick=False)
    party, client = book(), client_for("manager")
    door = f"/admin/desk/sittings/{party.day_sitting_id}/"
    for address in (url(party), door, f"{KITCHEN}?day={day()}"):
        shown = client.get(address).text
        assert f"{midnight.day} {midnight:%b %Y}, 00:05" in shown and "17:30" in shown
        assert "16:05" not in shown and "09:30" not in shown
    by_day = client.get("/admin/desk/dashboard/").context["figures"].by_day
    assert by_day == {midnight.date(): 1}


def test_the_kitchen_cooks_what_was_sold_whatever_the_owner_edits(kitchen_client):
    book()
    course = catalog().menus["10a"].courses.first()
    edit(course, name="Something new")
    shown = kitchen_client.get(f"{KITCHEN}?day={day()}").content.decode()
    assert course.name_zh in shown and "Something new" not in shown and "RM " not in shown


def test_the_sheet_lists_what_changed_since_what_was_on_the_paper(kitchen_client, desk_client):
    address = f"{KITCHEN}?day={day()}"
    leaving, staying = book(dietary=["noPork"]), book(setId="8a", partySize=8, notes="Cake")
    page = kitchen_client.get(address)
    assert page.context["changes"] is None
    swapped = save(desk_client, setId="10b", lineText="No abalone", lineBasis="++")
    kitchen_client.post(f"{KITCHEN}printed/", fields_of(page))
    cancel(reservation_id=leaving.pk, actor=DESK)

    page = kitchen_client.get(address)
    [changes] = page.context["changes"].services
    moved = {(title.en.split()[0], was.number, now.number) for title, was, now in changes.amounts}
    assert moved == {("10a", 1, 0), ("10b", 0, 1)}
    assert changes.asking == [swapped.name]
    assert [each.name for each in changes.withdrawn] == [leaving.name]
    assert b"No abalone" in page.content and staying.reference.encode() in page.content
    assert kitchen_client.get(f"{KITCHEN}?day=all").context["changes"] is None
    kitchen_client.post(f"{KITCHEN}printed/", fields_of(page))
    assert b"Nothing has changed" in kitchen_client.get(address).content
    assert kitchen_client.post(f"{KITCHEN}printed/", {"shown": "x"}).status_code == 404


def test_too_many_requests_for_one_sheet_are_left_to_each_day(kitchen_client, monkeypatch):
    monkeypatch.setattr(kitchen, "MOST_REQUESTS", 1)
    book(notes="Cake"), book(notes="Flowers")
    assert b"lists its own" in kitchen_client.get(f"{KITCHEN}?day=all").content
    assert b"Flowers" in kitchen_client.get(f"{KITCHEN}?day={day()}").content


def screens(party):
    door = f"sittings/{party.day_sitting_id}/"
    lists = ["book/", "reservations/", "waitlist/", "dashboard/", "kitchen/?day=all", "tables/"]
    own = [url(party, rest) for rest in ("", "change/", "cancel/", "tables/")]
    today = localdate(timezone=catalog().outlet.zone)
    money = ["/admin/money/report/", f"/admin/money/report/?first={today}&last={today}"]
    return [
        "/admin/",
        *money,
        *own,
        *(f"/admin/desk/{each}" for each in (*lists, door, f"{door}clear/")),
    ]


def test_no_screen_asks_more_of_the_database_as_rows_grow(manager_client):
    name_tables(catalog().outlet.pk, {"mainHall": [str(n) for n in range(9)]})
    tables = iter(NamedTable.objects.values_list("id", flat=True))

    def add(**fields):
        party = save(manager_client, notes="Cake", lineText="Tea", **fields)
        assign(reservation_id=party.pk, table_ids=[next(tables)], actor=DESK)
        return party

    def queries(address):
        manager_client.get(address)
        with CaptureQueriesContext(connection) as captured:
            assert manager_client.get(address).status_code == 200
        # The restaurant's own row is reread by the clock.
        return sum(not re.search("tenants_|search_path", query["sql"]) for query in captured)

    first = add(deposit="cash")
    few = {address: queries(address) for address in screens(first)}
    for key in catalog().menus:
        add(setId=key, deposit="cash")
        amend(first, actor=DESK, notes=key)
    assert {address: queries(address) for address in screens(fresh(first))} == few


def test_with_no_days_each_screen_says_what_to_do(manager_client):
    Day.objects.all().delete()
    raise_version()
    for name in ("book", "sittings", "kitchen", "dashboard", "waitlist", "tables"):
        assert b"No festival yet" in manager_client.get(f"/admin/desk/{name}/").content
