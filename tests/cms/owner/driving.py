"""An owner at the admin in Chromium, who goes by the words on the screen."""

import datetime as dt

from axe_playwright_python.sync_playwright import Axe
from django.utils.timezone import now
from playwright.sync_api import expect

from festivals.calendar import anchor
from tests.cms.guest.driving import give_details

DAY_ONE = anchor("cny", now().year + 2)


def date(offset):
    return (DAY_ONE + dt.timedelta(days=offset)).isoformat()


EVE = date(-1)

# Wagtail's editors keep a panel off the screen, which would count as width.
TOO_WIDE = """[...document.querySelectorAll("main:not(:has(.form-side)), main select")]
  .some((part) => part.getBoundingClientRect().left + part.scrollWidth > innerWidth + 1)"""


def faults(page):
    """What axe finds in the owner's own markup, and whether it is wider than the screen."""
    found = Axe().run(page, context=".owner, .owner-tabs, .owner-days").response["violations"]
    wide = page.evaluate(TOO_WIDE)
    named = [(each["id"], [node["target"] for node in each["nodes"]]) for each in found]
    return named + ["too wide"] * wide


class Owner:
    def __init__(self, page):
        self.page = page

    def fill(self, fields):
        for label, value in fields.items():
            boxes = self.page.locator(":is(input, select, textarea):visible")
            field = self.page.get_by_label(label).and_(boxes).first
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(value)
            else:
                field.fill(value)

    def press(self, name, role="button"):
        with self.page.expect_navigation():
            self.page.locator("main").get_by_role(role, name=name, exact=True).last.click()

    def follow(self, name):
        self.press(name, "link")

    def save(self, fields=(), button="Save"):
        self.fill(dict(fields))
        self.press(button)
        expect(self.page.locator(".messages li.success")).to_be_visible()

    def tab(self, name):
        with self.page.expect_navigation():
            self.page.locator(".owner-tabs").get_by_role("link", name=name).click()

    def start(self, address, first, last, tables):
        self.page.goto(address)
        fields = {"First day": date(first), "Last day": date(last), "Tables in your": str(tables)}
        self.save(fields, "Continue")

    def row(self, day):
        heading = self.page.get_by_role("link", name=day, exact=True)
        return self.page.locator(".grid tbody", has=heading)

    def tables(self, day, column, count):
        self.row(day).locator("[name^=tables-]").nth(column).fill(str(count))

    def hours(self, day, sitting, fields):
        self.row(day).locator(".hours button").nth(sitting).click()
        self.fill(fields)
        self.page.get_by_role("button", name="Done").click()

    def fill_column(self, column, count):
        self.page.locator("thead [data-fill]").nth(column).fill(str(count))

    def add_set(self, name, price, more=(), days=None):
        self.tab("Menus")
        if "/sets/add/" not in self.page.url:
            self.follow("Add a set menu")
        self.fill(named(name) | {"Price": price} | dict(more))
        if days:
            self.page.get_by_role("heading", name="Days, and prices by day").click()
            self.page.get_by_role("button", name="Untick all").click()
            self.fill(dict.fromkeys(days, True))
        self.save(button="Publish")

    def add_add_on(self, name, price, more=()):
        self.tab("Menus")
        self.follow("Add an add-on")
        self.save(named(name) | {"Price": price} | dict(more))

    def publish(self):
        """Gives the link that guests are to have."""
        self.tab("Page")
        self.save(button="Publish")
        return self.page.locator("#link").get_attribute("href")


def named(name):
    en, zh = name.rsplit(" ", 1)
    return {"Name in English": en, "Name in Chinese": zh}


class Guest:
    def __init__(self, page, link):
        self.page, self.link = page, link

    def choose(self, set_id, when, sitting, guests, seating="mainHall", add_ons=()):
        page = self.page
        page.goto(f"{self.link}book/?setId={set_id}&date={when}&sitting={sitting}")
        page.fill("#partySize", str(guests))
        if not set_id:
            page.get_by_text("Choose the menu later").click()
        if page.locator("[name=seatingType][type=radio]").count():
            page.locator(f"label:has([name=seatingType][value={seating}])").click()
        if add_ons:
            page.click("#addOns summary")
        for key in add_ons:
            page.fill(f"#add-{key}", "1")

    def is_told(self, words):
        expect(self.page.locator("#verdict")).to_contain_text(words, timeout=20_000)

    def book(self, *order, **more):
        """Gives the words of the bill that the guest then has."""
        self.choose(*order, **more)
        self.page.click("#open-review")
        give_details(self.page)
        self.page.fill("#phone", "+60 12-345 6789")  # some of the restaurants are in Singapore
        self.page.click("[name=confirm]")
        self.page.wait_for_url("**/r/**")
        return " ".join(self.page.locator("table.bill").first.inner_text().split())
