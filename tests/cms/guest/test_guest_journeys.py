"""A guest on the page: by touch, by keyboard, and without JavaScript."""

import gzip

import icalendar
import pytest
from playwright.sync_api import expect

from booking.models import Reservation
from tests.cms.guest.driving import GUEST, address, cell, faults, give_details, pay_at_the_standin
from tests.fixtures.bookings import book, catalog, day, edit, hold
from tests.fixtures.live import eventually

expect.set_options(timeout=20_000)
PHONE = {"width": 390, "height": 844}


def invitation(live, subject):
    message = live.inbox.wait_for(to=GUEST["email"], subject=subject)
    part = next(each for each in message.walk() if each.get_content_type() == "text/calendar")
    return icalendar.Calendar.from_ical(part.get_content())


def test_a_guest_books_in_six_taps_gets_the_invitation_changes_and_cancels(live, jixing, page):
    page.set_viewport_size(PHONE)
    page.goto(live.url("jixing"))
    page.click("text=Book a table")
    cell(page).click()
    expect(page.locator("#total")).to_contain_text("RM 1,262.08")
    page.click("#open-review")
    give_details(page)
    assert not faults(page)
    page.click("[name=confirm]")
    pay_at_the_standin(page)
    assert not faults(page)

    [event] = invitation(live, "confirmed").events
    assert event.start.isoformat() == f"{day()}T09:30:00+00:00"
    with page.expect_download() as download:
        page.click("text=Add to my calendar")
    assert (
        icalendar.Calendar.from_ical(download.value.path().read_bytes()).events[0].uid == event.uid
    )

    page.click("text=Change or cancel")
    page.click("text=Change booking")
    page.click("#sitting summary")
    cell(page, 2, "lunch").click()
    page.click("#addOns summary")
    page.locator("#addOns input").first.fill("1")
    expect(page.locator("#total")).to_contain_text("RM 1,410.56")
    page.click("#open-review")
    expect(page.locator("dialog del").first).to_contain_text("Reunion Eve")
    page.click("[name=confirm]")
    expect(page.get_by_role("status")).to_contain_text("has been changed")
    assert invitation(live, "changed").events[0].start.isoformat() == f"{day(2)}T04:00:00+00:00"

    page.click("text=Cancel booking")
    expect(page.locator("dialog .destructive")).to_contain_text("RM 631.04")
    assert not faults(page)
    # The second half of a double click lands on whatever the first one opened.
    page.hover("[name=confirm]")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.click("text=Keep it")
    page.click("text=Cancel booking")
    page.click("[name=confirm]")
    expect(page.locator("main h1")).to_contain_text("This booking is cancelled")
    assert invitation(live, "cancelled")["METHOD"] == "CANCEL"


def test_the_form_follows_the_party_and_unfolds_for_a_family_of_26(live, jixing, page):
    page.goto(address(live, f"book/?date={day()}&sitting=dinner-1"))
    page.fill("#partySize", "４")
    page.dblclick("[data-step='1']")
    expect(page.locator("#partySize")).to_have_value("6")
    expect(page.locator("#chosen-set")).to_contain_text("Spring Blossom")
    page.click("#setId summary")
    page.click("[name=setId][value='10a']")
    page.fill("#partySize", "26")
    expect(page.locator("#total")).to_contain_text("26 guests, 3 tables")
    expect(page.locator("#chosen-set")).to_contain_text("Happy Reunion")

    page.click("text=More tables, or different sets")
    page.click("text=Choose table by table")
    for row, (set_id, guests) in enumerate([("10a", "10"), ("10b", "10"), ("6a", "6")]):
        page.locator("[name=planSet]").nth(row).select_option(set_id)
        page.locator("[name=planGuests]").nth(row).fill(guests)
    expect(page.locator("#total")).to_contain_text("RM 3,554.24")
    page.reload()
    expect(page.locator("#total")).to_contain_text("RM 3,554.24")
    assert not faults(page)
    page.click("#open-review")
    page.fill("#name", "Lim")
    # A total that arrives late must not close the review.
    with page.expect_response("**/book/"):
        page.locator("#order").dispatch_event("input")
    page.click("[name=confirm]")
    expect(page.locator("#phone")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#name")).to_have_value("Lim")
    give_details(page)
    page.click("[name=confirm]")
    page.get_by_role("heading", name="Your table is held").wait_for()
    assert [table.guests for table in Reservation.objects.get().tables.all()] == [10, 10, 6]


def test_a_guest_books_by_keyboard_alone(live, jixing, page):
    def tab_to(selector):
        page.locator(selector).first.wait_for()
        for _ in range(20):
            if page.evaluate("wanted => document.activeElement.matches(wanted)", selector):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reached {selector}")

    page.goto(address(live))
    tab_to(".hero .button")
    page.keyboard.press("Enter")
    tab_to("[name=when]")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#total")).to_contain_text("RM 1,262.08")
    tab_to("#open-review")
    page.keyboard.press("Enter")
    expect(page.locator("#review-title")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#open-review")).to_be_focused()
    page.keyboard.press("Enter")
    for name, value in GUEST.items():
        tab_to(f"dialog[open] #{name}")
        page.keyboard.type(value)
    tab_to("#agree")
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    tab_to("a[href$='/pay/']")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{live.stripe_url}/**")
    assert Reservation.objects.get().when.sitting.key == "dinner-1"


def test_a_guest_books_pays_and_cancels_without_javascript(live, jixing, browser):
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        page = context.new_page()
        page.goto(address(live))
        page.click("#set-10b .more")
        cell(page).click()
        page.fill("#partySize", "20")
        page.click("[name=intent][value=update]")
        expect(page.locator("#total")).to_contain_text("RM 2,988.16")
        page.click("#open-review")
        give_details(page)
        page.click("[name=confirm]")
        pay_at_the_standin(page)

        reference = page.inner_text(".reference")
        page.goto(address(live, f"?ref={reference}"))
        page.fill("#phone", "+60 12 345 6789")
        page.keyboard.press("Enter")
        page.click("text=Cancel booking")
        page.click("[name=confirm]")
        expect(page.locator("main h1")).to_contain_text("This booking is cancelled")


def test_the_page_is_light_and_its_grid_is_live(live, jixing, page):
    for _ in range(15):
        book()
    responses = []
    page.on("response", lambda response: responses.append(response))
    page.goto(address(live))
    eventually(page.webmcp.tools)
    assert len(responses) <= 6
    assert sum(len(gzip.compress(each.body())) for each in responses) <= 80_000
    assert not page.context.cookies()

    page.evaluate("document.getElementById('grid').scrollIntoView()")
    expect(cell(page)).to_contain_text("Open")
    hold(seatingType="privateRoom", partySize=30)
    page.reload()
    page.evaluate("document.getElementById('grid').scrollIntoView()")
    expect(cell(page)).to_contain_text("2 left")


def test_every_theme_is_accessible_on_the_smallest_phone_with_long_names(live, jixing, page):
    menu = catalog().menus["10a"]
    edit(menu, name="Supercalifragilistic" * 4, name_zh="金玉满堂" * 10)
    mine = book()
    page.set_viewport_size({"width": 320, "height": 640})
    views = {
        "lantern": ["", "find/"],
        "jade": ["", "book/?setId=10a", f"r/{mine.token}/"],
        "ink": ["", "?set=10a", "choose/?partySize=10"],
    }
    for theme, addresses in views.items():
        festival = catalog().festival
        edit(festival, copy=festival.copy | {"theme": theme})
        themed = page.locator(f"html[data-theme={theme}]")
        eventually(lambda themed=themed: page.goto(address(live)) and themed.count())
        for rest in addresses:
            page.goto(address(live, rest))
            assert not faults(page), (theme, rest)
