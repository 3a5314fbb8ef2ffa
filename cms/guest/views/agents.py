"""What the page's WebMCP adapter and inspector ask the server about the page itself."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from booking.guests.lookup import by_token
from booking.ordering.choices import day_of, one_of
from booking.ordering.inputs import invalid
from booking.ordering.pricing import require_selling
from cms.guest.order_fields import codes, decoded
from cms.guest.pages import page_path, private_view, public_view, reservation_path
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text
from webmcp.samples import sample_inputs
from webmcp.tools.browser import Destination


@csrf_exempt  # it only works out an address
@require_POST
@private_view
def locate(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    """Check `openView`'s input, and say where it leads."""
    asked = decoded(Destination, request.POST.get("destination", ""))
    if asked.view in ("confirmation", "manage"):
        url = _reservation_view(catalog, asked, request.POST.get("reservation", ""))
        return JsonResponse({"ok": True, "url": url})
    if not catalog.festival.published:
        require_selling(catalog)
    wishes = _wishes(catalog, asked)
    return JsonResponse({"ok": True, "url": _address(catalog, asked, wishes), "wishes": wishes})


def _reservation_view(catalog: Catalog, asked: Destination, token: str) -> str:
    if token:
        rest = "confirmation/" if asked.view == "confirmation" else ""
        return reservation_path(by_token(token)) + rest
    if asked.view == "manage":
        return f"{page_path(catalog)}find/"
    message = Text(
        "No reservation is open on this page. Open manage to find one.",
        "此页没有订位，请打开 manage 查询。",
    )
    raise Refusal(Code.NOT_FOUND, message, field="view")


def _wishes(catalog: Catalog, asked: Destination) -> dict[str, object]:
    """The choices, as the festival spells them."""
    wishes = asked.model_dump(mode="json", by_alias=True, exclude_none=True, exclude={"view"})
    if asked.date:
        day_of(catalog, asked.date)
    for name, keys in codes(catalog).items():
        if name in wishes:
            wishes[name] = one_of(keys, wishes[name], name)
    return wishes


def _address(catalog: Catalog, asked: Destination, wishes: dict[str, object]) -> str:
    home = page_path(catalog)
    if asked.view == "home":
        return home
    if asked.view == "takeaway" or (asked.view == "booking" and catalog.takeaway_only):
        return f"{home}takeaway/"
    if asked.view == "booking":
        return f"{home}book/?{urlencode(wishes)}".removesuffix("?")
    if "setId" not in wishes:
        raise invalid("setId", "Say which set to show.", "请指明要显示的套餐。")
    when = {name: wishes[name] for name in ("date", "sitting") if name in wishes}
    return f"{home}?{urlencode({'set': wishes['setId']} | when)}"


@require_safe
@public_view
def inspector(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    if not catalog.profile.show_inspector:
        raise Refusal(Code.NOT_FOUND, Text("The inspector is turned off.", "此工具已关闭。"))
    context = {"samples": sample_inputs(catalog), "base": page_path(catalog)}
    response = render(request, "webmcp/inspector.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
