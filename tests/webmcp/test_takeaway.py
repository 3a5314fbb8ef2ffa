"""Takeaway, as an agent finds, orders, changes and cancels it."""

from booking.models import Reservation
from tests.fixtures.bookings import basket, catalog, day, edit, pay_cash, takeaway


def test_a_search_gives_totals_with_tax_and_what_is_left_that_day(agent):
    takeaway({"poon-choi": 3})
    edit(next(iter(catalog().windows.values())).sitting, most_orders=1)
    anytime = agent("searchTakeaway")
    assert anytime["dates"] == [day(-3), day(-2), day(-1)]
    assert "windows" not in anytime

    eve = agent("searchTakeaway", date=day())
    assert [(each["id"], each["total"], each.get("left")) for each in eve["items"]] == [
        ("poon-choi", "588.00", 17),
        ("yee-sang", "103.88", 60),
        ("nian-gao", "28.00", None),
    ]
    assert eve["windows"] == [
        {"window": key, "start": f"{day()}T{key}:00+08:00"} for key in ("14:00", "16:00")
    ]
    assert [each["id"] for each in agent("searchTakeaway", query="盆菜")["items"]] == ["poon-choi"]
    assert agent.error("searchTakeaway", date=day(1))["code"] == "SITTING_CLOSED"


def test_an_order_is_reviewed_read_changed_and_cancelled(agent):
    review = agent("orderTakeaway", **basket(notes="No ginger"))
    assert (review["total"], review["due"]) == ("795.76", "795.76")
    assert not Reservation.objects.exists()
    held = agent.confirm(review)
    assert (held["status"], held["due"]) == ("held", "795.76")

    order = pay_cash(Reservation.objects.get())
    whose = {"reference": order.reference, "phone": order.phone}
    read = agent("getReservation", **whose)
    assert read.items() >= basket(notes="No ginger", status="confirmed").items()
    assert (read["dueAtRestaurant"], read["refundSchedule"][0]["refund"]) == ("0.00", "795.76")
    assert not read.keys() & {"partySize", "sitting", "tables"}

    more = basket({"nian-gao": 1}, window="14:00")
    assert agent.confirm(agent("modifyReservation", **whose, **more))["due"] == "28.00"
    cancelled = agent.confirm(agent("cancelReservation", **whose))
    assert (cancelled["status"], cancelled["refund"]) == ("cancelled", "795.76")


def test_an_address_is_never_read_back(agent):
    edit(catalog().festival, delivery_fee=25, delivery_postcodes=["55100"])
    order = takeaway(deliverTo="8 Jalan Rahsia, 55100 KL")
    read = agent("getReservation", reference=order.reference, phone=order.phone)
    assert read["delivery"] is True
    assert "Rahsia" not in str(read)
