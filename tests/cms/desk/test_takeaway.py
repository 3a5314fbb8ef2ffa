"""Takeaway at the desk and in the kitchen."""

import datetime as dt
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from booking.models import Reservation
from booking.payments.account import account_of
from festivals.models import DaySitting
from tests.cms.guest.reading import fields, soup, words
from tests.fixtures.bookings import book, catalog, day, edit, fresh, pay_cash, takeaway

pytestmark = pytest.mark.usefixtures("jixing")
HOME = "8 Jalan <b>Contoh</b>, 55100 KL"


def window(key="11:00"):
    return catalog().windows_on(dt.date.fromisoformat(day()))[key]


def send(client, address, **typed):
    return client.post(address.partition("?")[0], fields(client.get(address), "#booking") | typed)


def test_an_order_is_taken_by_phone_paid_and_changed(desk_client):
    typed = {"name": "Mdm Lim", "item.poon-choi": "21", "when": f"{day()}/14:00", "deposit": "cash"}
    refused = send(desk_client, "/admin/desk/book/?takeaway=1", **typed)
    assert "only 20 left" in words(refused, "#error")
    assert fields(refused, "#booking")["item.poon-choi"] == ["21"]

    again = fields(refused, "#booking") | {"item.poon-choi": "1", "item.yee-sang": "2"}
    live = desk_client.post("/admin/desk/book/", again | {"look": "1"}).json()
    assert "RM 795.76" in live["summary"]
    assert live["hints"]["hint-item-poon-choi"][0].endswith("20 left")
    page = desk_client.post("/admin/desk/book/", again, follow=True)
    order = Reservation.objects.get()
    assert (order.status, account_of(order).paid) == ("confirmed", Decimal("795.76"))
    assert "They collect it" in words(page)

    changing = f"/admin/desk/reservations/{order.pk}/change/"
    send(desk_client, changing, **{"item.yee-sang": "", "when": f"{day()}/11:00"})
    assert (fresh(order).when, account_of(fresh(order)).owed) == (window(), Decimal("207.76"))


def test_the_callers_details_survive_a_switch_from_tables(desk_client):
    typed = {"name": "Mdm Lim", "notes": "No ginger", "switch": ""}
    switched = fields(send(desk_client, "/admin/desk/book/", **typed), "#booking")
    kept = [switched[name][0] for name in ("name", "notes", "takeaway")]
    assert kept == ["Mdm Lim", "No ginger", "1"]


def test_the_collected_list_and_its_labels(desk_client):
    edit(catalog().festival, delivery_postcodes=["55100"])
    paid, unpaid = pay_cash(takeaway()), takeaway({"poon-choi": 2}, deliverTo=HOME)
    takeaway(window="14:00")
    address = f"/admin/desk/takeaway/{window().pk}/"
    assert "0 / 2 Abalone poon choi3" in words(desk_client.get(address), "#count")
    desk_client.post(f"/admin/desk/reservations/{paid.pk}/act/", {"action": "seat"})
    listed = desk_client.get(address)
    assert "1 / 2 Abalone poon choi2" in words(listed, "#count")
    assert words(listed, f"#party-{paid.pk} .desk-status") == "Collected"
    assert f"Deliver to {HOME} RM 1,176.00" in words(listed, f"#party-{unpaid.pk}")

    labels = [
        each.get_text()
        for each in soup(desk_client.get(f"{address}labels/")).select(".labels section")
    ]
    [first] = (each for each in labels if paid.reference in each)
    [second] = (each for each in labels if unpaid.reference in each)
    assert "2 × Salmon yee sang 三文鱼捞生" in first and "To pay" not in first
    assert HOME in second and "To pay RM 1,176.00" in second


def test_a_longer_list_takes_no_more_queries(desk_client):
    def queries():
        takeaway()
        with CaptureQueriesContext(connection) as made:
            desk_client.get(f"/admin/desk/takeaway/{window().pk}/")
        return len(made)

    queries()
    assert queries() == queries()


def test_the_menu_leads_to_the_next_window(desk_client):
    first = next(iter(catalog().windows))
    assert desk_client.get("/admin/desk/takeaway/").url == f"/admin/desk/takeaway/{first}/"


def test_the_chefs_sheet_counts_takeaway_beside_the_tables(kitchen_client, manager_client):
    book(), pay_cash(takeaway(notes="No ginger")), takeaway({"poon-choi": 3}, window="16:00")
    sheet = kitchen_client.get("/admin/desk/kitchen/", {"day": day()})
    times = [each.get_text().split(" · ")[-1][:5] for each in soup(sheet).select(".desk-card h2")]
    assert times[:3] == ["11:00", "16:00", "17:30"]
    assert "No ginger" in words(sheet, ".requests")
    totals = [[cell.get_text() for cell in row] for row in soup(sheet).select(".totals tbody tr")]
    assert ["Abalone poon choi 鲍鱼盆菜", "4", "", "3"] in totals
    assert "Takeaway by item Abalone poon choi4" in words(
        manager_client.get("/admin/desk/dashboard/")
    )


def test_a_manager_moves_a_windows_orders_together(manager_client):
    order = pay_cash(takeaway())
    moving = {"outcome": window("16:00").pk, "why": "No gas", "parties": order.pk, "close": "on"}
    manager_client.post(f"/admin/desk/sittings/{window().pk}/clear/", moving)
    assert (fresh(order).when, DaySitting.objects.get(pk=window().pk).closed) == (
        window("16:00"),
        True,
    )
