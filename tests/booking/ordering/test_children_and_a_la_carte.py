from decimal import Decimal as D

import pytest

from booking.desk.kitchen import chefs_sheet
from booking.models import Refund
from booking.payments.account import account_of
from booking.stock.purchases import bought
from tests.fixtures import bookings
from tests.fixtures.bookings import amend, catalog, day, edit, left, pay_cash, refusal
from tests.fixtures.offers import a_la_carte, offer

pytestmark = pytest.mark.usefixtures("orchid")


def hold(**fields):
    return bookings.hold(**{"setId": "head", "date": day(3), "sitting": "dinner"} | fields)


def plain(**fields):
    return hold(**{"setId": None, "alaCarte": True} | fields)


def test_two_of_four_are_children():
    kept = bought(hold(partySize=4, children=2))
    assert (kept.total, kept.deposit, kept.party_size) == (D("604.30"), D("302.15"), 4)
    assert [(line.title.en, line.quantity, line.amount) for line in kept.lines] == [
        ("Orchid Tasting", 2, 336),
        ("Orchid Tasting, child", 2, 168),
    ]


def test_children_stay_through_a_change_and_are_never_more_than_the_party():
    party = hold(partySize=4, children=2)
    assert amend(party, partySize=5).subtotal == 3 * 168 + 2 * 84
    assert amend(party, children=3).subtotal == 2 * 168 + 3 * 84
    assert refusal(amend, party, partySize=2).field == "children"
    assert refusal(hold, partySize=4, children=5).field == "children"


def test_children_are_counted_where_they_have_a_price():
    plan = [{"setId": "5a", "guests": 5}, {"setId": "head", "guests": 3}]
    party = hold(setId=None, partySize=8, tablePlan=plan, children=4)
    assert [table.children for table in bought(party).tables] == [1, 3]
    assert party.subtotal == catalog().menus["5a"].price + 3 * 84


def test_a_deposit_for_each_guest():
    edit(catalog().festival, deposit_kind="perGuest", deposit_value=40)
    party = hold(partySize=4, children=2)
    assert (party.deposit, amend(party, partySize=6).deposit) == (160, 240)


def test_a_la_carte_tables_come_from_the_same_stock_with_a_deposit_from_six():
    a_la_carte(3), offer()
    free = left(date=day(3), sitting="dinner")
    five, six = plain(partySize=5), plain(partySize=6)
    assert (five.status, five.deposit, six.status, six.deposit) == ("confirmed", 0, "held", 150)
    assert left(date=day(3), sitting="dinner") == free - 2
    assert account_of(amend(five, partySize=7)).due == 175
    service = chefs_sheet(catalog(), None).services[six.day_sitting_id]
    assert [(title.en, n.guests) for title, n in service.sets.items()] == [("À la carte", 13)]


def test_their_deposit_is_never_a_surplus():
    a_la_carte(3)
    party = pay_cash(plain(partySize=8))
    assert (party.status, account_of(party).due_at_restaurant) == ("confirmed", None)
    account = account_of(amend(party, partySize=4))
    assert (account.credit, account.due, Refund.objects.count()) == (200, 0, 0)


def test_they_are_sold_only_when_the_owner_says():
    row = a_la_carte(3)
    for elsewhere in ({"date": day(4)}, {"sitting": "lunch"}):
        refused = refusal(plain, partySize=4, **elsewhere)
        assert (refused.code, refused.field) == ("MENU_NOT_OFFERED", "alaCarte")
    assert refusal(plain, partySize=4, setId="head").code == "INVALID_INPUT"
    party = plain(partySize=4)
    row.days.clear(), edit(row, deposit_value=99)
    assert amend(party, partySize=6).deposit == 150
    assert refusal(amend, party, sitting="lunch").code == "MENU_NOT_OFFERED"


def test_a_party_changes_between_a_set_and_a_la_carte_and_keeps_its_money():
    a_la_carte(3)
    party = amend(pay_cash(hold(partySize=4, children=2)), alaCarte=True)
    assert (party.a_la_carte, party.total, account_of(party).credit) == (True, 0, D("302.15"))
    assert refusal(amend, party, alaCarte=False).field == "setId"
    party = amend(party, setId="head")
    assert (party.a_la_carte, account_of(party).due_at_restaurant) == (False, D("302.15"))
