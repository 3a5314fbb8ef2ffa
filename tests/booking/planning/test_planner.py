"""The planner against a search that tries to book everything."""

import datetime as dt
import random
from contextlib import suppress
from decimal import Decimal
from itertools import product
from typing import NamedTuple

import pytest
from django.utils.timezone import now

from booking.actions.reserve import propose_booking
from booking.actors import GUEST
from booking.models import Claim
from booking.ordering.inputs import parse
from booking.ordering.orders import Order
from booking.ordering.pricing import quote
from booking.planning.planner import Party, plan
from booking.stock.availability import levels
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
    made = large_festival(days=2, menus=3)
    edit(made.festival, max_online_tables=3)

    def sometimes(*values):
        return chance.choice(values) if chance.random() < 0.3 else None

    for menu in made.menus.values():
        edit(
            menu,
            per_head=(per_head := chance.random() < 0.2),
            size=chance.choice([2, 4, 6, 8, 10]),
            price=Decimal(chance.choice([88, 128] if per_head else [588, 688, 888, 1088])),
            child_price=40 if per_head and menu.key == "set-0" else None,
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
            only_sets=sometimes(["set-0"], ["set-1", "set-2"]) or [],
        )
    if chance.random() < 0.5:
        benefit = chance.choice([{"value": 15}, {"value": 150, "benefit": "sum"}])
        terms = {"per_table": chance.random() < 0.5, "min_spend": sometimes(1200) or 0}
        offer = made.festival.offers.create(key="early", name="Early", **benefit, **terms)
        offer.excluded_sets.add(made.menus["set-1"])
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


def table_plans(made, guests, tables, least=("", 0)):
    """Every way to give each of up to so many tables a set and some guests, in no order."""
    if not guests:
        yield []
    for table in product(made.menus, range(1, min(guests, 12) + 1)):
        if table >= least and guests - table[1] <= 12 * (tables - 1):
            for rest in table_plans(made, guests - table[1], tables - 1, table):
                yield [{"setId": table[0], "guests": table[1]}, *rest]


class Bookable(NamedTuple):
    total: Decimal
    misfit: int
    sets: set
    date: str
    sitting: str
    seatingType: str


def as_booked(made, priced, when):
    tables = priced.tables
    misfit = sum(abs(each.served.size - each.guests) for each in tables if not each.served.per_head)
    sets = {each.set_id for each in tables}
    return Bookable(
        priced.total, misfit, sets, str(when.day.date), when.sitting.key, tables[0].seating
    )


def everything_bookable(made, party):
    """A price is the same all day, so each plan is priced at one of the day's sittings."""
    counted, found = levels(made), []
    plans = list(table_plans(made, party["partySize"], made.festival.max_online_tables))
    for date, seating in product(made.days, made.seatings):
        free = {
            when: counted[made.slots_of(when)[seating].pk].left()
            for when in made.sittings_on(date).values()
            if not when.closed
        }
        roomiest = max(free, key=free.get)
        where = {"date": str(date), "sitting": roomiest.sitting.key, "seatingType": seating}
        for tables in (each for each in plans if len(each) <= free[roomiest]):
            with suppress(Refusal):
                priced = quote(made, parse(Order, party | where | {"tablePlan": tables}))
                found += [as_booked(made, priced, w) for w, n in free.items() if len(tables) <= n]
    return found


def booked(made, party, option):
    """An option as `reserveTable` would take it, which must be at its own total."""
    order = option.as_json()
    total = order.pop("total")
    priced = propose_booking(made, parse(Order, party | order), actor=GUEST).quote
    assert str(priced.total) == total
    return as_booked(made, priced, option.when)


def meets(made, each, wishes):
    exact = wishes.keys() & {"date", "sitting", "seatingType"}
    needs = set(wishes.get("dietary", []))
    return (
        all(getattr(each, name) == wishes[name] for name in exact)
        and each.total <= wishes.get("maxTotal", 10**9)
        and all(needs <= set(made.menus[key].dietary) for key in each.sets)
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


@pytest.mark.parametrize("seed", range(10))
def test_the_planner_agrees_with_trying_everything(seed):
    chance = random.Random(seed)
    made = generated_restaurant(chance)
    for size in (chance.randint(2, 8), chance.randint(9, 16)):
        party = {"partySize": size, "wheelchair": chance.random() < 0.2}
        party["children"] = chance.choice([0, 2])
        bookable = everything_bookable(made, party)
        for wishes in [{}, *(some_wishes(made, chance) for _ in range(6))]:
            found = planned(**party, **wishes)
            fitting = [each for each in bookable if meets(made, each, wishes)]
            given = {why: booked(made, party, each) for each in found.options for why in each.why}
            assert bool(given) == bool(fitting)
            assert all(each in fitting for each in given.values())
            if fitting:
                assert given["cheapest"].total == min(each.total for each in fitting)
                best = given["bestFit"]
                assert (best.misfit, best.total) == min((x.misfit, x.total) for x in fitting)

            assert bool(found.compromises) == bool(bookable and not fitting)
            for way in found.compromises:
                kept = {name: wishes[name] for name in wishes.keys() - set(way.without)}
                assert meets(made, booked(made, party, way.option), kept)
                assert kept != wishes


def test_every_option_can_be_booked_at_its_total():
    for n, party_size in enumerate((2, 12, 26, 40)):
        for option in planned(partySize=party_size, date=day(n)).options:
            order = option.as_json()
            total = order.pop("total")
            assert str(hold(**{"setId": None} | order, partySize=party_size).total) == total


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
