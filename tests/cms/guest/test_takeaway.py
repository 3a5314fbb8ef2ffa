"""The takeaway shop, and what its guest is shown and sent afterwards."""

import re

import pytest
from icalendar import Calendar
from playwright.sync_api import expect

from booking.models import Reservation
from tenants.jobs.running import run_due
from tests.cms.guest.driving import address, faults, give_details
from tests.cms.guest.reading import AGREED, faulty, fields, path, soup, submit, words
from tests.fixtures.bookings import catalog, day, edit, fresh, later, pay_cash, takeaway

pytestmark = pytest.mark.usefixtures("jixing")
OF_TABLES = re.compile(r"\b(table|deposit|sitting|guests)\b|订金|留位|开席", re.IGNORECASE)
HOME = "8 Jalan <b>Contoh</b>, 55100 KL"


def usual():
    return {"item.poon-choi": "1", "item.yee-sang": "２", "when": f"{day()}/11:00"}


def test_a_guest_orders_from_the_home_page_without_javascript(jixing_client):
    link = soup(jixing_client.get(path())).select_one("#takeaway .more")["href"]
    shop = jixing_client.get(link)
    assert fields(shop)["item.poon-choi"] == ["1"]
    priced = submit(jixing_client, shop, intent="update", **usual())
    assert "RM 795.76" in words(priced, "#total")

    review = submit(jixing_client, priced, intent="review")
    assert "Salmon yee sang × 2" in words(review)
    assert "Collect at 88 Jalan Contoh" in words(review)
    held = submit(jixing_client, review, **AGREED)
    assert "Your order is held" in words(held)
    order = pay_cash(Reservation.objects.get())
    paid = jixing_client.get(path(f"r/{order.token}/"))
    assert "Your order is confirmed" in words(paid)
    cancelling = jixing_client.post(path(f"r/{order.token}/cancel/"), follow=True)
    for each in (priced, review, held, paid, cancelling):
        assert not OF_TABLES.search(words(each))


def test_a_refused_order_says_why_and_keeps_what_was_typed(jixing_client):
    edit(catalog().festival, delivery_postcodes=["50000-50490"])
    takeaway({"poon-choi": 20}, date=day(-2))
    shop = jixing_client.get(path("takeaway/"))
    assert "Abalone poon choi: sold out" in words(shop, "#window")
    assert faulty(submit(jixing_client, shop, intent="review")) == ["window"]
    for typed, field in [
        ({"deliverTo": HOME}, "deliverTo"),
        ({"when": f"{day(-2)}/14:00"}, "items"),
        ({"item.nian-gao": "two"}, "items"),
    ]:
        sent = usual() | {"notes": "No ginger"} | typed
        refused = submit(jixing_client, shop, intent="review", **sent)
        assert faulty(refused) == [field]
        assert {name: fields(refused)[name][0] for name in sent} == sent


def test_a_guest_changes_an_order_and_drops_an_item_that_was_withdrawn(jixing_client):
    order = pay_cash(takeaway())
    edit(catalog().takeaway["yee-sang"], on_sale=False)
    form = jixing_client.get(path(f"r/{order.token}/change/"))
    assert fields(form)["item.yee-sang"] == ["2"]
    typed = {"item.yee-sang": "", "when": f"{day(-2)}/16:00"}
    review = submit(jixing_client, form, intent="review", **typed)
    assert "RM 207.76" in words(review, ".decide")
    submit(jixing_client, review, confirm="yes")
    assert (fresh(order).total, fresh(order).when.hours) == (588, "16:00–17:00")


def test_the_shop_closes_with_the_last_windows_notice(jixing_client, time_machine):
    time_machine.move_to(list(catalog().windows.values())[-1].starts_at)
    time_machine.move_to(later(hours=-47))
    assert "Online orders have closed" in words(jixing_client.get(path("takeaway/")))


def test_the_guest_gets_a_calendar_event_and_a_reminder(mailoutbox, wait):
    edit(catalog().festival, delivery_postcodes=["55100"])
    collected, delivered = pay_cash(takeaway()), pay_cash(takeaway(deliverTo=HOME))
    run_due()
    wait(seconds=(collected.when.starts_at - later(hours=47)).total_seconds())
    for order, where in [(collected, catalog().outlet.address), (delivered, HOME)]:
        confirmation, reminder = (mail for mail in mailoutbox if mail.to == [order.email])
        assert confirmation.subject.startswith("Your order is confirmed")
        assert reminder.subject.startswith("Reminder: your takeaway order")
        assert where in reminder.body
        assert not OF_TABLES.search(confirmation.body + reminder.body)
        [event] = Calendar.from_ical(confirmation.attachments[0].content).events
        assert (event.start, event.end) == (order.when.starts_at, order.when.ends_at)
        assert where in event["location"]
        assert "Abalone poon choi × 1" in event["description"]


def test_in_a_browser_a_guest_and_their_agent_fill_one_basket(live, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(address(live))
    page.get_by_role("link", name="Order takeaway").click()
    page.locator("#item-poon-choi + button").click()
    page.locator(f"[id='at-{day()}-14:00']").check()
    expect(page.locator("#total")).to_contain_text("RM 588.00")
    assert faults(page) == []

    wishes = {"date": day(), "window": "11:00", "items": [{"id": "yee-sang", "quantity": 2}]}
    wishes["items"].append({"id": "poon-choi", "quantity": 1})
    page.evaluate(
        """async (input) => {
            const tools = await document.modelContext.getTools();
            const tool = tools.find((each) => each.name === "orderTakeaway");
            window.answer = document.modelContext.executeTool(tool, input);
        }""",
        wishes,
    )
    expect(page.locator("#item-yee-sang")).to_have_value("2")
    give_details(page)
    page.click("[name=confirm]")
    assert '"due":"795.76"' in page.evaluate("window.answer")
    expect(page.get_by_role("heading", name="Your order is held")).to_be_visible()
