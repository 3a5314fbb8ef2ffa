"""Staff screens, and books going in and out, at a crowded festival."""

import time

from booking.desk.kitchen import chefs_sheet
from booking.desk.printings import record_printing, snapshot_of
from booking.models import Reservation
from tests.benchmarks.client import Client
from tests.benchmarks.filling import book_of, inside, long_festival
from tests.benchmarks.table import Work


def _owner(rig):
    restaurant = rig.facts["restaurants"]["jixing"]
    return Client(restaurant["admin"]).sign_in(restaurant)


def screens(rig, catalog):
    owner, festival = _owner(rig), catalog.festival.pk
    with inside("jixing"):
        one = Reservation.objects.filter(festival=festival, status="confirmed").earliest("id")
        record_printing(catalog, None, snapshot_of(chefs_sheet(catalog, None)))
    chosen = f"?festival={festival}"
    paths = {
        "the admin's home": chosen,
        "a phone booking": f"desk/book/{chosen}",
        "search by phone": "desk/reservations/?q=3012",
        "search by pinyin": "desk/reservations/?q=chen+da",
        "a reservation": f"desk/reservations/{one.pk}/",
        "the door list": f"desk/sittings/{one.day_sitting_id}/",
        "the chef's sheet for a day": f"desk/kitchen/{chosen}&day={min(catalog.days)}",
        "the chef's sheet for the festival": f"desk/kitchen/{chosen}&day=all",
        "the dashboard": f"desk/dashboard/{chosen}",
        "needs attention": "money/attention/",
        "awaiting payment": "money/awaiting/",
        "the money report": "money/report/",
        "a festival's overview": f"festivals/{festival}/",
        "the slot grid": f"festivals/{festival}/tables/",
        "the menus": f"festivals/{festival}/menus/",
        "the terms": f"festivals/{festival}/terms/",
    }
    return [
        Work(name, 600, "Q", lambda _, path=path: owner.send(path), {"at_once": 2})
        for name, path in paths.items()
    ]


def books(rig, rows):
    """Figures for a book of so many rows: in by the command, and out through the admin."""
    catalog = long_festival(f"book-{rows}")
    file = rig.reunion.data.with_name(f"book-{rows}.csv")
    file.write_bytes(book_of(catalog, rows))
    goal, owner = rows // 500, _owner(rig)
    importing = "import", "jixing", file, "--festival", catalog.festival.slug
    started = time.perf_counter()
    said = rig.reunion(*importing)
    assert f"Imported {rows:,} of {rows:,}" in said, said
    yield f"`reunion import`, {rows:,} rows", time.perf_counter() - started, "s", goal
    changed = rows // 10
    file.write_bytes(file.read_bytes().replace(b"RM 300", b"RM 350", changed))
    started = time.perf_counter()
    said = rig.reunion(*importing, "--changed", "update")
    assert f"{changed:,} updated" in " ".join(said.split()), said
    yield f"the same again, {changed:,} rows changed", time.perf_counter() - started, "s", goal
    for kind in ("csv", "xlsx"):
        started = time.perf_counter()
        owner.send(f"books/export/{catalog.festival.pk}.{kind}")
        yield f"export as .{kind}, {rows:,} rows", time.perf_counter() - started, "s", goal
