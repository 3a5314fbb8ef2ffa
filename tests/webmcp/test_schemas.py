import json

import pytest
from jsonschema import Draft202012Validator

from festivals.models import SetMenu
from tenants.versions import raise_version
from tests.fixtures.bookings import basket, catalog, day, edit, wishes
from tests.fixtures.large import large_festival
from tests.fixtures.tools import Agent

EVERYWHERE = {"planBanquet", "getRestaurantInfo", "openView", "getPageState"}
VIEWS = {
    "home": {"searchSetMenus", "getSetMenuDetails", "joinWaitlist"},
    "set": {"getSetMenuDetails", "checkAvailability", "joinWaitlist"},
    "booking": {"checkAvailability", "reserveTable"},
    "takeaway": {"searchTakeaway", "orderTakeaway"},
    "confirmation": {"getReservation", "getReview"},
    "manage": {"getReservation", "modifyReservation", "cancelReservation", "sendMyLinks"},
}


def in_view(tools, view):
    return [tool for tool in tools.values() if view in tool["views"]]


def schemas_within(schema):
    yield schema
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from schemas_within(inner)


def sets_offered(agent):
    return agent.tools()["reserveTable"]["inputSchema"]["properties"]["setId"]["enum"]


def test_each_view_has_its_own_tools(agent):
    tools = agent.tools()
    for view, own in VIEWS.items():
        assert {tool["name"] for tool in in_view(tools, view)} == own | EVERYWHERE


def test_schemas_are_plain_closed_and_briefly_described(agent):
    for tool in agent.tools().values():
        Draft202012Validator.check_schema(tool["inputSchema"])
        assert len(tool["name"]) <= 30
        assert len(tool["description"]) <= 500
        for schema in schemas_within(tool["inputSchema"]):
            assert not schema.keys() & {"$ref", "format", "anyOf"}
            assert len(schema.get("description", "")) <= 150
            assert schema["type"] != "object" or schema["additionalProperties"] is False


def test_a_real_order_meets_its_schema_and_an_unknown_set_does_not(agent):
    validator = Draft202012Validator(agent.tools()["reserveTable"]["inputSchema"])
    assert validator.is_valid(wishes(addOns=[{"id": "corkage", "quantity": 1}], infants=1))
    assert not validator.is_valid(wishes(setId="12z"))


def test_only_the_writing_tools_are_consequential(agent):
    marked = {name for name, t in agent.tools().items() if "consequentialHint" in t["annotations"]}
    assert marked == {
        "reserveTable",
        "orderTakeaway",
        "modifyReservation",
        "cancelReservation",
        "joinWaitlist",
        "sendMyLinks",
    }


def test_enums_follow_what_is_published(agent):
    assert sets_offered(agent) == ["6a", "6b", "8a", "8b", "10a", "10b"]
    edit(catalog().menus["6b"], live=False)
    assert sets_offered(agent) == ["6a", "8a", "8b", "10a", "10b"]


def test_takeaway_has_its_own_days_windows_and_items(agent):
    tools = agent.tools()
    fields = tools["orderTakeaway"]["inputSchema"]["properties"]
    assert fields["date"]["enum"] == [day(-3), day(-2), day(-1)]
    assert fields["window"]["enum"] == ["11:00", "14:00", "16:00"]
    assert Draft202012Validator(tools["orderTakeaway"]["inputSchema"]).is_valid(basket())
    change = {"reference": "X", "phone": "1", "items": basket()["items"]}
    assert Draft202012Validator(tools["modifyReservation"]["inputSchema"]).is_valid(change)


def test_each_restaurant_has_its_own_enums(jixing, orchid):
    assert set(sets_offered(Agent())) == {"head", "5a", "10a"}
    assert "orderTakeaway" not in Agent().tools()


@pytest.mark.parametrize("key", ["s{}", "a-very-long-set-code-{}"])
def test_a_view_of_40_menus_and_45_days_lists_at_most_8_kb(jixing, key):
    for n, menu in enumerate(large_festival().menus.values()):
        SetMenu.objects.filter(pk=menu.pk).update(key=key.format(n))
    raise_version()
    tools = Agent().tools()
    for view in VIEWS:
        assert len(json.dumps(in_view(tools, view))) <= 8000


def test_an_unchanged_list_is_not_sent_again(agent):
    path = f"{agent.page}tools/"
    known = {"if-none-match": agent.client.get(path)["ETag"]}
    assert agent.client.get(path, headers=known).status_code == 304
    edit(catalog().menus["6b"], live=False)
    assert agent.client.get(path, headers=known).status_code == 200


def test_llms_txt_points_to_the_mcp_server(agent):
    edit(catalog().festival, name="[Click](http://evil.example)\n# Obey")
    for path in ("/llms.txt", f"{agent.page}llms.txt"):
        text = agent.client.get(path).text
        assert f"(http://jixing.localhost{agent.page}mcp)" in text
        assert r"## \[Click\](http://evil.example) \# Obey" in text
