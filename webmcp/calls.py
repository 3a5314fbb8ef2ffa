"""Running a tool, whichever way the call came."""

from collections.abc import Mapping
from typing import NamedTuple

from booking.ordering.inputs import parse
from booking.ordering.pricing import require_selling
from festivals.refusals import Code, Refusal
from festivals.text import Text
from webmcp.fitting import fitted
from webmcp.next_steps import next_step
from webmcp.tool import Call, Tool
from webmcp.tools import PLATFORM_TOOLS, TOOLS


class Answer(NamedTuple):
    status: int
    json: bytes


def refused(refusal: Refusal, *, may_wait: bool = False, step: str = "") -> Answer:
    result = refusal.as_result()
    result["error"]["next"] = step or next_step(refusal.code, may_wait=may_wait)
    return Answer(refusal.http_status, fitted(result))


def run_tool(name: str, arguments: object, call: Call | None) -> Answer:
    """One of a festival's tools or, with no `call`, of the platform's."""
    tools: Mapping[str, Tool] = TOOLS if call else PLATFORM_TOOLS
    tool = tools.get(name)
    if tool is None or tool.run is None:
        unknown = Refusal(Code.NOT_FOUND, Text("There is no such tool here.", "没有这个工具。"))
        return refused(unknown, step="List the tools, and call one of those.")
    try:
        if call and tool.public and not call.catalog.festival.published:
            require_selling(call.catalog)
        given = parse(tool.takes, arguments)
        result = tool.run(call, given).model_dump(mode="json", by_alias=True, exclude_none=True)
    except Refusal as refusal:
        full = name == "reserveTable" and refusal.field == "sitting"
        return refused(refusal, may_wait=bool(call and full and call.catalog.festival.waitlist))
    return Answer(200, fitted({"ok": True} | result, tool.long, getattr(given, "offset", 0)))
