"""The planner against a search that tries to book everything."""

import datetime as dt
import random
from decimal import Decimal
from itertools import product

import pytest
from django.utils.timezone import now

from booking.actors import GUEST
from booking.models import Claim
from booking.ordering.inputs import parse
from booking.ordering.orders import Order
from booking.ordering.pricing import quote
from booking.planning.planner import Party, plan
from booking.stock.availability import levels
from booking.stock.claims import claims_for
from festivals.models import DaySitting, MenuDay, Slot
from festivals.refusals import Refusal
from tenants.versions import raise_version
from tests.fixtures.bookings import catalog, day, edit, hold, refusal, slot
from tests.fixtures.large import large_festival

pytestmark = pytest.mark.usefixtures("jixing")


def planned(**wishes):
    return plan(catalog(), parse(Party, wishes))


def generated_restaurant(chance):
    owner_of_claims = hold()
    made = large_festival(days=2, menus=5)
    edit(made.festival, max_online_tables=4)

    def sometimes(*values):
        return chance.choice(values) if chance.random() < 0.3 else None

    for menu in made.menus.values():
        edit(
            menu,
            per_head=(per_head := chance.random() < 0.2),
            size=chance.choice([2, 4, 6, 8, 10]),
            price=Decimal(chance.choice([88, 128] if per_head else [588, 688, 888, 1088])),
            extra_chairs=chance.randint(0, 3),
            basis=chance.choice(["++", "+", "nett"]),
            only_listed_days=chance.random() < 0.2,
        )
        listed = chance.choice(list(made.days.values()))
        MenuDay.objects.create(menu=menu, day=listed, price=sometimes(498, 1388))
    for seating in made.seatings.values():
        edit(
            seating,
            min_guests=sometimes(4, 6) or 1,
            max_guests=chance.choice([6, 10, 12]),
            sold_whole=chance.random() < 0.2,
            has_steps=chance.random() < 0.3,
            min_party=sometimes(8),
            max_party=sometimes(20),
            min_tables=sometimes(2, 3),
            min_spend=sometimes(1000, 2000),
            only_sets=sometimes(["set-0"], ["set-1", "set-3"]) or [],
        )
    DaySitting.objects.filter(pk=chance.choice(list(made.day_sittings))).update(closed=True)
    for pk in made.slots:
        tables = chance.randint(0, 4)
        Slot.objects.filter(pk=pk).update(tables=tables, kept_back=min(tables, sometimes(1) or 0))
        if used := chance.randint(0, tables):
            until = now() + dt.timedelta(minutes=chance.choice([-5, 5]))
            Claim.objects.create(
                reservation=owner_of_claims, slot_id=pk, quantity=used, until=until
            )
    raise_version()
    return catalog()


def everything_bookable(made, party_size, wheelchair):
    counted, found = levels(made), []
    for place, set_id, tables in product(made.slots.values(), made.menus, range(1, 5)):
        choice = {
            "setId": set_id,
            "date": place.day_sitting.day.date.isoformat(),
            "sitting": place.day_sitting.sitting.key,
            "seatingType": place.seating.key,
            "tables": tables,
        }
        try:
            order = parse(Order, choice | {"partySize": party_size, "wheelchair": wheelchair})
            priced = quote(made, order)
            claims_for(made, priced, actor=GUEST, counted=counted)
        except Refusal:
            continue
        served = priced.tables[0].served
        misfit = 0 if served.per_head else abs(served.size * tables - party_size)
        found.append(((misfit, priced.total), choice | {"total": str(priced.total)}))
    return sorted(found, key=lambda each: each[0])


def meets(made, option, wishes):
    exact = wishes.keys() & {"date", "sitting", "seatingType"}
    return (
        all(option[name] == wishes[name] for name in exact)
        and Decimal(option["total"]) <= wishes.get("maxTotal", 10**9)
        and set(wishes.get("dietary", [])) <= set(made.menus[option["setId"]].dietary)
    )


def some_wishes(made, chance):
    wishes = {
        "date": chance.choice(list(made.days)).isoformat(),
        "sitting": chance.choice(list(made.sittings)),
        "seatingType": chance.choice(list(made.seatings)),
        "maxTotal": chance.choice([700, 1300, 2500]),
        "dietary": ["noPork"],
    }
    return {name: value for name, value in wishes.items() if chance.random() < 0.4}


@pytest.mark.parametrize("seed", range(12))
def test_the_planner_agrees_with_trying_everything(seed):
    chance = random.Random(seed)
    made = generated_restaurant(chance)
    for party_size in chance.sample(range(2, 25), 4):
        wheelchair = chance.random() < 0.2
        bookable = everything_bookable(made, party_size, wheelchair)
        for wishes in (some_wishes(made, chance) for _ in range(8)):
            found = planned(partySize=party_size, wheelchair=wheelchair, **wishes)
            fitting = [(rank, each) for rank, each in bookable if meets(made, each, wishes)]
            best = {}
            for rank, each in fitting:
                where = (each["setId"], each["date"], each["sitting"], each["seatingType"])
                best.setdefault(where, rank)
            ranks = [(option.layout.misfit, option.layout.total) for option in found.options]
            assert ranks == list(best.values())[:3]
            for rank, option in zip(ranks, found.options, strict=True):
                assert (rank, option.as_json()) in fitting

            assert bool(found.compromises) == bool(bookable and not fitting)
            for way in found.compromises:
                kept = {name: wishes[name] for name in wishes.keys() - set(way.without)}
                assert way.option.as_json() in [each for _, each in bookable]
                assert meets(made, way.option.as_json(), kept)
                assert kept != wishes


def test_every_option_can_be_booked_at_its_total():
    for party_size in (2, 12, 26, 40):
        for option in planned(partySize=party_size, date=day(1)).options:
            order = option.as_json()
            total = order.pop("total")
            assert str(hold(**order, partySize=party_size).total) == total


def test_eighty_guests_are_offered_eight_tables_of_ten():
    best = planned(partySize=80).options[0].as_json()
    assert (best["setId"], best["tables"]) == ("10a", 8)


def test_a_budget_of_exactly_the_total_is_enough():
    assert planned(partySize=10, maxTotal=1262.08).options[0].as_json()["setId"] == "10a"


def test_too_small_a_budget_is_answered_with_the_cheapest_table():
    [way] = planned(partySize=10, maxTotal=500).compromises
    assert way.without == ("maxTotal",)
    assert way.option.as_json()["total"] == "1262.08"


def test_a_full_day_is_answered_with_the_nearest_one():
    for sitting in ("dinner-1", "dinner-2"):
        edit(slot(sitting=sitting, seating="vipRoom"), tables=0)
    found = planned(partySize=10, date=day(), seatingType="vipRoom")
    assert [way.without for way in found.compromises] == [("seatingType",), ("date",)]
    assert found.compromises[1].option.as_json()["date"] == day(-2)
    assert "seating" in found.advice.en


def test_nothing_is_offered_before_booking_opens():
    edit(catalog().festival, opens_at=now() + dt.timedelta(days=1))
    assert refusal(planned, partySize=10).code == "NOT_OPEN"
