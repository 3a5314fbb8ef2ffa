"""The tools over HTTP. They read no cookie, so they need no CSRF token."""

import json
from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, set_response_etag
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe
from pydantic_core import to_json

from booking.actors import Actor, Channel
from booking.ordering.inputs import invalid
from festivals.catalog import Catalog, catalog_for, catalog_of, festival_ids
from festivals.refusals import Refusal
from tenants.addresses import client_address
from tenants.context import current_restaurant_or_none
from tenants.versions import per_version
from webmcp import services
from webmcp.calls import Answer, refused, run_tool
from webmcp.llms import llms_text
from webmcp.next_steps import NEXT_STEPS
from webmcp.schemas import platform_tool_list, tool_list
from webmcp.tool import Call

MOST_BODY_BYTES = 64_000


def _json(answer: Answer) -> HttpResponse:
    headers = {"Cache-Control": "no-store"}
    return HttpResponse(answer.json, "application/json", answer.status, headers=headers)


def _refusing(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: str) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Refusal as refusal:
            return _json(refused(refusal))

    return wrapper


def _body(request: HttpRequest) -> bytes:
    # Django reads a chunked body as empty, which would pass for a call with no arguments.
    stream = request.META["wsgi.input"] if "HTTP_TRANSFER_ENCODING" in request.META else request
    body: bytes = stream.read(MOST_BODY_BYTES + 1)
    if len(body) > MOST_BODY_BYTES:
        raise invalid("", "Send at most {n:,} bytes.", "请求不可超过{n:,}字节。", n=MOST_BODY_BYTES)
    return body


@per_version
def _listed(catalog: Catalog) -> bytes:
    return to_json({"tools": tool_list(catalog), "nextSteps": NEXT_STEPS})


@require_safe
@gzip_page
@_refusing
def list_tools(request: HttpRequest, festival: str = "") -> HttpResponse:
    listed = (
        _listed(catalog_for(festival)) if festival else to_json({"tools": platform_tool_list()})
    )
    response = HttpResponse(listed, "application/json")
    response["Cache-Control"] = "no-cache"
    set_response_etag(response)
    return get_conditional_response(request, response["ETag"], response=response) or response


@csrf_exempt
@require_POST
@_refusing
def call_tool(request: HttpRequest, name: str, festival: str = "") -> HttpResponse:
    """With no festival, it is the platform's."""
    actor = Actor(Channel.WEBMCP, address=client_address(request))
    token = request.META.get("HTTP_X_RESERVATION", "")
    call = Call(catalog_for(festival), actor, token) if festival else None
    try:
        arguments = json.loads(_body(request) or b"{}")
    except ValueError, RecursionError:
        raise invalid("", "The request is not valid JSON.", "请求不是有效的 JSON。") from None
    return _json(run_tool(name, arguments, call))


@csrf_exempt
@require_POST
@_refusing
def mcp(request: HttpRequest, festival: str = "") -> HttpResponse:
    # The SDK takes a second and tens of megabytes to import, and only web processes need it.
    from webmcp.remote import answer

    if request.headers.get("Origin") not in (None, f"{request.scheme}://{request.get_host()}"):
        return HttpResponse("Another site's page may not call this.", "text/plain", 403)
    actor = Actor(Channel.MCP, address=client_address(request))
    if festival:
        service = services.of_festival(catalog_for(festival), actor)
    elif current_restaurant_or_none():
        service = services.of_restaurant(actor)
    else:
        service = services.of_platform()
    return answer(request, _body(request), service)


@require_safe
def llms(request: HttpRequest, festival: str = "") -> HttpResponse:
    catalogs = [catalog_of(pk) for slug, pk in festival_ids().items() if festival in ("", slug)]
    published = [catalog for catalog in catalogs if catalog.festival.published]
    if festival and not published:
        raise Http404
    return HttpResponse(llms_text(published), "text/plain; charset=utf-8")
