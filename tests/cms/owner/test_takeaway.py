"""An owner sells takeaway, beside tables or alone."""

import datetime as dt

import pytest
from django.utils.timezone import now

from booking.models import Reservation
from tenants.jobs.running import run_due
from tests.cms.guest import reading
from tests.cms.owner.screens import PUBLISH, page_url, saved, sections, submit, upload, url, words
from tests.fixtures.bookings import catalog, day, fresh, pay_cash, takeaway
from tests.fixtures.staff import client_for
from tests.fixtures.tools import Agent

HOME = "10 Contoh Road, #12-345, Singapore 238801"


def window_url():
    return url(f"takeaway/windows/{next(iter(catalog().windows.values())).sitting_id}/")


def test_pun_choy_with_three_days_notice_collected_or_delivered_and_no_tables(
    orchid, orchid_client, time_machine
):
    owner, first = client_for("owner", "orchid"), now().date() + dt.timedelta(days=10)
    dates = {"kind": "plain", "first": first, "last": first + dt.timedelta(days=2)}
    started = saved(submit(owner, "/admin/festivals/new/", tables=0, **dates))
    assert started.url == url("takeaway/")
    assert "Add a takeaway item." in words(submit(owner, page_url(), PUBLISH | sections()))

    item = {
        "name": "Pun choy",
        "name_zh": "盆菜",
        "price": "S$488",
        "photo": upload(owner, "Pot").pk,
    }
    saved(submit(owner, url("takeaway/items/add/"), per_day=30, **item))
    saved(submit(owner, url("takeaway/windows/add/"), starts="9:30", ends="11:00", most_orders=15))
    terms = {"notice_hours": 72, "delivery_postcodes": "22*, 23*", "delivery_fee": "35"}
    saved(submit(owner, url("takeaway/terms/"), **terms))
    saved(submit(owner, page_url(), PUBLISH | sections()))

    home = orchid_client.get(reading.path())
    assert "S$488 nett" in reading.words(home) and "at least 3 days ahead" in reading.words(home)
    assert reading.soup(home).select("#takeaway img")
    assert not reading.soup(home).select("a[href*='/book/'], #grid, #menus")
    shop = orchid_client.get(reading.path("book/"), follow=True)
    typed = {"item.pun-choy": 1, "when": f"{first}/09:30", "deliverTo": HOME}
    review = reading.submit(orchid_client, shop, intent="review", **typed)
    reading.submit(orchid_client, review, **reading.AGREED | {"phone": "8123 4567"})
    assert Reservation.objects.values_list("deposit", "deliver_to").get() == (523, HOME)

    agent = Agent()
    wanted = {"date": str(first), "window": "09:30", "items": [{"id": "pun-choy", "quantity": 2}]}
    assert not agent.tools().keys() & {"planBanquet", "reserveTable"}
    assert agent.confirm(agent("orderTakeaway", **wanted))["due"] == "976.00"
    for screen in ("book/", "kitchen/", "dashboard/", "sittings/", "waitlist/"):
        assert (
            owner.get(
                f"/admin/desk/{screen}?festival={catalog().festival.pk}", follow=True
            ).status_code
            == 200
        )
    for tab in ("", "tables/", "terms/", "share/poster/"):
        assert owner.get(url(tab)).status_code == 200
    assert agent("getRestaurantInfo")["seatings"] == []
    figures = words(owner.get(f"/admin/desk/dashboard/?festival={catalog().festival.pk}"))
    assert "2 / 15" in figures and "Tables sold" not in figures and "each sitting" not in figures

    before = catalog().terms()
    for screen in (url("terms/"), url(f"days/{catalog().days[first].pk}/")):
        said = words(owner.get(screen))
        assert "Takeaway is paid in full" in said and "S$488.00" in said
        assert "Deposit" not in said and "Service charge" not in said
        saved(submit(owner, screen))
    assert catalog().terms() == before

    time_machine.move_to(next(iter(catalog().windows.values())).starts_at - dt.timedelta(hours=71))
    assert agent.error("orderTakeaway", **wanted)["code"] == "TOO_LATE"


@pytest.mark.parametrize(
    ("form", "typed", "said"),
    [
        ("window", {"most_orders": 1}, "cannot go down to 1: 2 are ordered"),
        ("window", {"days": None}, "cannot close while it has reservations"),
        ("window", {"starts": "14:00", "ends": "15:00"}, "Another window starts"),
        ("item", {"per_day": 1}, "Abalone poon choi cannot go down to 1: 2 are ordered"),
        ("item", {"basis": "++"}, "Select a valid choice"),
        ("terms", {"delivery_postcodes": "55100, 5045"}, "“5045” is not a postcode of 5 digits"),
    ],
)
def test_an_edit_that_would_wrong_a_guest_or_is_mistyped_is_refused(
    jixing, manager_client, form, typed, said
):
    takeaway(), takeaway()
    item = url(f"takeaway/items/{catalog().takeaway['poon-choi'].pk}/")
    address = {"window": window_url(), "item": item, "terms": url("takeaway/terms/")}[form]
    assert said in words(submit(manager_client, address, **typed))


def test_guests_are_told_when_their_window_moves(jixing, manager_client, mailoutbox):
    order = pay_cash(takeaway())
    saved(submit(manager_client, window_url(), starts="10:30"))
    run_due()
    assert fresh(order).when.sitting.key == "10:30"
    assert "It is now from 10:30 to 12:00." in mailoutbox[-1].body


def test_next_years_copy_has_the_takeaway(jixing, manager_client):
    takeaway()
    saved(submit(manager_client, url("copy/")))
    assert list(catalog().takeaway) == ["poon-choi", "yee-sang", "nian-gao"]
    assert len(catalog().windows) == 9
    assert list(catalog().windows_on(dt.date.fromisoformat(day()))) == ["11:00", "14:00", "16:00"]
