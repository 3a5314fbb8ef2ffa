"""Driving the guest page in Chromium, as a guest and as the browser's agent."""

import json

from axe_playwright_python.sync_playwright import Axe

from tests.fixtures.bookings import catalog, day
from tests.fixtures.live import eventually

EVERYWHERE = {"planBanquet", "getRestaurantInfo", "openView", "getPageState"}
TOOLS = {
    "home": {"searchSetMenus", "getSetMenuDetails", "joinWaitlist"} | EVERYWHERE,
    "set": {"getSetMenuDetails", "checkAvailability", "joinWaitlist"} | EVERYWHERE,
    "booking": {"checkAvailability", "reserveTable"} | EVERYWHERE,
    "confirmation": {"getReservation", "getReview"} | EVERYWHERE,
    "manage": {"getReservation", "modifyReservation", "cancelReservation", "sendMyLinks"}
    | EVERYWHERE,
}
GUEST = {"name": "Tan Mei Ling 陈美玲", "phone": "012-345 6789", "email": "mei@example.com"}

_START = """async ([name, input]) => {
    const tool = (await document.modelContext.getTools()).find((each) => each.name === name);
    const controller = new AbortController();
    const result = document.modelContext.executeTool(tool, input, {signal: controller.signal});
    return {controller, result: result.catch((error) => JSON.stringify(error.name))};
}"""


def address(live, rest="", slug="jixing"):
    return live.url(slug, f"/{catalog().festival.slug}/{rest}")


def cell(page, offset=-1, sitting="dinner-1"):
    return page.locator(f"#at-{day(offset)}-{sitting}")


def give_details(page):
    for name, value in GUEST.items():
        page.fill(f"#{name}", value)
    page.check("#agree")


def pay_at_the_standin(page):
    page.click("a[href$='/pay/']")
    page.click("button[value=paid]")
    page.get_by_role("heading", name="Your table is confirmed").wait_for()


def faults(page):
    """What axe finds, and whether the page is wider than the screen."""
    found = Axe().run(page).response["violations"]
    wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    named = [(each["id"], [node["target"] for node in each["nodes"]]) for each in found]
    return named + ["too wide"] * wide


class BrowserAgent:
    """It knows the page only through Chromium's own WebMCP."""

    def __init__(self, page):
        self.page = page
        self.calls = 0

    def tools(self):
        return {tool["name"]: tool for tool in self.page.webmcp.tools()}

    def is_in(self, view):
        """Wait for a view that the guest has opened, with exactly its tools."""
        self.page.locator(f"#view[data-view={view}]").wait_for()
        return eventually(lambda: self.tools().keys() == TOOLS[view])

    def call(self, name, /, **arguments):
        return self.start(name, **arguments).result()

    def start(self, name, /, **arguments):
        self.calls += 1
        return Pending(self.page.evaluate_handle(_START, [name, arguments]))

    def propose(self, name, /, **arguments):
        """Start a call, and wait for its dialog."""
        pending = self.start(name, **arguments)
        self.page.locator("dialog[open] [name=confirm]").wait_for()
        return pending


class Pending:
    def __init__(self, handle):
        self.handle = handle

    def result(self):
        return json.loads(self.handle.evaluate("call => call.result"))

    def error(self):
        return self.result()["error"]

    def cancel(self):
        self.handle.evaluate("call => call.controller.abort()")
