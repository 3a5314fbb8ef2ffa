"""What only a browser can show: what stays in sight, what reaches paper, what a reload keeps."""

import re

import pytest
from django.contrib.staticfiles import finders
from django.urls import reverse
from playwright.sync_api import expect

from tenants.versions import change_restaurant
from tests.cms.guest.driving import address
from tests.cms.guest.reading import path, submit
from tests.fixtures.bookings import book, catalog, day, edit

EN, ZH = "Golden Phoenix Banquet " * 6, "金玉满堂" * 25


def show(page, response, width=390, height=640):
    """A view's answer with its styles, and no server."""
    html = re.sub("<script.*?</script>", "", response.text, flags=re.S)
    page.set_viewport_size({"width": width, "height": height})
    page.set_content(html)
    for media, sheet in re.findall(r'(?:media="(\w+)" )?href="/static/([^"]+\.css)"', html):
        style = page.add_style_tag(path=finders.find(sheet))
        style.evaluate("(it, media) => (it.media = media)", media)


def in_sight(locator):
    return locator.evaluate("""(it) => {
        const { left, right, top, bottom } = it.getBoundingClientRect();
        const shows = (y) => it.contains(document.elementFromPoint((left + right) / 2, y));
        return shows(top + 1) && shows(bottom - 1);
    }""")


@pytest.fixture
def long_names(jixing):
    change_restaurant(jixing, name=EN[:100], name_zh=ZH)
    festival = catalog().festival
    copy = festival.copy | {"headline": [EN[:120], ZH[:60]]}
    edit(festival, name=EN[:80], name_zh=ZH[:40], copy=copy)


@pytest.mark.parametrize("width", [320, 390])
def test_a_review_keeps_its_sums_in_sight_with_its_button(jixing, jixing_client, page, width):
    mine = book(notes="A long note. " * 40)
    form = jixing_client.get(path(f"book/?date={day()}&sitting=dinner-1&setId=10a&partySize=12"))
    change = jixing_client.get(path(f"r/{mine.token}/change/"))
    reviews = {
        "RM 757.25": submit(jixing_client, form, intent="review"),
        "RM 126.21": submit(jixing_client, change, intent="review", partySize="12"),
        "RM 631.04": jixing_client.post(path(f"r/{mine.token}/cancel/"), follow=True),
    }
    for amount, review in reviews.items():
        show(page, review, width)
        assert in_sight(page.locator("[name=confirm]"))
        assert in_sight(page.locator(".due", has_text=amount))


@pytest.mark.parametrize("rest", ["confirmation/", "receipts/"])
def test_a_print_out_is_one_sheet_and_is_not_painted_over(jixing, jixing_client, page, rest):
    show(page, jixing_client.get(path(f"r/{book().token}/{rest}")))
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
    page.emulate_media(media="print")
    # Where backgrounds are left out, a browser prints each of them white.
    frame = "(card) => getComputedStyle(card, '::before').backgroundImage"
    assert page.locator(".framed").evaluate(frame) == "none"
    expect(page.get_by_text(catalog().phone)).to_be_visible()
    expect(page.locator(".button:visible")).to_have_count(0)


def test_the_longest_names_leave_room_for_the_page(long_names, jixing_client, page):
    show(page, jixing_client.get(path("find/")), 320)
    assert page.locator(".masthead").bounding_box()["height"] < 120


def test_the_longest_names_leave_the_code_on_the_poster(long_names, owner_client, page):
    show(page, owner_client.get(reverse("owner:poster", args=[catalog().festival.pk])), 820)
    sheet, first, last = (page.locator(it).bounding_box() for it in (".poster", ".house", ".reach"))
    assert sheet["y"] < first["y"]
    assert last["y"] + last["height"] < sheet["y"] + sheet["height"]


def test_a_reload_and_back_keep_notes_and_needs_out_of_the_address(live, jixing, page):
    mine = book(dietary=["noBeef"], notes="As booked")
    for rest in (f"book/?date={day()}&sitting=dinner-1", f"r/{mine.token}/change/"):
        page.goto(address(live, rest))
        page.locator("#needs").evaluate("(fold) => (fold.open = true)")
        page.fill("#notes", "Ah Ma's birthday")
        page.check("[value=noPork]")
        page.uncheck("[value=noBeef]")
        page.fill("#partySize", "11")
        page.wait_for_url(re.compile("partySize=11"))
        assert not re.search("birthday|noPork", page.url)
        page.reload()
        expect(page.locator("#notes")).to_have_value("Ah Ma's birthday")
        page.click(".back")
        expect(page.locator("#order")).to_have_count(0)
        page.go_back()
        expect(page.locator("#notes")).to_have_value("Ah Ma's birthday")
        expect(page.locator("#notes")).to_be_visible()
        expect(page.locator("#partySize")).to_have_value("11")
        assert [box.input_value() for box in page.locator("#needs :checked").all()] == ["noPork"]

    page.click(".back")
    page.click("a[href$='/change/']")
    expect(page.locator("#notes")).to_have_value("As booked")
    page.reload()
    expect(page.locator("#notes")).to_have_value("As booked")


def test_a_page_of_no_festival_is_in_the_restaurants_theme(orchid_client):
    assert 'data-theme="jade"' in orchid_client.get("/no-such-page/").text


def test_a_phone_number_in_a_message_stays_on_one_line(jixing, jixing_client):
    refused = jixing_client.get(path("choose/"), {"partySize": 900})
    assert refused.text.count(f'<span class="amount">{catalog().phone}</span>') >= 2
