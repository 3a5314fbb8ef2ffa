"""A booking in the system's own Firefox, driven over WebDriver BiDi."""

from playwright.sync_api import expect, sync_playwright

from booking.models import Reservation
from deploy.runtime.services.processes import LOOPBACK
from tests.cms.guest.driving import GUEST, cell, give_details, pay_at_the_standin
from tests.outside.programs import found


def test_a_guest_books_and_pays_in_firefox(live, jixing, dead_port):
    # Firefox uses no proxy for this machine, so all else that it would call goes nowhere.
    proxy = {"type": 1, "http": LOOPBACK, "ssl": LOOPBACK, "http_port": dead_port}
    proxy |= {"ssl_port": dead_port, "failover_direct": False, "allow_bypass": False}
    preferences = {f"network.proxy.{name}": value for name, value in proxy.items()}
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=found("firefox-esr"),
            firefox_user_prefs=preferences,
        )
        page, errors = browser.new_page(), []
        page.on("pageerror", errors.append)
        page.goto(live.url("jixing"))
        assert "Firefox/" in page.evaluate("navigator.userAgent")
        page.click("text=Book a table")
        cell(page).click()
        expect(page.locator("#total")).to_contain_text("RM 1,262.08", timeout=20_000)
        page.click("#open-review")
        give_details(page)
        page.click("[name=confirm]")
        pay_at_the_standin(page)
        browser.close()

    assert not errors
    assert Reservation.objects.get(name=GUEST["name"]).status == "confirmed"
    live.inbox.wait_for(to=GUEST["email"], subject="confirmed")
