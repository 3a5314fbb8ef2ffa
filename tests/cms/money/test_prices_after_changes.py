"""Discounts, kept prices, terms and tax, as a booking changes."""

import datetime as dt
from decimal import Decimal

import pytest
from django.urls import reverse

from booking.actions import reviews
from booking.actions.cancel import cancel
from booking.actors import GUEST
from booking.guests.links import confirm_url, manage_url, page_url
from booking.ordering.inputs import parse
from booking.ordering.orders import Change
from booking.payments.account import account_of
from booking.stock.purchases import bought
from festivals.models import AddOn, MenuDay
from tenants.versions import raise_version
from tests.cms.desk.screens import fields_of, refused, resubmit, save, sitting, url
from tests.cms.money.screens import last_mail, page_of, sums_on, words
from tests.fixtures.bookings import (
    MANAGER,
    amend,
    book,
    catalog,
    confirm,
    day,
    edit,
    fresh,
    hold,
    refusal,
)

pytestmark = pytest.mark.usefixtures("jixing")

CORKAGE = [{"id": "corkage", "quantity": 1}]


def discounted(client, amount, **fields):
    line = {"lineText": "Old friends", "lineAmount": amount, "lineBasis": "++"}
    return save(client, deposit="cash", reason="Ten years with us", **line | fields)


def taken_off(reservation):
    return -bought(fresh(reservation)).lines[-1].amount


def move_sitting(client, origin, target):
    address = f"/admin/desk/sittings/{origin.pk}/clear/"
    response = resubmit(client, address, why="Flooded", outcome=target.pk, close=[])
    assert response.status_code == 302, response.context["error"]


def make_the_eve_dearer():
    MenuDay.objects.create(menu=catalog().menus["10a"], day=sitting().day, price=1388)
    raise_version()


def reviewed(client, reservation, **wishes):
    review = reviews.review_change(fresh(reservation), parse(Change, wishes), actor=GUEST)
    return review, words(client.get(confirm_url(review)))


def test_a_sum_off_shrinks_with_its_tables(manager_client, desk_client):
    made = discounted(manager_client, "-1545.60", setId="10b", tables="8")
    assert amend(made, partySize=90, tables=9) and taken_off(made) == Decimal("1545.60")
    resubmit(desk_client, url(made, "change/"), partySize="40", tables="4")
    assert taken_off(made) == Decimal("772.80")
    assert amend(made, partySize=20, tables=2).total == Decimal("2539.94")
    assert taken_off(made) == Decimal("386.40")


def test_a_percentage_follows_the_bill(manager_client, desk_client):
    made = discounted(manager_client, "-15%", setId="10b", tables="8")
    assert taken_off(made) == Decimal("1545.60")
    changed = amend(made, partySize=20, tables=2, addOns=CORKAGE)
    assert taken_off(made) == Decimal("390.90")
    assert (changed.service, changed.tax) == (Decimal("221.51"), Decimal("133.42"))
    assert fields_of(desk_client.get(url(made, "change/")))["lineAmount"] == ["-15%"]
    resubmit(desk_client, url(made, "change/"), setId="10a")
    assert taken_off(made) == Decimal("330.90")


@pytest.mark.parametrize("amount", ["-900", "-10%"])
def test_a_discount_is_a_managers_with_a_reason(desk_client, manager_client, amount):
    line = {"lineText": "Friend", "lineAmount": amount, "lineBasis": "nett"}
    for client in (desk_client, manager_client):
        assert "Only a manager can take money off" in refused(client, **line)
    made = save(manager_client, reason="The owner's cousin", **line)
    assert "cousin" in words(desk_client.get(url(made)))
    more = {"lineText": ["Friend", "More"], "lineAmount": [amount, "-1"], "lineBasis": ["nett"] * 2}
    assert "Only a manager" in resubmit(desk_client, url(made, "change/"), **more).context["error"]


@pytest.mark.parametrize("amount", ["10%", "-101%", "-x%"])
def test_a_percentage_that_could_mean_anything_else_is_refused(manager_client, amount):
    assert "Bill lines" in refused(manager_client, lineText="A", lineAmount=amount, reason="Why")


def test_only_requests_reach_the_kitchen_and_the_door(manager_client):
    lines = {"lineText": ["Old friends", "No shark"], "lineBasis": ["++"] * 2}
    discounted(manager_client, ["-50", "20"], price="2000", **lines)
    for address in (f"/admin/desk/kitchen/?day={day()}", f"/admin/desk/sittings/{sitting().pk}/"):
        shown = manager_client.get(address, follow=True).text
        assert "No shark" in shown and "Old friends" not in shown and "Agreed price" not in shown


def test_a_kept_price_lasts_only_for_that_day_and_set(manager_client):
    make_the_eve_dearer()
    moves, swaps, shrinks = book(date=day(2)), book(date=day(2)), book(date=day(2), partySize=20)
    move_sitting(manager_client, sitting(date=day(2)), sitting())
    assert (fresh(moves).when, fresh(moves).total) == (sitting(), Decimal("1262.08"))
    assert (taken_off(moves), taken_off(shrinks)) == (300, 600)
    assert amend(moves, sitting="dinner-2").total == Decimal("1262.08")
    assert amend(moves, date=day(3), sitting="dinner-1").total == Decimal("1262.08")
    assert amend(swaps, setId="10b").total == hold(setId="10b").total
    assert amend(shrinks, partySize=10).total == Decimal("1262.08")


def test_a_second_forced_move_keeps_the_first_price(manager_client):
    make_the_eve_dearer()
    party = book(date=day(2))
    move_sitting(manager_client, sitting(date=day(2)), sitting())
    edit(catalog().menus["10a"], price=2000)
    move_sitting(manager_client, sitting(), sitting(date=day(3)))
    assert (fresh(party).total, fresh(party).terms) == (party.total, party.terms)


def test_a_move_takes_the_larger_deposit_and_the_smaller_refund(jixing_client):
    edit(sitting(date=day(2)).day, deposit_kind="none")
    edit(sitting().day, refund_tiers=[{"hours": 336, "percent": 100}, {"hours": 24, "percent": 30}])
    party, forced = hold(date=day(2)), hold(date=day(2))
    review, shown = reviewed(jixing_client, party, date=day())
    assert "The new day asks a larger deposit: RM 631.04." in shown
    terms = (
        "Cancelling: full refund until 14 days before; 30% back until 48 hours before; then none"
    )
    assert f"The new day's refunds are stricter. {terms}" in shown
    confirm(review)
    assert sums_on(page_of(jixing_client, party))["Deposit to pay"] == Decimal("631.04")
    assert amend(party, date=day(2)).deposit == Decimal("631.04")
    assert terms in words(page_of(jixing_client, party))
    assert amend(forced, actor=MANAGER, date=day()).deposit == 0


def test_the_larger_deposit_is_judged_on_each_bill(jixing):
    edit(sitting(date=day(3)).day, deposit_kind="perTable", deposit_value=700)
    party = book(date=day(2))
    assert amend(party, date=day(3)).deposit == 700
    assert amend(party, setId="10b").deposit == Decimal("747.04")


def test_postponing_is_warned_of_and_then_quoted_truly(jixing_client, time_machine, mailoutbox):
    party = book(date=day(2))
    time_machine.move_to(party.when.starts_at - dt.timedelta(days=3))
    review, shown = reviewed(jixing_client, party, date=day(5))
    assert "Postponing does not improve a refund: if you cancel later, at most 50%" in shown
    confirm(review)
    for said in (words(page_of(jixing_client, party)), last_mail(mailoutbox, party).body):
        assert "Cancelling: 50% back until 48 hours before; then none." in said
        assert "RM 315.52 is refunded" in said and "full refund" not in said
    assert account_of(cancel(reservation_id=party.pk, actor=GUEST)).owed == Decimal("315.52")


def test_what_is_taken_off_sale_moves_with_its_party(manager_client, jixing_client):
    by_guest, by_house = (book(date=day(n), addOns=CORKAGE) for n in (2, 3))
    edit(catalog().add_ons["corkage"], on_sale=False)
    edit(catalog().menus["10a"], live=False)
    asked = resubmit(
        jixing_client, manage_url(by_guest, "change/"), when=f"{day(4)}/dinner-1", intent="review"
    )
    confirm(reviews.find_review(asked.url.split("/")[-2]))
    move_sitting(manager_client, sitting(date=day(3)), sitting(date=day(4)))
    for party in (by_guest, by_house):
        assert (fresh(party).when, fresh(party).total) == (sitting(date=day(4)), party.total)
    more = [{"id": "corkage", "quantity": 2}]
    assert refusal(amend, by_guest, date=day(5), addOns=more).field == "addOns"


def test_corkage_in_malaysia_bears_eight_per_cent(jixing_client):
    shown = sums_on(page_of(jixing_client, hold(date=day(2), addOns=CORKAGE)))
    assert (shown["Tax"], shown["Total"]) == (Decimal("67.68"), Decimal("1297.48"))


@pytest.mark.parametrize(
    ("name", "typed", "rate"),
    [("Corkage, spirits", "", 8), ("Rice wine chicken", "", None), ("Juice", "8", 8)],
)
def test_an_owners_new_add_on_has_its_own_tax(owner_client, name, typed, rate):
    address = reverse("owner:add_add_on", args=[catalog().festival.pk])
    saved = resubmit(
        owner_client,
        address,
        name=name,
        name_zh="加点",
        price="50",
        basis="++",
        stock="",
        tax_rate=typed,
    )
    assert saved.status_code == 302, saved.context["form"].errors
    assert AddOn.objects.get(name=name).tax_rate == rate


def test_singapore_shows_gst_in_a_price_with_no_service_charge(orchid, orchid_client):
    edit(catalog().menus["head"], basis="+", price=100)
    edit(catalog().add_ons["corkage"], basis="+", price=30)
    page = orchid_client.get(page_url(catalog())).text
    assert '<strong class="amount">S$109 incl. GST</strong>' in page
    assert "S$32.70 incl. GST" in page and "S$100+" not in page


def test_no_discount_takes_a_total_below_zero(manager_client):
    assert "below zero" in refused(manager_client, lineText="A", lineAmount="-5000", reason="Why")
