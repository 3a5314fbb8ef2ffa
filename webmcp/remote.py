"""Remote MCP: the official SDK's server, run for the length of one Django request."""

from collections.abc import MutableMapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.core import signing
from django.http import HttpRequest, HttpResponse
from mcp import MCPError, types
from mcp.server.caching import CacheHint
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic_core import from_json, to_json

from webmcp.calls import Answer
from webmcp.schemas import Json, output_schema
from webmcp.services import Service
from webmcp.tools import PLATFORM_TOOLS, TOOLS

Message = MutableMapping[str, Any]

_EVERY_TOOL = TOOLS | PLATFORM_TOOLS
_VERSION = version("reunion")
_CACHED = CacheHint(ttl_ms=60_000, scope="public")
_FIRST_WITH_ROUND_TRIPS = "2026-07-28"  # before it, asking the guest needs a session
_HAND_OVER = "Check the details and confirm on the restaurant's page. 请在餐厅网页核对并确认。"


@cache
def _output_schema(name: str) -> Json:
    return output_schema(_EVERY_TOOL[name])


def _listed(entry: Json) -> types.Tool:
    return types.Tool(
        name=entry["name"],
        title=_EVERY_TOOL[entry["name"]].title,
        description=entry["description"],
        input_schema=entry["inputSchema"],
        output_schema=_output_schema(entry["name"]),
        # Even a writing tool only opens a review, or sends a guest their own links.
        annotations=types.ToolAnnotations(
            read_only_hint=entry["annotations"]["readOnlyHint"],
            destructive_hint=False,
            open_world_hint=False,
        ),
    )


def _unquoted(value: Any, schema: Json) -> Any:
    """Some clients send a number or a list as a string of its JSON."""
    if isinstance(value, str) and schema.get("type", "string") != "string":
        with suppress(ValueError):
            value = from_json(value.encode(errors="replace"))
    if isinstance(value, list):
        return [_unquoted(each, schema["items"]) for each in value] if "items" in schema else value
    if isinstance(value, dict) and (known := schema.get("properties")):
        return {name: _unquoted(each, known.get(name, {})) for name, each in value.items()}
    return value


def _opens_links(context: ServerRequestContext[Any]) -> bool:
    can = context.session.client_capabilities
    declared = can and can.elicitation and can.elicitation.url is not None
    return bool(declared) and context.protocol_version >= _FIRST_WITH_ROUND_TRIPS


def _handed_over(name: str, review: Json) -> types.InputRequiredResult:
    asking = types.ElicitRequestURLParams(message=_HAND_OVER, url=review["confirmUrl"])
    return types.InputRequiredResult(
        input_requests={"review": types.ElicitRequest(params=asking)},
        request_state=signing.dumps(review, salt=f"mcp {name}"),
    )


def _resumed(service: Service, name: str, state: str) -> Answer:
    """The same review, as it stands now. To agree to open its page is not to confirm it."""
    try:
        review = signing.loads(state, salt=f"mcp {name}")
    except signing.BadSignature:
        raise MCPError(types.INVALID_PARAMS, "This requestState was not given here.") from None
    progress = service.run("getReview", {"confirmUrl": review["confirmUrl"]})
    if progress.status != 200:
        return progress
    return Answer(200, to_json(review | from_json(progress.json)))


def _server(service: Service, crashes: list[Exception]) -> Server[Any]:
    entries = {each["name"]: each for each in service.tools if _EVERY_TOOL[each["name"]].run}

    def run(params: types.CallToolRequestParams) -> Answer:
        if params.name not in entries:
            raise MCPError(types.INVALID_PARAMS, "There is no such tool here.")
        if params.request_state:
            return _resumed(service, params.name, params.request_state)
        schema = entries[params.name]["inputSchema"]
        return service.run(params.name, _unquoted(params.arguments or {}, schema))

    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listed(entry) for entry in entries.values()])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        try:
            # This goes back to the request's own thread, whose connection is in the restaurant.
            answered = await sync_to_async(run)(params)
        except MCPError:
            raise
        except Exception as crash:
            crashes.append(crash)
            return types.CallToolResult(content=[], is_error=True)
        result = from_json(answered.json)
        if "confirmUrl" in result and not params.request_state and _opens_links(context):
            return _handed_over(params.name, result)
        return types.CallToolResult(
            content=[types.TextContent(text=answered.json.decode())],
            structured_content=result,
            is_error=answered.status != 200,
        )

    return Server(
        service.name,
        version=_VERSION,
        title=service.title,
        website_url=service.website,
        instructions=service.instructions,
        cache_hints={"tools/list": _CACHED},
        get_tool_input_schema=lambda name: entries.get(name, {}).get("inputSchema"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def answer(request: HttpRequest, body: bytes, service: Service) -> HttpResponse:
    crashes: list[Exception] = []
    server = _server(service, crashes)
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
