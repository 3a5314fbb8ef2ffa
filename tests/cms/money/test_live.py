"""Money on the running product."""

import json

from axe_playwright_python.sync_playwright import Axe

from booking.guests.links import manage_url, payment_url
from tests.cms.money.conftest import photo
from tests.fixtures.bookings import DESK, hold
from tests.fixtures.staff import sign_in


def assert_accessible(page, ours="main"):
    found = Axe().run(page, context=ours).response["violations"]
    assert not found, json.dumps(found, indent=1)


def test_without_scripts_one_press_reaches_a_slow_checkout_on_a_custom_domain(
    live, jixing, takes_transfers, browser
):
    origin = live.stripe_url.replace("127.0.0.1", "localhost")
    with browser.new_context(java_script_enabled=False) as context:
        for delay in (0, 1.5):
            live.stripe("faults", delay=delay, checkout_origin=origin)
            page = context.new_page()
            page.goto(payment_url(hold()))
            page.get_by_role("button", name="online").click()
            page.wait_for_url(f"{origin}/checkout/*")
        page.get_by_role("button").first.click()
        page.get_by_role("heading", name="Your table is confirmed").wait_for()


def test_a_transfer_from_the_guests_phone_to_the_receipt(live, jixing, takes_transfers, page):
    held = hold(setId="10b", actor=DESK)
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(payment_url(held))
    page.get_by_role("button", name="by transfer").click()
    file = {"name": "receipt.png", "mimeType": "image/png", "buffer": photo()}
    page.get_by_label("Your bank's receipt").set_input_files(file)
    assert_accessible(page)
    page.get_by_role("button", name="Send the receipt").click()
    page.get_by_text("We have your receipt").wait_for()

    sign_in(page, live, "desk")
    assert_accessible(page, ".attention")
    page.get_by_role("button", name="Confirm", exact=True).click()
    page.get_by_text("Nothing is waiting").wait_for()
    live.inbox.wait_for(to=held.email, subject="confirmed")

    page.goto(manage_url(held))
    page.get_by_role("link", name="Your receipt").click()
    page.get_by_text("Make it out to a company").click()
    page.get_by_label("Company").fill("Made-up Trading Sdn Bhd")
    page.get_by_role("button", name="Save 保存", exact=True).click()
    page.locator(".receipt", has_text="Made-up Trading Sdn Bhd").wait_for()
    assert_accessible(page)


def test_an_owner_connects_stripe_and_a_guest_pays_into_it(live, jixing, page):
    sign_in(page, live, "owner")
    page.goto(live.url("jixing", "/admin/money/stripe/"))
    page.get_by_text("or change to another").click()
    page.get_by_role("button", name="Stop using this account").click()
    page.get_by_role("button", name="Connect Stripe").click()
    page.wait_for_url(f"{live.stripe_url}/onboarding/*")
    page.get_by_role("button").first.click()
    page.get_by_text("Guests can pay online").wait_for()
    assert_accessible(page, ".staff-form")

    held = hold(setId="10b")
    page.goto(payment_url(held))
    page.get_by_role("button").first.click()
    page.get_by_role("heading", name="Your table is confirmed").wait_for()
    page.goto(live.url("jixing", "/admin/money/report/"))
    assert "RM 747.04" in page.locator(".total").inner_text()
    assert_accessible(page, ".money-report")
