"""An agent on the guest page, through Chromium's own WebMCP."""

import json
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from booking.guests.links import lookup_token
from booking.models import Reservation, Review
from tests.cms.guest.driving import (
    GUEST,
    TOOLS,
    BrowserAgent,
    address,
    cell,
    faults,
    give_details,
    pay_at_the_standin,
)
from tests.fixtures.bookings import book, catalog, day, edit, hold, wishes
from tests.fixtures.browser import ARGUMENTS, chromium
from tests.fixtures.live import eventually

expect.set_options(timeout=20_000)


@pytest.fixture
def agent(live, jixing, page):
    page.goto(address(live))
    agent = BrowserAgent(page)
    agent.is_in("home")
    return agent


def confirm(page):
    page.click("dialog [name=confirm]")


def test_an_agent_books_in_three_calls_then_changes_and_cancels(live, page, agent):
    party = {"partySize": 10, "dietary": ["noPork"]}
    plan = agent.call("planBanquet", date=day(), seatingType="privateRoom", maxTotal=1500, **party)
    best = dict(plan["options"][0])
    assert (best["setId"], best.pop("total")) == ("10a", "1262.08")
    expect(page.locator("#assistant")).to_contain_text("RM 1,262.08")
    opened = agent.call("openView", view="booking")
    assert set(opened["tools"]) == agent.tools().keys() == TOOLS["booking"]
    booking = agent.propose("reserveTable", **best, **party, **GUEST)
    expect(page.locator("dialog")).to_contain_text("RM 1,262.08")
    expect(page.locator("#name")).to_have_value(GUEST["name"])
    assert not Reservation.objects.exists()

    page.check("#agree")
    confirm(page)
    held = booking.result()
    assert (agent.calls, held["status"]) == (3, "held")
    assert len(json.dumps([plan, opened, held], separators=",:").encode()) <= 1600
    assert agent.tools().keys() == TOOLS["confirmation"]
    assert Reservation.objects.get().channel == "webmcp"

    pay_at_the_standin(page)
    agent.is_in("confirmation")
    live.inbox.wait_for(to=GUEST["email"], subject="confirmed")
    assert agent.call("getReservation")["paid"] == "631.04"
    agent.call("openView", view="manage")
    assert not agent.tools()["cancelReservation"]["inputSchema"].get("required")
    change = agent.propose("modifyReservation", partySize=12)
    confirm(page)
    assert (change.result()["total"], change.result()["due"]) == ("1514.50", "126.21")

    cancelling = agent.propose("cancelReservation")
    expect(page.locator("dialog .destructive")).to_contain_text("确定取消")
    confirm(page)
    assert (cancelling.result()["status"], cancelling.result()["refund"]) == ("cancelled", "631.04")
    expect(page.locator("main h1")).to_contain_text("This booking is cancelled")


def test_each_view_has_exactly_its_tools_however_it_is_reached(live, page, agent):
    mine = book()
    own = f"r/{mine.token}/"
    links = {
        "?set=10b": "set",
        "book/": "booking",
        f"?ref={mine.reference}": "manage",
        own: "manage",
        f"{own}change/": "manage",
        f"{own}confirmation/": "confirmation",
    }
    for rest, view in links.items():
        page.goto(address(live, rest))
        agent.is_in(view)

    page.evaluate("window.sameDocument = true")
    clicks = [
        ("text=Change or cancel", "manage"),
        (".brand", "home"),
        ("#set-10a .more", "set"),
        (f"#at-{day()}-dinner-1", "booking"),
    ]
    for selector, view in clicks:
        page.click(selector)
        agent.is_in(view)
    for view in ("set", "home", "manage", "confirmation"):
        page.go_back()
        agent.is_in(view)
    page.go_forward()
    agent.is_in("manage")

    for view in ("confirmation", "manage", "home", "set", "booking", "manage"):
        opened = agent.call("openView", view=view, setId="8A")
        assert opened["view"] == view
        assert set(opened["tools"]) == agent.tools().keys() == TOOLS[view]
    assert page.evaluate("window.sameDocument")

    for name, bad, field in [
        ("openView", {}, "view"),
        ("openView", {"view": "kitchen"}, "view"),
        ("openView", {"view": "confirmation"}, "view"),
        ("openView", {"view": "set"}, "setId"),
        ("openView", {"view": "booking", "partySize": "ten"}, "partySize"),
        ("openView", {"view": "booking", "date": "2001-01-01"}, "date"),
        ("getPageState", {"all": True}, "all"),
    ]:
        assert agent.call(name, **bad)["error"]["field"] == field
    assert agent.tools().keys() == TOOLS["manage"]


def test_guest_and_agent_share_one_state(live, page, agent):
    agent.call("searchSetMenus", dietary=["noPork"])
    assert [each.get_attribute("id") for each in page.locator(".spotlit").all()] == [
        "set-6b",
        "set-10a",
    ]
    assert agent.call("getPageState")["selection"]["setIds"] == ["6b", "10a"]

    agent.call("openView", view="set", setId="10a")
    agent.call("getSetMenuDetails", setId="10b")
    agent.call("checkAvailability", date=day(2), sitting="lunch")
    expect(page.locator("main h1")).to_contain_text("Lucky Star Signature")
    expect(cell(page, 2, "lunch")).to_have_attribute("aria-current", "true")

    agent.call("openView", view="booking")
    page.fill("#partySize", "12")
    page.check("[name=seatingType][value=vipRoom]")
    chosen = {"setId": "10b", "date": day(2), "sitting": "lunch", "partySize": 12}
    state = agent.call("getPageState")
    assert state["selection"] == chosen | {"seatingType": "vipRoom", "total": "1792.90"}
    assert (state["view"], state["review"]) == ("booking", None)
    agent.call("checkAvailability", date=day(3), sitting="dinner-2")
    expect(cell(page, 3, "dinner-2")).to_be_checked()
    expect(page.locator("#partySize")).to_have_value("12")

    mine = book()
    agent.call("openView", view="manage")
    wrong = agent.call("getReservation", reference=mine.reference, phone="012-999 9999")
    assert wrong["error"]["code"] == "NOT_FOUND"
    agent.call("getReservation", reference=mine.reference.lower(), phone=mine.phone)
    expect(page.locator(".reference")).to_have_text(mine.reference)
    assert page.url == address(live, f"r/{lookup_token(mine)}/")

    edit(catalog().menus["6a"], live=False)

    def sets_offered():
        agent.call("openView", view="home")
        return agent.tools()["getSetMenuDetails"]["inputSchema"]["properties"]["setId"]["enum"]

    eventually(lambda: "6a" not in sets_offered())


def test_a_review_that_is_not_confirmed_changes_nothing(page, agent):
    def propose():
        return agent.propose("reserveTable", **wishes(), **GUEST)

    page.clock.install()
    agent.call("openView", view="booking")
    first = propose()
    assert agent.call("getPageState")["review"] == {"kind": "book", "status": "awaitingGuest"}
    assert agent.call("reserveTable", **wishes(setId="10b"))["error"]["code"] == "REVIEW_OPEN"
    page.check("#agree")
    page.evaluate("document.querySelector('dialog [name=confirm]').click()")
    page.evaluate("document.querySelector('dialog form').requestSubmit()")
    page.click("dialog [name=decline]")
    assert first.error()["code"] == "DECLINED"

    endings = [
        (lambda: page.keyboard.press("Escape"), "DECLINED", "declined"),
        (lambda: page.clock.fast_forward("30:00"), "STALE_REVIEW", "timedOut"),
        (lambda: agent.call("openView", view="home"), "DECLINED", "viewChanged"),
        (page.go_back, "DECLINED", "viewChanged"),
    ]
    for end, code, reason in endings:
        agent.call("openView", view="booking")
        pending = propose()
        end()
        assert (pending.error()["code"], pending.error()["reason"]) == (code, reason)
        expect(page.locator("dialog")).to_be_hidden()

    agent.is_in("home")
    agent.call("openView", view="booking")
    propose().cancel()
    expect(page.locator("dialog")).to_be_hidden()
    eventually(lambda: Review.objects.filter(state="declined").count() == 6)
    assert not Reservation.objects.exists()


def test_a_stale_review_is_refused_and_the_guest_sees_why(live, page, agent):
    agent.call("openView", view="booking")
    dearer = agent.propose("reserveTable", **wishes())
    edit(catalog().menus["10a"], price=Decimal(1188))
    give_details(page)
    confirm(page)
    assert (dearer.error()["code"], dearer.error()["total"]) == ("STALE_REVIEW", "1378.08")
    expect(page.locator("dialog .total")).to_contain_text("RM 1,378.08")
    expect(page.locator("#email")).to_have_value(GUEST["email"])

    vip = wishes(setId="10b", seatingType="vipRoom")
    gone = agent.start("reserveTable", **vip)
    expect(page.locator("dialog .total")).to_contain_text("RM 1,494.08")
    hold(**vip)
    give_details(page)
    confirm(page)
    assert gone.error()["code"] == "SOLD_OUT"
    assert Reservation.objects.count() == 1

    page.locator("dialog .option").first.click()
    expect(page.locator("dialog")).to_be_hidden()
    page.click("#open-review")
    give_details(page)
    page.dblclick("dialog [name=confirm]")
    agent.is_in("confirmation")
    assert Reservation.objects.count() == 2


@pytest.mark.parametrize("webmcp", [True, False])
def test_the_inspector_guides_a_booking_with_or_without_webmcp(live, jixing, browser, page, webmcp):
    if not webmcp:
        plain = browser.browser_type.launch(executable_path=chromium())
        page = plain.new_page()
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(address(live))
    assert not [url for url in fetched if "inspector" in url]

    page.click("#inspect")
    panel = page.locator("#inspector")
    truth = "WebMCP detected" if webmcp else "WebMCP not detected"
    expect(panel.get_by_text(truth)).to_be_visible()
    expect(panel.locator("[data-tools] summary")).to_have_count(len(TOOLS["home"]))
    page.click("#tab-try")
    for name in sorted(TOOLS["home"] - {"openView"}):
        panel.locator("[name=tool]").select_option(name)
        panel.get_by_role("button", name="Run").click()
        # The sample's seating has room, so there is nothing to wait for.
        answer = "There is a table" if name == "joinWaitlist" else '"ok": true'
        expect(panel.locator("[data-result]")).to_contain_text(answer)
    page.click("[data-guide] summary")
    for name in ("planBanquet", "openView", "reserveTable"):
        page.click(f"[data-guided={name}]")
    give_details(page)
    confirm(page)
    expect(panel.locator("[data-result]")).to_contain_text('"status": "held"')
    assert not faults(page)
    page.click("#tab-log")
    expect(panel.locator("[data-log] summary").first).to_contain_text("reserveTable ok")
    page.keyboard.press("ArrowRight")
    expect(panel.locator("[data-source]")).to_contain_text("registerTool")
    if not webmcp:
        plain.close()


def test_tools_survive_the_back_forward_cache_and_an_open_review_does_not(live, jixing, browser):
    with browser.browser_type.launch(
        executable_path=chromium(),
        args=ARGUMENTS,
        ignore_default_args=["--disable-back-forward-cache"],
    ) as caching:
        page = caching.new_page()
        page.goto(address(live))
        agent = BrowserAgent(page)
        agent.is_in("home")
        agent.call("openView", view="booking")
        agent.propose("reserveTable", **wishes())
        page.evaluate("window.sameDocument = true")
        page.goto(live.url("jixing", "/robots.txt"))
        page.go_back(wait_until="commit")
        listed = "document.modelContext.getTools().then(all => all.map(tool => tool.name))"
        assert page.evaluate("window.sameDocument && !document.querySelector('dialog').open")
        assert sorted(page.evaluate(listed)) == sorted(TOOLS["booking"])
        eventually(Review.objects.filter(state="declined").exists)
