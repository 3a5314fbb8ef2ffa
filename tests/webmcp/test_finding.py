"""`findTables`, and its page."""

import pytest
from django.db import connection

from tenants.context import entered
from tenants.versions import change_restaurant
from tests.cms.owner.screens import submit
from tests.fixtures.bookings import catalog, day, edit, later
from tests.fixtures.tools import Agent

JI_XING, ORCHID = "Ji Xing 吉星饭厅", "Orchid Pavilion 兰亭"


@pytest.fixture
def find(orchid, jixing, platform_client):
    def found(**wishes):
        wanted = {"partySize": 8, "date": day(), "currency": "MYR"} | wishes
        response = platform_client.post("/tools/findTables", wanted, "application/json")
        assert len(response.content) <= 1500
        return response.json()

    return found


def names(result):
    return [each["name"] for each in result["restaurants"]]


def test_a_table_for_eight_on_the_eve_anywhere(find):
    result = find(currency=None)
    assert names(result)[0] == JI_XING
    first, agent = result["restaurants"][0], Agent()
    assert first["page"] == f"http://jixing.localhost{agent.page}"
    assert (first["currency"], first["option"].pop("total")) == ("MYR", "1030.08")
    assert agent("reserveTable", **first["option"], partySize=8)["total"] == "1030.08"


@pytest.mark.parametrize(
    ("wishes", "expected"),
    [
        ({"query": "Kuala Lumpur"}, [JI_XING]),
        ({"query": "吉星"}, [JI_XING]),
        ({"query": "Penang"}, []),
        ({"maxTotal": 1030.08}, [JI_XING]),
        ({"maxTotal": 1030.07}, []),
    ],
)
def test_wishes_narrow_it(find, wishes, expected):
    assert names(find(**wishes)) == expected


@pytest.mark.parametrize(
    "wishes",
    [{"date": "2020-01-01"}, {"partySize": 500}, {"maxTotal": 90}, {"query": "Penang"}],
    ids=str,
)
def test_no_schema_is_read_of_those_that_cannot_fit(find, platform_client, wishes):
    find(currency=None)
    wanted, read = {"partySize": 8, "date": day()} | wishes, set()

    def watch(execute, *arguments):
        read.add(connection.schema_name)
        return execute(*arguments)

    with entered(None), connection.execute_wrapper(watch):
        response = platform_client.post("/tools/findTables", wanted, "application/json")
    assert (names(response.json()), read) == ([], {"public"})


def test_only_what_a_page_would_sell_is_found(find, orchid, jixing):
    with entered(orchid):
        there = {"date": day(), "currency": "sgd"}
    assert names(find(**there)) == [ORCHID]
    change_restaurant(orchid, listed=False)
    assert names(find(**there)) == []
    assert names(find()) == [JI_XING]
    edit(catalog().festival, opens_at=later(days=1))
    assert names(find()) == []
    edit(catalog().festival, opens_at=None, published=False)
    assert names(find()) == []
    edit(catalog().festival, published=True)
    assert names(find()) == [JI_XING]
    change_restaurant(jixing, suspended=True)
    assert "not searched" in find()["advice"]


def test_an_owner_chooses_whether_to_be_listed(find, owner_client):
    for ticked, expected in (("", []), ("on", [JI_XING])):
        assert submit(owner_client, "/admin/restaurant/", listed=ticked).status_code == 302
        assert names(find()) == expected


def test_the_page_leads_to_the_booking_form(jixing, platform_client):
    html = platform_client.get("/tables/", {"partySize": "8", "date": day()}).text
    assert f'href="http://jixing.localhost/{catalog().festival.slug}/book/?setId=8a' in html
    assert "RM 1,030.08" in html
    refused = platform_client.get("/tables/", {"partySize": "8", "query": "Pudu"})
    assert (refused.status_code, 'value="Pudu"' in refused.text) == (400, True)
