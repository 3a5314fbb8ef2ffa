import datetime as dt

import pytest

from festivals.copy import Copy, Question, Questions
from festivals.models import Course, MenuDay
from festivals.text import Text
from tenants.versions import raise_version
from tests.fixtures.bookings import book, catalog, day, edit, hold, later, slot, wishes
from tests.fixtures.large import large_festival
from tests.fixtures.tools import Agent


def found(agent, **search):
    return [menu["setId"] for menu in agent("searchSetMenus", **search)["menus"]]


def gathered(results, name):
    return [each for result in results for each in result.get(name, [])]


@pytest.mark.parametrize(
    ("search", "sets"),
    [
        ({}, ["6a", "6b", "8a", "8b", "10a", "10b"]),
        ({"query": "LUCKY star"}, ["10b"]),
        ({"query": "佛跳墙"}, ["10b"]),
        ({"query": "有没有佛跳墙的套餐？"}, ["10b"]),
        ({"query": "１０ｂ"}, ["10b"]),
        ({"query": "no pork"}, ["6b", "10a"]),
        ({"query": "pizza"}, []),
        ({"dietary": ["noPork"], "partySize": 10, "maxTotal": 1500}, ["10a"]),
        ({"dietary": ["vegetarian"]}, []),
        ({"maxTotal": 914.08}, ["6a", "6b"]),
    ],
)
def test_searching(agent, search, sets):
    assert found(agent, **search) == sets


def test_a_search_prices_the_party_as_booking_would(agent):
    for menu in agent("searchSetMenus", partySize=16)["menus"]:
        review = agent("reserveTable", **wishes(setId=menu["setId"], partySize=16))
        assert (review["tables"], review["total"]) == (menu["tables"], menu["total"])


def test_a_days_own_price_is_shown(agent):
    eve = catalog().days[dt.date.fromisoformat(day())]
    MenuDay.objects.create(menu=catalog().menus["10b"], day=eve, price=1500)
    raise_version()
    usual = agent("getSetMenuDetails", setId="10b")
    assert (usual["price"], usual["total"]) == ("1288.00", "1494.08")
    assert usual["days"] == [{"date": day(), "price": "1500.00", "total": "1740.00"}]
    [menu] = agent("searchSetMenus", query="10b", partySize=10)["menus"]
    assert (menu["total"], menu["variesByDay"]) == ("1494.08", True)
    [menu] = agent("searchSetMenus", query="10b", partySize=10, date=day())["menus"]
    assert menu["total"] == "1740.00"


def test_availability_is_exact_and_leaves_out_what_is_closed(agent, time_machine):
    edit(slot(seating="privateRoom"), kept_back=1)
    book(setId="10b", seatingType="vipRoom")
    hold(partySize=20)
    first, second = agent("checkAvailability", date=day(), partySize=40)["sittings"]
    assert first["start"] == f"{day()}T17:30:00+08:00"
    assert first["tablesLeft"] == {"mainHall": 13, "privateRoom": 3, "vipRoom": 0}
    assert (first["fitsParty"], second["fitsParty"]) == (["mainHall"], ["mainHall", "privateRoom"])
    time_machine.move_to(later(minutes=21))
    [first] = agent("checkAvailability", date=day(), sitting="dinner-1")["sittings"]
    assert first["tablesLeft"]["mainHall"] == 15


def test_a_set_is_shown_only_the_seatings_that_take_it(agent):
    first, _ = agent("checkAvailability", date=day(), setId="10a")["sittings"]
    assert list(first["tablesLeft"]) == ["mainHall", "privateRoom"]
    error = agent.error("checkAvailability", date=day(), setId="10a", seatingType="vipRoom")
    assert error["code"] == "SEATING_NOT_ALLOWED"
    assert agent("reserveTable", **wishes(**error["alternatives"][0]))["ok"]


def test_ji_xings_facts_come_in_one_result(agent):
    facts = agent("getRestaurantInfo")
    assert [each["date"] for each in facts["days"]] == [day(n) for n in range(-3, 6)]
    assert facts["days"][2]["label"] == "Reunion Eve 除夕"
    assert {each["id"]: each["price"] for each in facts["addOns"]}["sucklingPig"] == "388.00"
    assert "50%" in facts["terms"]
    assert "more" not in facts


def test_with_40_menus_and_45_days_every_list_can_be_read_whole(jixing):
    large, agent = large_festival(), Agent()
    menus = gathered(agent.pages("searchSetMenus", partySize=10), "menus")
    assert sorted(each["setId"] for each in menus) == sorted(large.menus)
    days = gathered(agent.pages("getRestaurantInfo"), "days")
    assert [each["date"] for each in days] == [date.isoformat() for date in large.days]
    assert len(agent("checkAvailability", date=days[0]["date"], partySize=10)["sittings"]) == 3
    options = gathered(agent.pages("planBanquet", partySize=97), "options")
    assert sorted(gathered(options, "why")) == ["bestFit", "cheapest", "finest"]
    assert agent.error("getSetMenuDetails", setId="nothing")["field"] == "setId"


def test_the_longest_texts_run_on_and_lose_nothing(agent):
    menu = catalog().menus["10b"]
    Course.objects.filter(menu=menu).update(name='"' * 120, name_zh="鲍" * 60)
    edit(menu, name="N" * 80, name_zh="🧧" * 40, description="d" * 400, description_zh="宴" * 200)
    results = agent.pages("getSetMenuDetails", setId="10b")
    assert gathered(results, "courses") == ['"' * 120 + " " + "鲍" * 60] * 10
    assert "".join(gathered(results, "description")) == "d" * 400 + " " + "宴" * 200

    long = Question(question=Text("Music?", "音乐"), answer=Text("Drums. " * 500, "锣鼓" * 900))
    edit(catalog().festival, copy=Copy(blocks=[Questions(questions=[long])]).model_dump())
    answers = gathered(agent.pages("getRestaurantInfo", question="有音乐吗"), "answers")
    assert "".join(each["answer"] for each in answers) == "锣鼓" * 900


def test_a_refusal_that_names_40_sets_is_still_small(jixing):
    order = wishes(setId="set-0", seatingType="terrace")
    large = large_festival()
    edit(large.seatings["terrace"], only_sets=list(large.menus)[1:])
    error = Agent().error("reserveTable", **order | {"date": min(large.days).isoformat()})
    assert (error["code"], len(error["alternatives"])) == ("SEATING_NOT_ALLOWED", 3)


def test_an_unpublished_festival_shows_nothing_but_its_reservations(agent):
    reservation = book()
    edit(catalog().festival, published=False)
    assert "10a" not in str(agent.tools())
    assert "searchSetMenus" not in agent.tools()
    for tool in ("searchSetMenus", "getRestaurantInfo", "reserveTable", "checkAvailability"):
        assert agent.error(tool)["code"] == "NOT_OPEN"
    assert agent("getReservation", reference=reservation.reference, phone=reservation.phone)["ok"]
    assert agent.client.get(f"{agent.page}llms.txt").status_code == 404
