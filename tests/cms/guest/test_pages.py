"""The published page: what it says, to guests, to crawlers and to WhatsApp."""

import json
from unittest.mock import Mock

import pytest
from django.db import OperationalError

from festivals.models import Course
from festivals.text import date_text
from tests.cms.guest.reading import faulty, path, soup, words
from tests.fixtures.bookings import book, catalog, day, edit, hold, later, slot
from tests.fixtures.large import large_festival

pytestmark = pytest.mark.usefixtures("jixing")


def things(response):
    data = json.loads(soup(response).select_one("script[type='application/ld+json']").string)
    return {thing["@type"]: thing for thing in (data if isinstance(data, list) else [data])}


def test_the_root_leads_to_what_is_on_sale(jixing_client):
    assert jixing_client.get("/").url == path()
    edit(catalog().festival, published=False)
    assert "Nothing is on sale" in words(jixing_client.get("/"))
    assert jixing_client.get(path()).status_code == 404


def test_the_root_tells_festivals_apart_by_their_dates(jixing_client):
    festivals = [catalog(), large_festival(days=2, menus=1)]
    cards = [card.get_text() for card in soup(jixing_client.get("/")).select(".menu")]
    for each, card in zip(sorted(festivals, key=lambda each: min(each.days)), cards, strict=True):
        assert date_text(max(each.days)).zh in card


def test_the_home_view_is_the_same_for_everyone_and_follows_an_edit(jixing_client):
    first = jixing_client.get(path())
    assert not first.cookies
    assert len(soup(first).select("details.fold")) == 15
    book()
    assert jixing_client.get(path("?fbclid=1")).content == first.content
    assert jixing_client.get(path(), headers={"if-none-match": first["ETag"]}).status_code == 304
    edit(catalog().menus["10b"], price=1388)
    changed = jixing_client.get(path(), headers={"if-none-match": first["ETag"]})
    assert "RM 1,388++" in words(changed, "#set-10b")


def test_the_home_view_needs_no_query(jixing_client, django_assert_num_queries):
    home = path()
    jixing_client.get(home)
    with django_assert_num_queries(0):
        assert jixing_client.get(home).status_code == 200


@pytest.mark.parametrize("rest", ["", "?set=10b", "book/", "choose/"])
def test_before_booking_opens_the_page_says_when(jixing_client, rest):
    edit(catalog().festival, opens_at=later(days=1))
    response = jixing_client.get(path(rest))
    assert "Booking opens on" in words(response)
    assert not soup(response).select("a.cell")


@pytest.mark.parametrize("rest", ["", "book/", "choose/"])
def test_once_it_is_over_the_page_says_so_and_offers_no_booking(jixing_client, time_machine, rest):
    assert "is over" not in words(jixing_client.get(path(rest)))
    time_machine.move_to(slot(day(5)).day_sitting.starts_at)
    assert "is over" not in words(jixing_client.get(path(rest)))
    time_machine.move_to(later(days=1))
    response = jixing_client.get(path(rest))
    assert "This festival is over" in words(response)
    assert not soup(response).select("main form, main a[href*='book/']")


def test_the_form_marks_a_seating_that_a_sitting_lacks(jixing_client):
    edit(slot(seating="privateRoom"), tables=0)
    form = jixing_client.get(path("book/"), {"date": day(), "sitting": "dinner-1"})
    assert "Not open" in words(form, "#note-privateRoom")


def test_the_grid_says_in_words_what_is_left(jixing_client):
    edit(slot(), tables=1)
    edit(slot(seating="privateRoom"), tables=1)
    hold()

    def eve(rest):
        cells = soup(jixing_client.get(path(rest))).select(f"#day-{day()} + .cells .cell")
        return [each.select("span:not(.unseen):not([lang])")[0].get_text() for each in cells]

    assert eve("days/") == ["Closed 休息", "2 left 剩2桌", "Open 有位"]
    assert eve("?set=10a")[1] == "1 left 剩1桌"
    hold(seatingType="privateRoom")
    assert eve("?set=10a")[1] == "Full 已满"


def test_a_long_festival_is_shown_a_week_at_a_time(jixing_client):
    large_festival()
    seen, link = [], path(f"days/?week={min(catalog().days)}")
    while link:
        page = soup(jixing_client.get(link))
        seen += [each["id"].removeprefix("day-") for each in page.select(".day-name")]
        link = (page.select_one("#later") or {}).get("href")
    assert seen == [date.isoformat() for date in catalog().days]


def test_an_owners_markup_stays_text(jixing_client):
    markup = '</script><img src=x onerror="alert(1)">{x}'
    festival, menu = catalog().festival, catalog().menus["10b"]
    edit(festival, name=markup, copy=festival.copy | {"intro": [markup, markup]})
    edit(menu, name=markup, description=markup)
    edit(Course.objects.filter(menu=menu).first(), name=markup)
    mine, chosen = book(setId="10b"), "choose/?partySize=10&seatingType=vipRoom"
    for rest in ("", "?set=10b", "book/?setId=10b", chosen, f"r/{mine.token}/"):
        response = jixing_client.get(path(rest))
        assert not soup(response).select("[onerror]")
        assert markup in words(response)
    assert things(jixing_client.get(path()))["Menu"]["name"].startswith(markup)


def test_crawlers_and_whatsapp_are_told_what_the_page_is(jixing_client):
    home, url = jixing_client.get(path("?utm_source=x")), f"http://jixing.localhost{path()}"
    found = things(home)
    assert found["Restaurant"]["potentialAction"]["target"]["urlTemplate"] == f"{url}book/"
    assert len(found["Menu"]["hasMenuSection"]) == 7  # six sets, and takeaway
    assert len(found["FAQPage"]["mainEntity"]) == 15
    assert soup(home).select_one("[rel=canonical]")["href"] == url

    head = soup(jixing_client.get(path("?set=10B"))).head
    assert head.select_one("[rel=canonical]")["href"] == f"{url}?set=10b"
    assert "Lucky Star Signature" in head.select_one("[property='og:title']")["content"]
    image = jixing_client.get(head.select_one("[property='og:image']")["content"])
    assert image["Content-Type"] == "image/jpeg"
    assert len(image.getvalue()) < 300_000  # WhatsApp shows no larger one

    assert f"<loc>{url}?set=10b</loc>" in jixing_client.get("/sitemap.xml").text
    assert "Sitemap: http://jixing.localhost/sitemap.xml" in jixing_client.get("/robots.txt").text


def test_a_guests_own_page_is_private_and_outlives_the_published_one(jixing_client):
    mine = book()
    edit(catalog().festival, published=False)
    response = jixing_client.get(path(f"r/{mine.token}/"))
    assert response["X-Robots-Tag"] == "noindex"
    assert "no-store" in response["Cache-Control"]
    assert things(response)["FoodEstablishmentReservation"]["reservationId"] == mine.reference
    assert "<loc>" not in jixing_client.get("/sitemap.xml").text


def test_another_restaurants_link_leads_nowhere(orchid_client):
    assert orchid_client.get(path(f"r/{book().token}/")).status_code == 404


@pytest.mark.parametrize(
    "rest", ["?set=gone", "r/nobody/", "review/nothing/", "waitlist/none/", "a/b/c/", "r/%00/"]
)
def test_a_dead_link_says_so_in_both_languages(jixing_client, rest):
    response = jixing_client.get(path(rest))
    assert response.status_code == 404
    assert soup(response).select("main .story [lang=zh-Hans]")


def test_help_me_choose_leads_to_a_filled_in_form(jixing_client):
    asked = {"partySize": "１０", "date": day(), "dietary": "noPork", "seatingType": "privateRoom"}
    answer = jixing_client.get(path("choose/"), asked | {"maxTotal": "RM 1,500"})
    form = jixing_client.get(soup(answer).select_one(".option")["href"])
    assert "RM 1,262.08" in words(form, "#total")
    ticked = {each["value"] for each in soup(form).select("input[checked]")}
    assert {"10a", "privateRoom", "noPork"} <= ticked

    tight = jixing_client.get(path("choose/"), asked | {"maxTotal": "500"})
    assert "Try changing the budget" in words(tight)
    wrong = jixing_client.get(path("choose/"), asked | {"maxTotal": "a lot"})
    assert faulty(wrong) == ["maxTotal"]
    assert faulty(jixing_client.get(path("choose/"), asked | {"maxTotal": "S$1500"})) == [
        "maxTotal"
    ]
    assert soup(wrong).select_one("#maxTotal")["value"] == "a lot"


def test_an_owner_can_turn_the_inspector_off(jixing_client):
    assert soup(jixing_client.get(path())).select("#inspect")
    edit(catalog().profile, show_inspector=False)
    assert not soup(jixing_client.get(path())).select("#inspect")
    assert jixing_client.get(path("inspector/")).status_code == 404


def test_a_failure_of_ours_is_explained_in_both_languages(jixing_client, monkeypatch):
    monkeypatch.setattr("cms.guest.grid.levels", lambda *_: 1 / 0)
    jixing_client.raise_request_exception = False
    response = jixing_client.get(path("days/"))
    assert response.status_code == 500
    assert "请稍后再试" in words(response)


def test_an_agent_is_told_to_try_again_while_the_database_is_away(jixing_client, monkeypatch):
    monkeypatch.setattr("booking.stock.availability.rows", Mock(side_effect=OperationalError))
    jixing_client.raise_request_exception = False
    asked = {"date": day()}
    response = jixing_client.post(path("tools/checkAvailability"), asked, "application/json")
    assert (response.status_code, response.json()["error"]["code"]) == (503, "UNAVAILABLE")
