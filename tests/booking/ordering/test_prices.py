from decimal import Decimal

import pytest

from booking.ordering.pricing import quote
from festivals.models import MenuDay
from tests.fixtures.bookings import catalog, day, edit, order, slot


def figures(priced):
    bill = priced.bill
    return " ".join(map(str, (bill.subtotal, bill.service, bill.tax, bill.total, priced.deposit)))


@pytest.mark.parametrize(
    ("restaurant", "set_id", "guests", "tables", "expected"),
    [
        ("jixing", "10b", 10, 1, "1288.00 128.80 77.28 1494.08 747.04"),
        ("jixing", "10a", 12, 1, "1305.60 130.56 78.34 1514.50 757.25"),
        ("jixing", "10b", 20, 2, "2576.00 257.60 154.56 2988.16 1494.08"),
        ("orchid", "10a", 10, 1, "1988.00 198.80 196.81 2383.61 1191.81"),
        ("orchid", "head", 13, 2, "2184.00 218.40 216.22 2618.62 1309.31"),
    ],
)
def test_worked_prices(request, restaurant, set_id, guests, tables, expected):
    request.getfixturevalue(restaurant)
    priced = quote(catalog(), order(setId=set_id, partySize=guests))
    assert (len(priced.tables), figures(priced)) == (tables, expected)


def test_an_extra_chair_is_rounded_before_it_is_multiplied(jixing):
    assert quote(catalog(), order(setId="6a", partySize=8)).bill.subtotal == Decimal("917.34")


def test_each_item_bears_only_what_it_is_quoted_with(jixing):
    edit(catalog().menus["10a"], basis="+")
    edit(catalog().add_ons["yeeSang"], basis="nett")
    add_ons = [{"id": "yeeSang", "quantity": 2}, {"id": "corkage", "quantity": 1}]
    priced = quote(catalog(), order(addOns=add_ons))
    assert figures(priced) == "1374.00 3.00 67.68 1444.68 722.34"
    assert sum(line.amount for line in priced.lines) == priced.bill.subtotal


def test_the_eve_may_have_its_own_price_and_deposit(jixing):
    eve, menu = slot().day_sitting.day, catalog().menus["10a"]
    MenuDay.objects.create(menu_id=menu.pk, day_id=eve.pk, price=1500)
    edit(eve, deposit_kind="perTable", deposit_value=300)
    assert figures(quote(catalog(), order(partySize=11))) == "1650.00 165.00 99.00 1914.00 300.00"
    assert figures(quote(catalog(), order(date=day(1)))) == "1088.00 108.80 65.28 1262.08 631.04"
