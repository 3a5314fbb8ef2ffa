"""Django's error pages, in both languages."""

import errno
import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import csrf

from cms.guest.pages import page, wants_json
from festivals.catalog import catalog_of, festival_ids
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.storage import StorageUnavailable


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = Text("There is no page at this address.", "找不到此页面。")
    return _error(request, 404, Code.NOT_FOUND, message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(
        request, 403, Code.NOT_FOUND, Text("You may not open this page.", "您无权查看此页面。")
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = Text("What was sent is too large, or cannot be read.", "所提交的内容过大或无法读取。")
    return _error(request, 400, Code.INVALID_INPUT, message)


def server_error(request: HttpRequest) -> HttpResponse:
    """It asks nothing of the database, which may be what failed."""
    error = sys.exception()
    away = isinstance(error, OperationalError | InterfaceError | StorageUnavailable)
    status = 503 if away or getattr(error, "errno", None) == errno.ENOSPC else 500
    if request.content_type == "application/json" or wants_json(request):
        message = Text("Please try again in a minute.", "请稍后再试。")
        return JsonResponse(Refusal(Code.UNAVAILABLE, message).as_result(), status=status)
    return HttpResponse(render_to_string("500.html"), status=status)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if hasattr(request, "urlconf"):  # the platform's own host, which has no guests
        return csrf.csrf_failure(request, reason)
    message = Text(
        "This form has expired, or cookies are off. Go back, reload the page and try again.",
        "表格已失效，或浏览器禁用了 Cookie。请返回并刷新页面后再试。",
    )
    return _error(request, 403, Code.INVALID_INPUT, message, field="csrfmiddlewaretoken")


def _error(
    request: HttpRequest, status: int, code: Code, message: Text, field: str = ""
) -> HttpResponse:
    if wants_json(request):
        return JsonResponse(Refusal(code, message, field=field).as_result(), status=status)
    festival_id = festival_ids().get(request.path.split("/")[1])
    catalog = catalog_of(festival_id) if festival_id else None
    shown = catalog if catalog and catalog.festival.published else None
    return page(request, "message", shown, status=status, message=message)
