"""Drafts, previews, publishing and revisions, of the page and of set menus."""

import datetime as dt
from decimal import Decimal

import time_machine
from django.utils.timezone import now

from booking.actions.cancel import cancel
from booking.actions.join_waitlist import join_waitlist
from booking.guests.links import manage_url
from booking.stock.purchases import bought
from festivals.refusals import Code
from tenants.jobs.running import run_due
from tenants.versions import refresh_restaurant
from tests.cms.owner.screens import (
    PUBLISH,
    edit_page,
    festival_page,
    form_values,
    page_url,
    saved,
    sections,
    set_url,
    submit,
    upload,
    url,
    words,
)
from tests.fixtures.bookings import (
    DESK,
    book,
    catalog,
    day,
    edit,
    fresh,
    guest,
    hold,
    order,
    refusal,
    slot,
)
from tests.fixtures.tools import Agent


def front():
    return f"/{catalog().festival.slug}/"


def local(moment):
    return f"{moment.astimezone(catalog().outlet.zone):%Y-%m-%d %H:%M}"


def test_the_demos_page_holds_just_what_guests_are_served(jixing):
    page = festival_page()
    assert page.live and len(catalog().copy.questions) == 15
    assert page.live_revision.as_object().as_copy() == catalog().copy
    assert all(menu.live_revision for menu in catalog().menus.values())


def test_a_draft_is_previewed_but_not_served_until_published(manager_client, jixing_client):
    new = {"headline": "Eat well together", "headline_zh": "齐齐开饭", "theme": "ink"}
    saved(edit_page(manager_client, {}, **new))
    assert "Eat well together" not in words(jixing_client.get(front()))
    assert "Eat well together 齐齐开饭" in words(manager_client.get(page_url("view_draft/")))
    saved(edit_page(manager_client))
    served = jixing_client.get(front())
    assert "Eat well together 齐齐开饭" in words(served) and b'data-theme="ink"' in served.content


def test_every_kind_of_section_reaches_the_page(manager_client, jixing_client):
    photo, heading = upload(manager_client, "Steamed fish"), {"heading": "H", "heading_zh": "题"}

    def listed(item):
        return {"count": 1, "0": {"deleted": "", "order": 0, "value": item}}

    asked = {"question": "Parking?", "question_zh": "", "answer": "Free.", "answer_zh": "免费。"}
    blocks = sections(
        ("story", heading | {"body": "Since 1962", "body_zh": "始于1962", "image": photo.pk}),
        (
            "photos",
            heading
            | {"photos": listed({"image": photo.pk, "caption": "Our fish", "caption_zh": ""})},
        ),
        ("questions", heading | {"questions": listed(asked)}),
        ("directions", heading | {"body": "By the river", "body_zh": "河边"}),
    )
    saved(edit_page(manager_client, blocks | PUBLISH, hero=photo.pk))
    served = jixing_client.get(front())
    for text in (
        "Since 1962 始于1962",
        "Our fish",
        "Parking?",
        "Free. 免费。",
        "By the river 河边",
    ):
        assert text in words(served)
    assert served.content.count(b'src="/media/jixing/images/') == 3
    saved(manager_client.post(f"/admin/images/{photo.pk}/delete/"))
    assert b"/media/" not in jixing_client.get(front()).content
    assert manager_client.get(page_url("view_draft/")).status_code == 200


def test_a_scheduled_page_goes_up_and_comes_down_by_the_outlets_clock(manager_client):
    up = now().replace(second=0, microsecond=0) + dt.timedelta(hours=1)
    down = up + dt.timedelta(hours=1)
    saved(edit_page(manager_client, headline="Later", go_live_at=local(up), expire_at=local(down)))
    assert "A version will be published on" in words(manager_client.get(url()))
    for moment, headline, published in [
        (up - dt.timedelta(seconds=30), "Come home to the table", True),
        (up, "Later", True),
        (down, "Later", False),
    ]:
        with time_machine.travel(moment):
            run_due()
            refresh_restaurant()
            assert (catalog().copy.headline.en, catalog().festival.published) == (
                headline,
                published,
            )


def test_a_schedule_that_was_called_off_publishes_nothing(manager_client):
    up = now() + dt.timedelta(hours=1)
    saved(edit_page(manager_client, headline="Later", go_live_at=local(up)))
    waiting = festival_page().scheduled_revision
    saved(manager_client.post(page_url(f"revisions/{waiting.pk}/unschedule/")))
    with time_machine.travel(up):
        assert run_due() == 1
    assert festival_page().live_revision != waiting


def test_unpublishing_and_reverting_leave_reservations_alone(manager_client, jixing_client):
    party = book()
    before, first_page = bought(party), festival_page().live_revision_id
    first_set = catalog().menus["10a"].live_revision_id
    saved(submit(manager_client, set_url("10a"), PUBLISH, price="2000", dishes="Rice 饭"))
    saved(edit_page(manager_client, headline="Second thoughts"))
    saved(edit_page(manager_client, address=page_url(f"revisions/{first_page}/revert/")))
    assert catalog().copy.headline.en == "Come home to the table"
    saved(
        submit(manager_client, f"{set_url('10a', 'history')}revisions/{first_set}/revert/", PUBLISH)
    )
    assert catalog().served("10a") == before.tables[0].served

    saved(manager_client.post(set_url("10a", "unpublish")))
    saved(manager_client.post(page_url("unpublish/")))
    assert "10a" not in catalog().menus
    assert jixing_client.get(front()).status_code == 404
    assert bought(fresh(party)) == before and fresh(party).status == "confirmed"
    assert party.reference in words(jixing_client.get(manage_url(party)))


def test_wagtails_own_ways_to_delete_move_or_hide_are_shut(manager_client):
    page, menu = festival_page(), catalog().menus["6a"]
    for rest in ("delete/", "move/", "copy/", "privacy/", "add_subpage/", "lock/"):
        assert manager_client.post(page_url(rest)).status_code == 404
    manager_client.post(f"/admin/bulk/wagtailcore/page/delete/?id={page.pk}")
    manager_client.post(f"/admin/bulk/festivals/setmenu/delete/?id={menu.pk}")
    assert festival_page().live and catalog().festival.menus.count() == 6
    assert manager_client.get("/admin/pages/").url == "/admin/festivals/"
    assert manager_client.get("/admin/pages/1/").url == "/admin/festivals/"
    assert manager_client.get(page_url("")).url == url()


def test_histories_open_and_compare(manager_client):
    saved(submit(manager_client, set_url("10a"), PUBLISH, price="1188", dishes="Rice 饭"))
    saved(edit_page(manager_client, headline="Second thoughts"))
    compare = "revisions/compare/earliest...latest/"
    assert "Second thoughts" in words(manager_client.get(page_url(compare)))
    assert "1188" in words(manager_client.get(set_url("10a", "history") + compare))
    for address in (
        page_url("history/"),
        page_url("unpublish/"),
        set_url("10a", "history"),
        set_url("10a", "unpublish"),
    ):
        assert manager_client.get(address).status_code == 200


def test_a_sets_draft_is_previewed_and_its_publishing_reaches_the_tools(manager_client):
    saved(submit(manager_client, set_url("10a"), price="RM 1,188", name_zh="新名"))
    assert catalog().served("10a").price == 1088
    preview = set_url("10a", "preview")
    assert manager_client.post(preview, form_values(manager_client.get(set_url("10a")))).json()[
        "is_valid"
    ]
    shown = words(manager_client.get(preview))
    assert "1,188" in shown and "新名" in shown
    saved(submit(manager_client, set_url("10a"), PUBLISH))
    assert "1188" in str(Agent()("getSetMenuDetails", setId="10a"))


def test_a_new_set_gets_a_code_its_pasted_dishes_and_its_days(manager_client):
    add, eve = (
        f"/admin/festivals/sets/add/{catalog().festival.pk}/",
        catalog().days[dt.date.fromisoformat(day())],
    )
    only_the_eve = {f"sold_on-{each.pk}": None for each in catalog().days.values() if each != eve}
    typed = {
        "name": "Eve feast",
        "name_zh": "除夕宴",
        "price": "1688",
        f"sold_on-{eve.pk}-price": "1,888",
    }
    typed |= {"dishes": "1. 发财鱼生 Yee sang\n2. Steamed fish 清蒸鱼", "dietary": ["noPork"]}
    manager_client.post(f"{add}preview/", form_values(manager_client.get(add)) | typed)
    assert "Steamed fish" in words(manager_client.get(f"{add}preview/"))
    saved(submit(manager_client, add, only_the_eve | PUBLISH | typed))
    served = catalog().served("10c", eve.date)
    assert (served.price, served.dietary) == (Decimal(1888), ("noPork",))
    assert served.courses == (("Yee sang", "发财鱼生"), ("Steamed fish", "清蒸鱼"))
    assert refusal(hold, setId="10c", date=day(1)).code == Code.MENU_NOT_OFFERED
    assert "10c" in Agent().tools()["reserveTable"]["inputSchema"]["properties"]["setId"]["enum"]


def test_a_set_can_start_as_a_copy_of_another(manager_client):
    model = catalog().menus["8a"]
    add = f"/admin/festivals/sets/add/{catalog().festival.pk}/?like={model.pk}"
    saved(submit(manager_client, add, PUBLISH, price="900"))
    assert catalog().served("8c").courses == catalog().served("8a").courses != ()


def test_a_sets_code_is_unique_follows_into_seatings_and_is_fixed_once_sold(manager_client):
    assert "already in use" in words(submit(manager_client, set_url("10b"), PUBLISH, key="10A"))
    old = catalog().menus["10b"].live_revision_id
    saved(submit(manager_client, set_url("10b"), PUBLISH, key="star"))
    book(setId="star", seatingType="vipRoom")
    saved(submit(manager_client, set_url("star"), PUBLISH, key="moon"))
    saved(submit(manager_client, f"{set_url('star', 'history')}revisions/{old}/revert/", PUBLISH))
    assert "star" in catalog().menus
    hall = url(f"seatings/{catalog().seatings['vipRoom'].pk}/")
    saved(submit(manager_client, hall, key="other"))
    assert catalog().seatings["vipRoom"].only_sets == ["star"]


def test_a_set_keeps_its_code_while_a_party_waits_for_it(manager_client):
    edit(slot(), tables=1)
    booked = book()
    entry = join_waitlist(catalog(), order(setId="10b"), contact=guest(), actor=DESK)
    saved(submit(manager_client, set_url("10b"), PUBLISH, key="star"))
    cancel(reservation_id=booked.pk, actor=DESK)
    entry.refresh_from_db()
    assert bought(entry.reservation).tables[0].set_id == "10b"
