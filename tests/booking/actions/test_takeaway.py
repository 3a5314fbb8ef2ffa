"""A takeaway order is priced, held, changed and cancelled as tables are."""

import datetime as dt
from decimal import Decimal

import pytest
from django.utils.timezone import now

from booking.actions.cancel import cancel
from booking.actions.change import propose_change
from booking.actors import GUEST
from booking.ordering.inputs import parse
from booking.ordering.orders import Change
from booking.payments.account import account_of
from festivals.countries import country_of
from festivals.postcodes import read_areas
from tests.fixtures.bookings import (
    DESK,
    amend,
    basket,
    book,
    catalog,
    day,
    edit,
    fresh,
    guest,
    hold,
    pay_cash,
    refusal,
    takeaway,
)

pytestmark = pytest.mark.usefixtures("jixing")

HOME = "Lot 81100, Jalan Contoh, 50450 Kuala Lumpur"


def window(key="11:00"):
    return catalog().windows_on(dt.date.fromisoformat(day()))[key]


def until(wait, **before):
    wait(seconds=(window().starts_at - dt.timedelta(**before) - now()).total_seconds())


def test_it_is_paid_in_full_and_bears_no_service_charge():
    order = takeaway()
    assert (order.total, order.deposit, order.service) == (Decimal("795.76"), Decimal("795.76"), 0)
    assert (order.status, pay_cash(order).status) == ("held", "confirmed")


def test_a_daily_cap_counts_every_window_of_that_day_and_no_other_day():
    takeaway({"poon-choi": 12}), takeaway({"poon-choi": 7}, window="14:00")
    refused = refusal(takeaway, {"poon-choi": 2}, window="16:00")
    assert (refused.code, refused.field) == ("SOLD_OUT", "items")
    assert refused.message.en == "Abalone poon choi on Reunion Eve: only 1 left."
    takeaway({"poon-choi": 20}, date=day(-2))


def test_a_lapsed_or_cancelled_order_frees_its_window_and_its_items(wait):
    edit(window().sitting, most_orders=1)
    takeaway({"poon-choi": 20})
    assert refusal(takeaway, {"nian-gao": 1}, actor=DESK).field == "window"
    wait(minutes=21)
    paid = pay_cash(takeaway({"poon-choi": 20}))
    cancel(reservation_id=paid.pk, actor=GUEST)
    assert account_of(fresh(paid)).owed == 20 * 588
    takeaway({"poon-choi": 20})


def test_an_order_keeps_its_own_share_through_a_change_but_not_on_another_day():
    edit(window().sitting, most_orders=1)
    order = pay_cash(takeaway({"poon-choi": 20}))
    assert amend(order, notes="No oysters").notes == "No oysters"
    takeaway({"poon-choi": 1}, date=day(-2), window="14:00")
    assert refusal(amend, order, date=day(-2)).code == "SOLD_OUT"
    assert amend(order, window="16:00").when == window("16:00")


def test_more_items_are_paid_for_now():
    order = amend(pay_cash(takeaway()), items=basket({"nian-gao": 2})["items"])
    assert (order.total, account_of(order).due) == (Decimal("851.76"), 56)


def test_dropped_items_are_refunded_by_the_terms_and_a_swap_forfeits_nothing(wait):
    order = pay_cash(takeaway())
    until(wait, hours=72)

    def sums(items):
        wanted = parse(Change, {"items": basket(items)["items"]})
        proposal = propose_change(fresh(order), wanted, actor=GUEST)
        return str(proposal.refund), str(proposal.forfeit), str(proposal.due)

    assert sums({"yee-sang": 1}) == ("51.94", "51.94", "0.00")
    assert sums({"poon-choi": 0}) == ("294.00", "294.00", "0.00")
    assert sums({"yee-sang": 1, "nian-gao": 4}) == ("0.00", "0.00", "8.12")
    assert refusal(sums, {"poon-choi": 0, "yee-sang": 0}).field == "items"


def test_the_notice_binds_guests_and_not_the_desk(wait):
    order = pay_cash(takeaway())
    until(wait, hours=47)
    refused = refusal(takeaway)
    assert (refused.code, refused.field) == ("TOO_LATE", "window")
    assert "48 hours" in refused.message.en
    assert refusal(amend, order, window="16:00").code == "TOO_LATE"
    takeaway(window="14:00"), takeaway(actor=DESK)


def test_tables_and_takeaway_do_not_mix():
    assert refusal(amend, takeaway(), partySize=4).field == "partySize"
    assert refusal(amend, book(), window="11:00").field == "window"
    assert refusal(hold, addOns=[{"id": "poon-choi", "quantity": 1}]).field == "addOns"
    assert refusal(takeaway, {"corkage": 1}).field == "items"
    assert refusal(hold, sitting="11:00").field == "sitting"
    assert refusal(takeaway, window="lunch").field == "window"
    assert refusal(takeaway, date=day(2)).code == "SITTING_CLOSED"


def test_delivery_is_a_flat_fee_for_listed_postcodes():
    assert refusal(takeaway, deliverTo=HOME).message.en == "We do not deliver. Please collect."
    areas = read_areas("55100，50000 – 50490\n47*", country_of("MY"))
    assert areas == ["55100", "50000-50490", "47000-47999"]
    edit(catalog().festival, delivery_fee=25, delivery_postcodes=areas)
    order = pay_cash(takeaway(deliverTo=HOME))
    assert (order.total, order.deliver_to) == (Decimal("820.76"), HOME)
    for address in ("Lot 55100, Jalan Contoh, 81100 Johor", "8 Jalan Contoh", "55100"):
        assert refusal(takeaway, deliverTo=address).field == "deliverTo"

    edit(catalog().festival, delivery_fee=40, delivery_postcodes=[])
    assert amend(order, window="14:00").total == Decimal("820.76")
    assert account_of(amend(order, deliverTo="")).owed == 25


def test_an_order_counts_as_one_unpaid_table():
    contact = guest()
    hold(contact=contact, partySize=90, tables=9)
    takeaway(contact=contact)
    assert refusal(takeaway, contact=contact).code == "RATE_LIMITED"
