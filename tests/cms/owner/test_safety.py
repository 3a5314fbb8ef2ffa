"""Owners' text stays text, uploads are checked, and Wagtail shows nothing of another restaurant."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from wagtail.images.models import Image
from wagtail.models import Site

from tenants.context import entered
from tenants.jobs.running import run_due
from tests.cms.owner.screens import (
    PUBLISH,
    edit_page,
    festival_page,
    form_values,
    hours_edit,
    page_url,
    picture,
    saved,
    sections,
    set_url,
    soup,
    submit,
    upload,
    url,
    words,
)
from tests.fixtures.bookings import book, catalog
from tests.fixtures.staff import client_for
from tests.fixtures.tools import Agent

MARKUP = '"></script><xmp id=x>{a}&amp;'


def marked(*names):
    return {f"{name}{suffix}": MARKUP for name in names for suffix in ("", "_zh")}


def test_markup_in_any_field_stays_text(owner_client, jixing_client, mailoutbox):
    now = catalog()
    add_on, renamed = next(iter(now.add_ons.values())), list(now.days.values())[4]
    for address, fields in {
        url("name/"): marked("name"),
        url(f"sittings/{now.sittings['dinner-1'].pk}/"): marked("name"),
        url(f"seatings/{now.seatings['mainHall'].pk}/"): marked("name"),
        url(f"days/{renamed.pk}/"): marked("name"),
        url(f"add-ons/{add_on.pk}/"): marked("name", "description"),
        set_url("10a"): marked("name", "description") | {"dishes": MARKUP} | PUBLISH,
        "/admin/restaurant/": marked("name", "transfer_details"),
        f"/admin/restaurant/outlets/{now.outlet.pk}/": marked("name", "address"),
    }.items():
        saved(submit(owner_client, address, fields))
    date = renamed.date.isoformat()
    closing = hours_edit({"date": date, "sitting": "dinner-2"}, closed=True, **marked("reason"))
    saved(owner_client.post(url("tables/"), closing))
    asked = {"count": 1, "0": {"deleted": "", "order": 0, "value": marked("question", "answer")}}
    blocks = sections(
        ("story", marked("heading", "body") | {"image": ""}),
        ("questions", marked("heading") | {"questions": asked}),
    )
    saved(edit_page(owner_client, blocks | PUBLISH, **marked("headline", "intro")))
    party = book(date=date, addOns=[{"id": add_on.key, "quantity": 1}])
    run_due()

    front = f"/{now.festival.slug}/"
    pages = [
        jixing_client.get(front + rest) for rest in ("", "?set=10a", "book/", f"r/{party.token}/")
    ]
    rests = ("", "tables/", "menus/", "terms/", "share/", "share/poster/", "delete/", "days/add/")
    staffs = [*map(url, rests), "/admin/", page_url(), set_url("10a"), set_url("10a", "history")]
    pages += [owner_client.get(address) for address in staffs]
    mail = next(each for each in mailoutbox if party.reference in each.subject)
    for html in [*(page.content.decode() for page in pages), mail.alternatives[0].content]:
        assert "<xmp" not in html and "&lt;xmp" in html
    assert MARKUP in mail.body
    things = json.loads(soup(pages[0]).select_one('[type="application/ld+json"]').text)
    assert json.dumps(MARKUP)[1:-1] in json.dumps(things)
    assert json.dumps(MARKUP)[1:-1] in json.dumps(Agent()("getSetMenuDetails", setId="10a"))


def too_heavy():
    return SimpleUploadedFile("big.png", picture().read() + bytes(41 * 1024 * 1024))


@pytest.mark.parametrize(
    ("file", "why"),
    [
        (too_heavy, "This file is too big"),
        (lambda: picture(size=(9000, 9000), mode="1"), "too many pixels"),
        (lambda: SimpleUploadedFile("menu.png", b"Only words"), "not an image"),
        (lambda: SimpleUploadedFile("logo.svg", b"<svg/>"), "svg"),
    ],
)
def test_a_bad_upload_is_refused_clearly(manager_client, file, why):
    data = {"image-chooser-upload-title": "Photo", "image-chooser-upload-file": file()}
    answer = manager_client.post("/admin/images/chooser/create/", data).json()
    assert why in answer["htmlFragment"] and not Image.objects.exists()


def test_a_preview_stays_in_its_restaurant(orchid, jixing):
    for restaurant, other in ((jixing, orchid), (orchid, jixing)):
        with entered(restaurant):
            # Wagtail takes the made-up request's host from a Site, if there is one.
            Site.objects.create(
                hostname=other.host, root_page=festival_page(), is_default_site=True
            )
            client = client_for("owner", restaurant.slug)
            typed = (
                form_values(client.get(page_url())) | sections() | {"headline": "Typed just now"}
            )
            client.post(page_url("edit/preview/"), typed)
            client.post(set_url("10a", "preview"), form_values(client.get(set_url("10a"))))
            shown = [
                words(client.get(a)) for a in (page_url("edit/preview/"), set_url("10a", "preview"))
            ]
            assert "Typed just now" in shown[0]
            assert all(restaurant.name in each and other.name not in each for each in shown)


def test_site_root_paths_and_page_links_are_each_restaurants_own(orchid, jixing):
    Site.objects.create(hostname=jixing.host, root_page=festival_page())
    assert [each.root_url for each in Site.get_site_root_paths()] == ["http://jixing.localhost"]
    with entered(orchid):
        assert Site.get_site_root_paths() == []
        assert festival_page().full_url == f"http://orchid.localhost/{catalog().festival.slug}/"


def test_choosers_search_and_uploads_keep_restaurants_apart(orchid, jixing):
    ours, theirs = client_for("owner"), client_for("owner", "orchid")
    photo = upload(ours, "吉星清蒸鱼")
    with entered(orchid):
        other = upload(theirs, "兰亭清蒸鱼")
        their_file = other.file.path
    assert "/jixing/" in photo.file.path and "/orchid/" in their_file
    for address in ("images/", "images/?q=清蒸", "images/chooser/results/?q=清蒸"):
        shown = words(ours.get(f"/admin/{address}"))
        assert "吉星清蒸鱼" in shown and "兰亭" not in shown
    assert "Lunar New Year" not in ours.get("/admin/choose-page/").json()["html"]
    rendition = photo.get_rendition("max-10x10").url
    assert ours.get(rendition).status_code == 200
    assert theirs.get(rendition).status_code == 404
    assert ours.get(photo.file.url).status_code == 404
