"""An owner's edit loses nothing, and hides nothing."""

import datetime as dt

import time_machine

from cms.guest.grid import Grid
from cms.owner.blocks import stored
from cms.owner.starter import start_festival
from festivals.calendar import Kind
from festivals.catalog import catalog_of
from festivals.copy import Photo, Photos
from festivals.text import Text
from tests.cms.owner.screens import (
    PUBLISH,
    count_edit,
    edit_page,
    festival_page,
    hours_edit,
    saved,
    set_url,
    soup,
    submit,
    upload,
    url,
    words,
)
from tests.fixtures.bookings import book, catalog, later, left, slot


def test_a_sitting_reopens_with_the_tables_that_it_had(manager_client):
    saved(manager_client.post(url("tables/"), count_edit(20, kept=5)))
    saved(manager_client.post(url("tables/"), hours_edit(closed=True)))
    assert "460 tables in all" in words(manager_client.get(url("tables/")))
    saved(manager_client.post(url("tables/"), hours_edit(closed=False)))
    assert (left(), left(staff=True), left(seating="vipRoom")) == (15, 20, 1)


def test_tables_cannot_shrink_under_a_party_unnoticed(manager_client):
    crowded, fitting = book(partySize=12), book(wheelchair=True)
    hall = url(f"seatings/{slot().seating_id}/")
    said = words(submit(manager_client, hall, max_guests=10))
    assert "more than 10 at a table in Main Hall" in said
    assert crowded.reference in said and fitting.reference not in said
    assert fitting.reference in words(submit(manager_client, hall, has_steps="on"))
    assert slot().seating.max_guests == 12


def test_versions_of_a_set_are_compared_by_their_dishes_and_days(manager_client):
    menu, eve = catalog().menus["10a"], slot().day_sitting.day_id
    changes = PUBLISH | {f"sold_on-{eve}-price": "1,388"}
    saved(submit(manager_client, set_url("10a"), changes, dishes="Braised Yam <b> | 芋头"))
    shown = soup(
        manager_client.get(
            f"/admin/festivals/sets/history/{menu.pk}/revisions/compare/earliest...latest/"
        )
    )
    added = " ".join(each.text for each in shown.select(".addition"))
    assert "Yam" in added and "<b>" in added and "1,388" in added and shown.select(".deletion")


def test_a_deleted_photo_just_goes_from_its_gallery(manager_client):
    gone, kept = upload(manager_client, "Gone"), upload(manager_client, "Kept")
    photos = [Photo(image=each.pk, caption=Text(f"{each.title} dish")) for each in (gone, kept)]
    page = festival_page()
    page.sections = [{"type": "photos", "value": stored(Photos(heading=Text("Us"), photos=photos))}]
    page.save_revision().publish()
    saved(manager_client.post(f"/admin/images/{gone.pk}/delete/"))
    live = words(manager_client.get(f"/{catalog().festival.slug}/"))
    assert "Kept dish" in live and "Gone dish" not in live
    draft = festival_page().get_latest_revision_as_object().sections
    [gallery] = draft.stream_block.clean(draft)  # as publishing does
    assert [each["image"] for each in gallery.value["photos"]] == [kept]


def test_the_overview_says_when_the_page_comes_down(manager_client):
    end = later(days=3).date()
    saved(edit_page(manager_client, expire_at=f"{end}T21:00"))
    said = words(manager_client.get(url()))
    assert f"comes down on {end:%a} {end.day} {end:%b %Y}, 21:00" in said


def test_a_solstice_festival_that_runs_into_january_opens_on_the_solstice(jixing):
    with time_machine.travel(dt.datetime(2030, 12, 1, tzinfo=dt.UTC)):
        festival = start_festival(
            kind=Kind.WINTER_SOLSTICE,
            outlet=catalog().outlet,
            first=dt.date(2030, 12, 10),
            last=dt.date(2031, 1, 5),
            tables=5,
        )
        assert dt.date(2030, 12, 21) in Grid(catalog_of(festival.pk)).dates
