"""Running a tool, whichever way the call came."""

from typing import NamedTuple

from booking.ordering.inputs import parse
from booking.ordering.pricing import require_selling
from festivals.refusals import Code, Refusal
from festivals.text import Text
from webmcp.fitting import fitted
from webmcp.tool import Call
from webmcp.tools import TOOLS


class Answer(NamedTuple):
    status: int
    json: bytes


def refused(refusal: Refusal) -> Answer:
    return Answer(refusal.http_status, fitted(refusal.as_result()))


def run_tool(name: str, arguments: object, call: Call) -> Answer:
    try:
        tool = TOOLS.get(name)
        if tool is None or tool.run is None:
            raise Refusal(Code.NOT_FOUND, Text("There is no such tool here.", "没有这个工具。"))
        if tool.public and not call.catalog.festival.published:
            require_selling(call.catalog)
        given = parse(tool.takes, arguments)
        result = tool.run(call, given).model_dump(mode="json", by_alias=True, exclude_none=True)
    except Refusal as refusal:
        return refused(refusal)
    return Answer(200, fitted({"ok": True} | result, tool.long, getattr(given, "offset", 0)))
