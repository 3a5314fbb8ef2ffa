"""Owners in a browser: the first run, restaurants' real offers, and a change of price."""

import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from booking.models import Reservation
from tenants import onboarding
from tenants.models import StripeAccount
from tenants.versions import raise_version, refresh_restaurant
from tests.cms.guest.driving import BrowserAgent, address
from tests.cms.owner.driving import EVE, Guest, Owner, date, faults, named
from tests.cms.owner.screens import set_url, url
from tests.fixtures.bookings import amend, catalog, fresh, pay_cash
from tests.fixtures.live import eventually
from tests.fixtures.staff import sign_in

DISHES = """1. 鸿运捞生 Prosperity yee sang
2. 蟹肉海皇羹 Crab and seafood soup
3. 脆皮烧鸡 Crisp roast chicken
4. 清蒸石斑 Steamed grouper
5. 腊味糯米饭 Glutinous rice with waxed meats
6. 香煎年糕 Pan-fried nian gao"""


@pytest.fixture
def owner(page):
    return Owner(page)


def begin(owner, live, slug, **festival):
    sign_in(owner.page, live, slug=slug)
    owner.start(live.url(slug, "/admin/festivals/new/"), **festival)


def test_a_new_restaurant_is_bookable_in_seven_screens(live, page, owner):
    email = "owner@lotus.example"
    facts = {"name": "Golden Lotus", "name_zh": "金莲酒家", "country": "MY"}
    onboarding.begin(onboarding.register(slug="lotus", owner_email=email, **facts))
    eventually(lambda: live.inbox.messages(email), seconds=180)
    invitation = live.inbox.wait_for(email).get_body("plain").get_content()
    screens = []
    page.on("load", lambda loaded: screens.append(loaded.url))

    link = re.search(r"http\S+/welcome/\S+", invitation)[0]
    eventually(lambda: page.goto(link).ok or screens.clear())
    for field in ("new_password1", "new_password2"):
        page.fill(f"[name={field}]", "eight treasure rice")
    page.keyboard.press("Enter")
    page.wait_for_url("**/admin/")
    owner.fill({"Mid-Autumn": True})
    expect(page.locator(".owner-date").first).to_contain_text(re.compile("September|October"))
    owner.fill({"Chinese New Year": True})
    owner.save({"Address": "8 Jalan Contoh, Ipoh", "Phone": "05-241 0000"}, "Continue")
    owner.hours("Reunion Eve", 0, {"Closed": True, "in English": "Preparing for dinner"})
    owner.save(button="Save and continue")
    owner.save(named("Prosperity Set 鸿运宴") | {"Price": "RM988", "Dishes": DISHES}, "Publish")
    owner.fill({"Transfer details in English": "DuitNow to 05-241 0000, with your reference."})
    expect(page.locator("#example")).to_contain_text("RM 1,146.08")
    owner.save(button="Save and continue")
    owner.save(button="Publish")
    assert len(screens) == 7, screens

    link = page.locator("#link").get_attribute("href")
    page.goto(live.url("lotus"))
    assert page.url == link
    page.click("a[href*='set=10a']")
    expect(page.locator("#view")).to_contain_text("Steamed grouper 清蒸石斑")
    page.goto(f"{link}book/?setId=10a")
    when, sitting = page.locator("[name=when]").last.get_attribute("value").split("/")
    assert "总额 RM 1,146.08" in Guest(page, link).book("10a", when, sitting, 10)


def test_a_three_sittings_on_the_eve(live, jixing, page, owner):
    begin(owner, live, "jixing", first=-1, last=-1, tables=90)
    owner.follow("Second dinner")
    owner.save({"Starts": "20:30"})
    expect(page.locator("#grid-form")).to_contain_text("270 tables in all")
    owner.add_set("Fortune 鸿运宴", "988")
    owner.add_set("Imperial 帝王宴", "1,688")
    bill = Guest(page, owner.publish()).book("10b", EVE, "dinner-2", 10)
    assert "总额 RM 1,958.08" in bill and "订金 RM 979.04" in bill
    expect(page.locator("#view")).to_contain_text("20:30")


def test_b_eve_only_sets_and_a_hall_with_one_sitting(live, jixing, page, owner):
    begin(owner, live, "jixing", first=-1, last=3, tables=30)
    owner.follow("Lunch")
    owner.follow("Delete")
    owner.save(button="Yes, delete it")
    owner.follow("Second dinner")
    owner.save({"Starts": "20:30"})
    owner.follow("Add a room or seating")
    owner.save(named("Ballroom 宴会厅"))
    owner.fill_column(3, 40)
    for day in ("Day 2", "Day 3"):
        for sitting in (0, 1):
            owner.hours(day, sitting, {"Closed": True, "in English": "Our team is resting"})
    owner.save()
    expect(page.locator("#grid-form")).to_contain_text("300 tables in all")
    owner.add_set("Harmony 和气宴", "1699", days=["Reunion Eve"])
    owner.add_set("Abundance 丰年宴", "2488", days=["Reunion Eve"])
    guest = Guest(page, owner.publish())
    guest.choose("10b", EVE, "dinner-1", 10, "ballroom")
    guest.is_told("Ballroom is not open at this sitting")
    guest.choose("10a", date(0), "dinner-1", 10)
    guest.is_told("Harmony is not served on Day 1")
    guest.choose("10a", date(1), "dinner-1", 10)
    guest.is_told("Our team is resting")
    assert "总额 RM 2,886.08" in guest.book("10b", EVE, "dinner-2", 10, "ballroom")


def test_c_six_weeks_with_a_split_eve_and_a_price_per_head(live, orchid, page, owner):
    begin(owner, live, "orchid", first=-27, last=14, tables=12)
    owner.fill_column(2, 0)
    owner.tables("Reunion Eve", 2, 12)
    owner.hours("Reunion Eve", 1, {"Starts": "18:00", "Ends": "20:00"})
    owner.hours("Reunion Eve", 2, {"Starts": "20:30", "Ends": "22:30"})
    owner.save()
    owner.follow("First dinner")
    owner.save(named("Dinner 晚市") | {"Starts": "18:30", "Ends": "22:00"})
    expect(page.locator("#grid-form")).to_contain_text("1020 tables in all")
    owner.add_set("Blossom 迎春宴", "S$168", {"Guests": "2", "for each guest": True})
    owner.add_set("Five Blessings 五福宴", "888", {"Guests": "5"})
    owner.add_set("Reunion 团圆宴", "1988")
    owner.add_add_on("Suckling pig 乳猪", "528")
    guest = Guest(page, owner.publish())
    bill = guest.book("head", date(-20), "dinner-1", 3, add_ons=["suckling-pig"])
    assert "总额 S$1,237.37" in bill
    bill = guest.book("10a", EVE, "dinner-2", 10)
    assert "总额 S$2,383.61" in bill and "订金 S$1,191.81" in bill


def test_d_a_fixed_deposit_by_paynow_with_the_menu_later(live, orchid, page, owner):
    StripeAccount.objects.filter(restaurant=orchid).delete()
    raise_version()
    begin(owner, live, "orchid", first=-1, last=1, tables=20)
    owner.add_set("Reunion 团圆宴", "1000")
    owner.fill({"Deposit*": "perTable", "Percentage or sum": "300", "choose their menu": True})
    for box in page.locator(".owner-tiers input").all():
        box.fill("")
    expect(page.locator("#example")).to_contain_text("S$300.00 a table. Deposits are not refunded")
    owner.save({"without a menu": "300"}, "Save and continue")
    owner.add_add_on("Corkage 开瓶费", "28")
    link = owner.publish()
    page.goto(live.url("orchid", "/admin/restaurant/"))
    owner.save({"Transfer details in English": "PayNow to UEN 123, or cash at the counter."})
    bill = Guest(page, link).book("", EVE, "dinner-1", 20, add_ons=["corkage"])
    assert "订金 S$600.00" in bill

    refresh_restaurant()
    party = pay_cash(Reservation.objects.get())
    assert (party.status, party.refund_percent()) == ("held", 0)
    party = fresh(amend(party, setId="10a"))
    assert (party.status, party.total, party.deposit) == ("confirmed", Decimal("2431.57"), 600)


def test_e_tax_only_sets_for_three_tables_with_nett_yee_sang(live, jixing, page, owner):
    begin(owner, live, "jixing", first=-1, last=1, tables=20)
    owner.follow("Main hall")
    owner.save({"Fewest tables": "3"})
    owner.add_set("Grand 大吉宴", "2,388", {"Quoted as": "+"})
    owner.add_set("Royal 大利宴", "2,588", {"Quoted as": "+"})
    owner.add_add_on("Fruit yee sang 鲜果捞生", "98", {"Quoted as": "nett"})
    owner.add_add_on("Abalone yee sang 鲍鱼捞生", "198", {"Quoted as": "nett"})
    guest = Guest(page, owner.publish())
    guest.choose("10a", EVE, "dinner-1", 20)
    guest.is_told("is for 3 or more tables")
    bill = guest.book("10a", EVE, "dinner-1", 30, add_ons=["fruit-yee-sang"])
    assert "总额 RM 7,691.84" in bill and "Service" not in bill


def test_an_owner_changes_a_price_and_page_and_tools_follow(live, jixing, page, owner):
    shop = page.context.new_page()
    agent = BrowserAgent(shop)

    def on_sale():
        shop.goto(address(live))
        agent.is_in("home")
        return shop.inner_text("#menus"), str(agent.call("getSetMenuDetails", setId="10b"))

    sign_in(page, live)
    page.goto(live.url("jixing", set_url("10b")))
    owner.fill({"Price": "1,388"})
    page.get_by_role("button", name="Toggle preview").click()
    expect(page.frame_locator("#w-preview-iframe").locator("#view")).to_contain_text(
        "1,388", timeout=20_000
    )
    words, details = on_sale()
    assert "1,288" in words and "1288" in details
    owner.save(button="Publish")
    words, details = on_sale()
    assert "1,388" in words and "1,288" not in words and "1388" in details


def test_the_screens_suit_a_phone_and_a_screen_reader(live, jixing, page):
    sign_in(page, live)
    page.set_viewport_size({"width": 390, "height": 800})
    seating = f"seatings/{catalog().seatings['vipRoom'].pk}/"
    screens = [url(rest) for rest in ("", "tables/", "menus/", "terms/", "share/", seating)]
    screens += [url("add-ons/add/"), set_url("10b")]
    for screen in [*screens, "/admin/festivals/new/", "/admin/restaurant/"]:
        page.goto(live.url("jixing", screen))
        assert faults(page) == [], screen
