import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from booking.models import Reservation
from tests.fixtures.bookings import book, catalog, day
from tests.fixtures.tools import Agent

ACCEPT = {"accept": "application/json, text/event-stream"}


def with_client(live, slug, mode, conversation):
    url = f"http://127.0.0.1:{live.port}/{catalog().festival.slug}/mcp"

    async def run():
        headers = {"host": f"{slug}.localhost:{live.port}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            return await conversation(client)

    # A browser test may have left its event loop running on this thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()


def rpc(agent, method, params, **headers):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    headers = ACCEPT | {"mcp-protocol-version": "2025-06-18"} | headers
    return agent.client.post(f"{agent.page}mcp", body, "application/json", headers=headers)


def called(agent, tool, **arguments):
    return rpc(agent, "tools/call", {"name": tool, "arguments": arguments}).json()["result"]


def test_a_familys_request_is_reviewed_in_two_calls(live, jixing):
    wishes = {"date": day(), "dietary": ["noPork"], "seatingType": "privateRoom", "maxTotal": 1500}

    async def conversation(client):
        names = {tool.name for tool in (await client.list_tools()).tools}
        plan = await client.call_tool("planBanquet", wishes | {"partySize": 10})
        order = json.loads(plan.content[0].text)["options"][0] | {"partySize": 10}
        del order["total"]
        return names, order, plan, await client.call_tool("reserveTable", order)

    for mode in ("2026-07-28", "legacy"):
        names, order, plan, review = with_client(live, "jixing", mode, conversation)
        assert len(names) == 14
        assert not names & {"openView", "getPageState"}
        assert (order["setId"], review.structured_content["total"]) == ("10a", "1262.08")
        assert len((plan.content[0].text + review.content[0].text).encode()) <= 1600
    Agent().confirm(review.structured_content)
    assert Reservation.objects.get().channel == "mcp"


def test_the_2025_handshake(agent):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    result = rpc(agent, "initialize", hello | {"clientInfo": {"name": "a", "version": "1"}}).json()
    assert result["result"]["protocolVersion"] == "2025-06-18"
    assert "planBanquet" in result["result"]["instructions"]


def test_a_tool_runs_inside_its_restaurant(agent):
    book()
    result = called(agent, "checkAvailability", date=day())
    assert json.loads(result["content"][0]["text"])["sittings"][0]["tablesLeft"]["mainHall"] == 14


def test_arguments_are_checked_as_they_are_over_json(agent):
    result = called(agent, "planBanquet", partySize="ten")
    assert result["isError"]
    assert result["structuredContent"] == agent("planBanquet", partySize="ten")


def test_only_posts_from_no_page_or_its_own_are_served(agent):
    assert agent.client.get(f"{agent.page}mcp").status_code == 405
    assert rpc(agent, "tools/list", {}, origin="http://orchid.localhost").status_code == 403
    assert rpc(agent, "tools/list", {}, origin="http://jixing.localhost").status_code == 200


def test_a_subscription_does_not_keep_the_thread(agent):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    headers = {"mcp-protocol-version": "2026-07-28", "mcp-method": "subscriptions/listen"}
    params = {"_meta": meta, "notifications": {"toolsListChanged": True}}
    assert 400 <= rpc(agent, "subscriptions/listen", params, **headers).status_code < 500


@pytest.mark.parametrize("version", ["2025-06-18", "2026-07-28"])
@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b"[" * 50_000], ids=len)
def test_what_is_not_json_rpc_is_refused(agent, version, body):
    headers = ACCEPT | {"mcp-protocol-version": version}
    response = agent.client.post(f"{agent.page}mcp", body, "application/json", headers=headers)
    assert 400 <= response.status_code < 500
