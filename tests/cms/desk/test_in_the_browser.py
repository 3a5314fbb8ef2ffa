"""Whole journeys on a tablet, against the running product."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from booking.desk.models import Printing
from booking.desk.named_tables import name_tables
from booking.models import Reservation
from booking.ordering.orders import Contact
from booking.payments.ledger import balance
from tests.cms.desk.screens import sitting
from tests.fixtures.bookings import DESK, book, catalog, day
from tests.fixtures.live import eventually
from tests.fixtures.staff import sign_in

PATIENT = {"timeout": 30_000}
A4_TEXT_WIDTH = 703  # 186 mm
NAMES = ["陈大文", "முருகன் சுப்பிரமணியம்", "Wolfeschlegelsteinhausenbergerdorff" + "w" * 25]

COUNT_TAPS = """
  sessionStorage.taps = 0;
  for (const kind of ["pointerdown", "keydown"])
    addEventListener(kind, (event) => {
      const typed = kind === "keydown" && event.key.length === 1;
      if (!(typed && ["name", "phone"].includes(event.target.name))) sessionStorage.taps++;
    });
"""


def faults(page):
    """What axe finds in our own markup, and whether it is wider than the screen."""
    found = Axe().run(page, context=".desk-page").response["violations"]
    wide = page.locator("main").evaluate("main => main.scrollWidth > main.clientWidth")
    return [(each["id"], each["nodes"][0]["target"]) for each in found] + ["too wide"] * wide


def test_a_phone_booking_takes_few_taps_and_one_page_load(live, jixing, page):
    book(actor=DESK, contact=Contact("陈大文", "+60123456789"), date=day(3))
    sign_in(page, live, "desk")
    page.goto(live.url("jixing", "/admin/desk/book/"))
    loads = []
    page.on("framenavigated", lambda frame: loads.append(frame.url))
    page.evaluate(COUNT_TAPS)

    page.keyboard.type("012-345 6789")
    expect(page.locator("[name=name]")).to_have_value("陈大文", **PATIENT)
    expect(page.locator("#booked")).to_contain_text("has a booking already")
    book()  # someone else, online
    page.click(f"[name=when][value='{sitting().pk}']")
    expect(page.locator(f"#hint-when-{sitting().pk}")).to_have_text("14 · 4 · 1", **PATIENT)
    page.click("[name=setId][value='10a']")
    page.click("[name=partySize]")
    page.keyboard.type("12\n")
    page.get_by_label("No pork").click()
    page.click("[name=babyChairs]")
    page.keyboard.type("1")
    page.focus("[name=deposit]")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#summary")).to_contain_text("RM 1,514.50", **PATIENT)
    assert faults(page) == [] and loads == []
    page.get_by_role("button", name="Save the booking").click()

    page.wait_for_url("**/reservations/*/")
    assert int(page.evaluate("sessionStorage.taps")) == 11
    made = Reservation.objects.latest("id")
    assert (made.name, made.party_size, made.baby_chairs) == ("陈大文", 12, 1)
    assert (made.status, made.dietary, balance(made).paid) == (
        "confirmed",
        ["noPork"],
        made.deposit,
    )
    assert faults(page) == []

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(live.url("jixing", "/admin/desk/reservations/"))
    page.keyboard.type("chendawen")
    expect(page.locator("#found tbody tr")).to_have_count(2, **PATIENT)
    assert faults(page) == []


def test_the_door_list_is_current_on_two_tablets_and_prints_names_whole(live, jixing, page):
    parties = [book(actor=DESK, contact=Contact(name), notes="靠窗") for name in NAMES]
    name_tables(catalog().outlet.pk, {"mainHall": ["1", "2"]})
    sign_in(page, live, "manager")
    other = page.context.new_page()
    for tablet in (other, page):
        tablet.goto(live.url("jixing", f"/admin/desk/sittings/{sitting().pk}/"))
    here, there = (tablet.locator(f"#party-{parties[0].pk}") for tablet in (page, other))

    here.locator("[data-pick]").click()
    page.locator("#picker").get_by_label("2", exact=True).check()
    assert faults(page) == []
    page.get_by_role("button", name="Save").click()
    here.get_by_role("button", name="Arrived").dblclick()
    expect(there.locator("[data-pick]")).to_have_text("2", **PATIENT)
    there.get_by_role("button", name="Undo").click()
    expect(here.get_by_role("button", name="No-show")).to_be_visible(**PATIENT)
    assert [e.what for e in parties[0].events.all()][-3:] == ["assigned", "seated", "confirmed"]
    other.close()

    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_visible(**PATIENT)
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden(**PATIENT)

    page.set_viewport_size({"width": 820, "height": 1180})  # upright, beside the open menu
    assert here.locator(".order").bounding_box()["width"] > 200
    for typed in ("大文", "dawen"):
        page.fill("#filter", typed)
        expect(page.locator(".door tbody tr:visible")).to_have_count(1)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 1000})
    for name in NAMES:
        link = page.get_by_role("link", name=name, exact=True)
        assert link.evaluate("(a) => a.scrollWidth <= a.clientWidth && a.clientHeight > 0")
    assert page.evaluate("document.documentElement.scrollWidth") <= A4_TEXT_WIDTH
    expect(page.locator(".door button:visible")).to_have_count(0)

    page.emulate_media(media="screen")
    page.goto(live.url("jixing", f"/admin/desk/kitchen/?day={day()}"))
    assert faults(page) == []
    page.pdf()
    eventually(Printing.objects.exists)
    page.goto(live.url("jixing", "/admin/desk/dashboard/"))
    assert faults(page) == []
