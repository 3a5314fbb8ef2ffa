"""What the desk's scripts must not lose, in a browser."""

from playwright.sync_api import expect

from booking.desk.models import Printing
from tests.cms.desk.screens import url
from tests.fixtures.bookings import DESK, amend, book, day
from tests.fixtures.live import eventually
from tests.fixtures.staff import sign_in


def test_a_table_is_added_to_those_booked_and_a_late_allergy_is_printed(live, jixing, page):
    party = book(actor=DESK, partySize=25)
    sign_in(page, live, "desk")
    page.goto(live.url("jixing", url(party, "change/")))
    page.get_by_text("Tables that differ").click()
    page.get_by_role("button", name="Add a table").click()
    guests = page.locator("[name=planGuests]")
    expect(guests).to_have_count(4, timeout=30_000)
    assert [each.input_value() for each in guests.all()] == ["9", "8", "8", ""]
    guests.last.fill("10")
    expect(page.locator("#summary")).to_contain_text("35 guests", timeout=30_000)

    page.goto(live.url("jixing", f"/admin/desk/kitchen/?day={day()}"))
    amend(party, actor=DESK, notes="Allergic to peanuts")
    page.evaluate("() => { window.print = () => (window.paper = document.body.innerText) }")
    page.get_by_role("button", name="Print").click()
    assert "Allergic to peanuts" in page.wait_for_function("() => window.paper").json_value()
    page.pdf()
    eventually(Printing.objects.exists)
    assert Printing.objects.get().snapshot["asked"] == {party.reference: ["Allergic to peanuts"]}
