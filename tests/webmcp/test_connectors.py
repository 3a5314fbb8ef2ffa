"""Remote MCP through the SDK's own client, whose requests go to Django's test client."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import httpx2
import pytest
from django.test import Client as Browser
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client

from booking.models import Review
from festivals.models import Festival
from tenants.versions import raise_version
from tests.fixtures.bookings import basket, book, catalog, day, takeaway, wishes
from tests.fixtures.large import large_festival
from webmcp.samples import sample_inputs


def talk(conversation, url="http://jixing.localhost/mcp", **options):
    """The client has a thread of its own. This one serves it, as it has the test's transaction."""
    asked, answered = SimpleQueue(), SimpleQueue()

    def send(request):
        asked.put(request)
        return answered.get(timeout=60)

    async def run():
        async with (
            httpx2.AsyncClient(transport=httpx2.MockTransport(send)) as http,
            Client(streamable_http_client(url, http_client=http), **options) as client,
        ):
            return await conversation(client)

    with ThreadPoolExecutor(1) as thread:
        ending = thread.submit(asyncio.run, run())
        ending.add_done_callback(lambda _: asked.put(None))
        while request := asked.get():
            sent = request.method, request.url.path, request.content, "application/json"
            reply = Browser().generic(*sent, headers=dict(request.headers))
            headers = dict(reply.headers)
            answered.put(httpx2.Response(reply.status_code, headers=headers, content=reply.content))
        return ending.result()


def results(calls, *where, **options):
    """The client checks each against its tool's output schema. It spares refusals, so we ask."""

    async def conversation(client):
        found = []
        for name, arguments in calls:
            result = await client.call_tool(name, arguments)
            await client.session.validate_tool_result(name, result)
            assert len(result.content[0].text.encode()) <= 1500
            found.append(result.structured_content)
        return found

    return talk(conversation, *where, **options)


async def listing(client):
    return client.server_info, await client.list_tools()


@pytest.mark.parametrize("mode", ["2026-07-28", "legacy"])
def test_every_result_meets_its_output_schema(agent, mode):
    vip = wishes(setId="10b", seatingType="vipRoom")
    tables, order = book(**vip), takeaway()
    whose = {"reference": tables.reference, "phone": tables.phone}
    review = {"confirmUrl": agent("reserveTable", **wishes())["confirmUrl"]}
    agent.confirm(review)
    calls = sample_inputs(catalog()) | {
        "joinWaitlist": vip,
        "orderTakeaway": basket(),
        "getReservation": whose,
        "modifyReservation": whose | {"partySize": 11},
        "cancelReservation": whose,
        "getReview": review,
        "sendMyLinks": {"phone": tables.phone},
    }
    del calls["openView"]
    assert calls.keys() == {tool.name for tool in talk(listing, mode=mode)[1].tools}
    more = [
        ("planBanquet", {"partySize": 14, "maxTotal": 100}),
        ("getRestaurantInfo", {}),
        ("getRestaurantInfo", {"offset": 12}),
        ("getRestaurantInfo", {"question": "karaoke"}),
        ("searchSetMenus", {"query": "peanut"}),
        ("getReservation", {"reference": order.reference, "phone": order.phone}),
    ]
    *served, refused = results([*calls.items(), *more, ("reserveTable", vip)], mode=mode)
    assert [each for each in served if not each["ok"]] == []
    assert refused["error"]["code"] == "SOLD_OUT"


def test_the_server_and_its_tools_are_named_and_the_list_may_be_kept(jixing):
    server, listed = talk(listing, "http://jixing.localhost/mcp/")
    assert (server.name, server.title) == ("jixing", "Ji Xing 吉星饭厅")
    assert server.version
    assert all(tool.title and tool.output_schema for tool in listed.tools)
    assert (listed.ttl_ms, listed.cache_scope) == (60_000, "public")
    [review] = [tool.output_schema for tool in listed.tools if tool.name == "reserveTable"]
    assert "confirmUrl" in review["anyOf"][0]["required"]


def test_numbers_and_lists_may_come_as_strings(jixing):
    plan = '[{"setId": "8a", "guests": "8"}, {"setId": "6a", "guests": 6}]'
    quoted = wishes(setId=None, partySize="14", tablePlan=plan, wheelchair="true", notes="12")
    [review] = results([("reserveTable", quoted)])
    assert (review["total"], Review.objects.get().wishes["notes"]) == ("1828.16", "12")


def test_an_unknown_tool_is_a_protocol_error(jixing):
    async def conversation(client):
        with pytest.raises(MCPError) as raised:
            await client.call_tool("openView", {})
        return raised.value.code

    assert talk(conversation) == -32602


@pytest.mark.parametrize("action", ["accept", "decline"])
def test_a_client_that_can_is_handed_the_review(jixing, action):
    opened = []

    async def ask_guest(context, asking):
        opened.append(asking.url)
        return types.ElicitResult(action=action)

    [review] = results([("reserveTable", wishes())], elicitation_callback=ask_guest)
    assert (review["status"], review["total"]) == ("awaitingGuest", "1262.08")
    assert opened == [review["confirmUrl"]]
    assert Review.objects.get().token in opened[0]


def test_with_two_festivals_on_sale_the_restaurants_address_asks_which(jixing):
    first, party = catalog().festival, {"partySize": 10, "date": day()}
    second = large_festival(days=2, menus=2).festival
    Festival.objects.update(published=True)
    raise_version()
    calls = [("planBanquet", party), ("planBanquet", party | {"festival": first.slug})]
    unsure, planned = results(calls)
    assert all(each.slug in unsure["error"]["message"] for each in (first, second))
    assert planned["options"][0]["setId"] == "10a"


def test_the_platform_finds_tables(jixing):
    [found] = results([("findTables", {"partySize": "8", "date": day()})], "http://localhost/mcp")
    there = found["restaurants"][0]
    total = there["option"].pop("total")
    [review] = results([("reserveTable", there["option"] | {"partySize": 8})], there["mcp"] + "/")
    assert review["total"] == total
