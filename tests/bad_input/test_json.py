"""Tools, MCP and Stripe's webhook: a good document, with one thing wrong at a time."""

import json

import pytest
import stripe
from django.conf import settings

from booking.actions.stripe.checkout import checkout_url
from tests.bad_input.values import some, spoilt
from tests.bad_input.visiting import Visit
from tests.fixtures.bookings import book, catalog, hold, wishes
from tests.fixtures.tools import Agent
from webmcp.samples import sample_inputs
from webmcp.tools import TOOLS

JSON = "application/json"
MCP = {"accept": f"{JSON}, text/event-stream", "mcp-protocol-version": "2025-06-18"}
NOT_JSON = [b"{", b"\xff\xfe", b"\0", b"[" * 60_000, b'{"a":' * 10_000, b"9" * 60_000, b"{}{}"]
EXAMPLES = {"string": "a", "integer": 1, "number": 9000, "boolean": True}


def example(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "array":
        return [example(schema["items"])]
    if schema.get("type") == "object":
        return {name: example(each) for name, each in schema["properties"].items()}
    return EXAMPLES.get(schema.get("type"), "a")


def bad_inputs(name, schema, reservation, times):
    """For each property that the tool lists, inputs that are good but for that one."""
    properties = schema["properties"]
    known = wishes(reference=reservation.reference, phone=reservation.phone)
    needed = [*schema.get("required", []), "reference", "phone"]
    good = {key: known[key] for key in needed if key in known and key in properties}
    good |= sample_inputs(catalog()).get(name, {})
    yield from some(spoilt(good), name, times=times)
    for key, each in properties.items():
        for bad in some(spoilt(good.get(key) or example(each)), name, key, times=times):
            yield good | {key: bad}


def test_every_tool_answers_bad_input_within_the_contract(jixing):
    """`Agent` checks each answer's status and size."""
    agent, reservation, codes = Agent(), book(), set()
    for name, tool in agent.tools().items():
        inputs = bad_inputs(name, tool["inputSchema"], reservation, times=8)
        if not TOOLS[name].run:
            for each in inputs:
                sent = {"destination": json.dumps(each)}
                assert agent.client.post(f"{agent.page}view/", sent).status_code < 500
            continue
        for n, body in enumerate([*map(json.dumps, inputs), *NOT_JSON]):
            agent.client.defaults["REMOTE_ADDR"] = f"10.0.{n // 256}.{n % 256}"  # not throttled
            codes.add(agent.send(name, body).get("error", {}).get("code"))
    assert {None, "INVALID_INPUT", "NOT_FOUND"} <= codes


def test_mcp_answers_bad_messages_and_bad_arguments(jixing):
    agent, reservation = Agent(), book()
    call = {"name": "planBanquet", "arguments": {"partySize": 10}}
    start = {"protocolVersion": "2025-06-18", "capabilities": {}}
    start["clientInfo"] = {"name": "a", "version": "1"}
    messages = []
    for method, params in {"initialize": start, "tools/list": {}, "tools/call": call}.items():
        good = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        messages += some(spoilt(good), method, times=30)
    for name, tool in agent.tools().items():
        for arguments in bad_inputs(name, tool["inputSchema"], reservation, times=1):
            messages.append(good | {"params": {"name": name, "arguments": arguments}})
    statuses = {
        agent.client.post(f"{agent.page}mcp", body, JSON, headers=MCP).status_code
        for body in [*map(json.dumps, messages), *NOT_JSON]
    }
    assert {200, 400} <= statuses <= {200, 202, 400, 404}


@pytest.mark.parametrize("kind", ["checkout.session.completed", "refund.created"])
def test_a_signed_but_malformed_event_is_refused_or_harmless(
    jixing, standin, platform_client, kind
):
    paid = standin.pay(checkout_url(hold()))
    standin.refund(paid["payment_intent"])
    event = json.loads(next(each for each in standin.outbox.take() if each.type == kind).body)
    read = ("id", "object", "payment_intent", "metadata")
    event["data"]["object"] = {key: event["data"]["object"].get(key) for key in read}
    visit, statuses = Visit(platform_client, settings.PLATFORM_URLCONF), set()
    for body in [*map(json.dumps, some(spoilt(event), kind, times=60)), *NOT_JSON]:
        text = body if isinstance(body, str) else body.decode("latin-1")
        signature = stripe.WebhookSignature.generate_signature_header(
            text, settings.STRIPE_WEBHOOK_SECRET
        )
        signed = {"about": text[:400], "headers": {"Stripe-Signature": signature}}
        answer = visit.send("POST", "/stripe/webhook", body, JSON, **signed)
        statuses.add(answer and answer.status_code)
    assert (list(visit.crashes.values()), statuses) == ([], {200, 400})
