"""Offers, children and à la carte tables at the desk."""

from decimal import Decimal as D

from tenants.jobs.running import run_due
from tests.cms.desk.screens import refused, resubmit, save, sitting, url
from tests.cms.owner.screens import soup, words
from tests.fixtures.bookings import book, catalog, day, fresh, hold, pay_cash, takeaway
from tests.fixtures.offers import a_la_carte, offer


def test_a_caller_gives_a_code_and_a_change_keeps_it(desk_client):
    assert "not valid on Reunion Eve" in refused(desk_client, code="HUAT8")
    party = save(desk_client, setId="10b", when=sitting(date=day(1)).pk, code="huat8", children=3)
    assert resubmit(desk_client, url(party, "change/"), partySize=20).status_code == 302
    assert (fresh(party).total, fresh(party).children) == (D("2749.11"), 3)


def test_the_door_checks_a_condition_and_takes_the_offer_off(desk_client):
    offer("Card", condition="Pay with a Contoh Bank card")
    party = book(setId="10b", offerId="card")
    door = f"/admin/desk/sittings/{party.day_sitting_id}/"
    assert "Check for Card: Pay with a Contoh Bank card" in words(desk_client.get(door))
    resubmit(desk_client, url(party, "change/"), notes="Late")
    assert fresh(party).total == D("1344.67")
    resubmit(desk_client, url(party, "change/"), offerId="-")
    listed = words(desk_client.get(door))
    assert "Check for" not in listed and "RM 821.74" in listed  # 1,494.08, less 672.34 paid


def test_an_a_la_carte_party_pays_its_bill_less_its_deposit(desk_client):
    a_la_carte(-1, sitting="dinner-1")
    party = save(desk_client, setId="à-la-carte", partySize=6, deposit="cash")
    resubmit(desk_client, url(party, "change/"), partySize=5)
    assert (fresh(party).status, fresh(party).party_size) == ("confirmed", 5)
    listed = words(desk_client.get(f"/admin/desk/sittings/{party.day_sitting_id}/"))
    assert "1 × à-la-carte" in listed and "Their bill less RM 150.00 paid" in listed


def test_an_orders_mail_gives_its_offer_as_a_sum_and_not_as_a_dish(desk_client, mailoutbox):
    offer(value=15, goods=["takeaway"])
    order = pay_cash(takeaway())
    run_due()
    [line] = (each for each in mailoutbox[-1].body.splitlines() if "Early bird" in each)
    assert line.endswith(": −RM 117.60") and "×" not in line
    page = words(desk_client.get(url(order)))
    assert "“Your order is confirmed”" in page and "Cancel the order" in page


def test_the_chef_is_told_how_many_are_children(kitchen_client):
    book(children=3)
    assert "Children × 3" in words(kitchen_client.get("/admin/desk/kitchen/", {"day": day()}))


def test_the_dashboard_says_what_each_offer_cost_and_brought(manager_client):
    offer("Home", value=15, goods=["takeaway"]), offer("Unused", code="NOBODY")
    for guests in (10, 20):
        hold(setId="10b", partySize=guests, date=day(1), code="HUAT8")
    takeaway()
    page = soup(manager_client.get(f"/admin/desk/dashboard/?festival={catalog().festival.pk}"))
    assert [[cell.text for cell in row] for row in page.select("#offers tbody tr")] == [
        ["Huat 8% off", "2 / 10", "RM 309.12", "RM 4,123.67"],
        ["Home", "1", "RM 117.60", "RM 676.40"],
        ["Unused", "0", "RM 0.00", "RM 0.00"],
    ]
