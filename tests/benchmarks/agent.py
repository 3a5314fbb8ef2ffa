"""One booking by an agent in the browser: by the page's tools, and by reading the page."""

import json

from playwright.sync_api import sync_playwright

from tests.cms.guest.driving import BrowserAgent
from tests.fixtures.browser import ARGUMENTS, chromium

PARTY = {"partySize": 10, "dietary": ["noPork"]}
TOOL_LIST = """async () => (await document.modelContext.getTools()).map(
    ({name, description, inputSchema}) => ({name, description, inputSchema}))"""
REVIEW = "dialog[open] >> text=RM 1,262.08"


def _size(value):
    return len(json.dumps(value, ensure_ascii=False, separators=",:").encode())


def _by_tools(page, eve):
    """The bytes of each result, and of the tool lists that the agent saw."""
    agent = BrowserAgent(page)
    agent.is_in("home")
    lists = [page.evaluate(TOOL_LIST)]
    plan = agent.call("planBanquet", date=eve, seatingType="privateRoom", maxTotal=1500, **PARTY)
    opened = agent.call("openView", view="booking")
    lists.append(page.evaluate(TOOL_LIST))
    best = {name: value for name, value in plan["options"][0].items() if name != "total"}
    contact = {"name": "Guest", "phone": "012-800 0001", "email": "guest@example.com"}
    booking = agent.propose("reserveTable", **best, **PARTY, **contact)
    page.locator(REVIEW).first.wait_for()
    page.check("#agree")
    page.click("[name=confirm]")
    return [_size(each) for each in (plan, opened, booking.result())], sum(map(_size, lists))


def _by_reading(page, eve):
    """The bytes of the accessibility tree before each step of the shortest way, and at its end."""
    steps = [
        "#set-10a .more",
        f"#at-{eve}-dinner-1",
        "[name=seatingType][value=privateRoom]",
        "text=Babies, wheelchair, diet and notes",
        "[name=dietary][value=noPork]",
        "#open-review",
        f"{REVIEW} >> nth=0",
    ]
    sizes = []
    for step in steps:
        page.locator(step).wait_for()
        sizes.append(len(page.locator("body").aria_snapshot().encode()))
        page.click(step)
    return sizes


def both_ways(url, eve):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=ARGUMENTS)
        first, second = browser.new_page(), browser.new_page()
        first.goto(url)
        results, lists = _by_tools(first, eve)
        second.goto(url)
        trees = _by_reading(second, eve)
    return [
        ["by WebMCP's tools", len(results), f"{sum(results):,}, and {lists:,} of tool lists"],
        ["by reading the page", len(trees) - 1, f"{sum(trees):,}"],
    ]
