"""Remote MCP: the official SDK's server, run for the length of one Django request."""

from collections.abc import MutableMapping
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.http import HttpRequest, HttpResponse
from mcp import types
from mcp.server.lowlevel.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic_core import from_json

from festivals.catalog import Catalog
from tenants.versions import per_version
from webmcp.calls import run_tool
from webmcp.llms import HOW_TO_BOOK
from webmcp.schemas import tool_list
from webmcp.tool import Call
from webmcp.tools import TOOLS

Message = MutableMapping[str, Any]


@per_version
def _tools(catalog: Catalog) -> dict[str, types.Tool]:
    return {
        entry["name"]: types.Tool(
            name=entry["name"],
            description=entry["description"],
            input_schema=entry["inputSchema"],
            # Even a writing tool only opens a review.
            annotations=types.ToolAnnotations(
                read_only_hint=entry["annotations"]["readOnlyHint"],
                destructive_hint=False,
                open_world_hint=False,
            ),
        )
        for entry in tool_list(catalog)
        if TOOLS[entry["name"]].run
    }


def _server(call: Call, crashes: list[Exception]) -> Server[Any]:
    tools = _tools(call.catalog)

    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(tools.values()))

    async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            # This goes back to the request's own thread, whose connection is in the restaurant.
            answered = await sync_to_async(run_tool)(params.name, params.arguments or {}, call)
        except Exception as crash:
            crashes.append(crash)
            return types.CallToolResult(content=[], is_error=True)
        return types.CallToolResult(
            content=[types.TextContent(text=answered.json.decode())],
            structured_content=from_json(answered.json),
            is_error=answered.status != 200,
        )

    return Server(
        "reunion",
        instructions=HOW_TO_BOOK,
        get_tool_input_schema=lambda name: tools[name].input_schema if name in tools else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def answer(request: HttpRequest, body: bytes, call: Call) -> HttpResponse:
    crashes: list[Exception] = []
    server = _server(call, crashes)
    headers = [(k.lower().encode(), v.encode("latin-1")) for k, v in request.headers.items()]
    scope = {"type": "http", "method": "POST", "path": request.path, "headers": headers}
    start, *parts = async_to_sync(_exchange)(server, scope, body)
    if crashes:
        raise crashes[0]  # to be logged like any other, and not shown to the caller by the SDK
    return HttpResponse(
        b"".join(part.get("body", b"") for part in parts),
        status=start["status"],
        headers={name.decode(): value.decode() for name, value in start["headers"]},
    )


async def _exchange(server: Server[Any], scope: Message, body: bytes) -> list[Message]:
    sent: list[Message] = []
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        # A subscription ends at once, since it would keep a web thread for good.
        return unread.pop() if unread else {"type": "http.disconnect"}

    async def send(message: Message) -> None:
        sent.append(message)

    manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)
    async with manager.run():
        await manager.handle_request(scope, receive, send)
    return sent
