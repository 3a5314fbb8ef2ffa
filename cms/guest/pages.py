"""What every guest view shares: finding the festival, the page's frame, and refusals."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.cache import add_never_cache_headers
from django.utils.safestring import SafeString

from booking.actors import Actor, Channel
from booking.guests.links import token_in_hand
from booking.models import Reservation
from festivals.catalog import Catalog, catalog_for
from festivals.models import Festival, Profile
from festivals.refusals import Refusal
from festivals.text import Text
from tenants.addresses import client_address
from tenants.context import current_restaurant
from tenants.models import Restaurant
from tenants.versions import per_version

View = Callable[..., HttpResponse]

# Most pages leave these out, and a template is several times slower to miss a name than to find it.
_UNSET = dict.fromkeys(
    "stylesheet preview sharing reservation selection json_ld manage before review balance".split(),  # noqa: SIM905
    "",
)


def page_path(catalog: Catalog) -> str:
    return f"/{catalog.festival.slug}/"


def reservation_path(reservation: Reservation) -> str:
    return f"{page_path(reservation.catalog)}r/{token_in_hand(reservation)}/"


def guest_at(request: HttpRequest) -> Actor:
    return Actor(Channel.PAGE, address=client_address(request))


def page_html(
    template: str, catalog: Catalog | None, request: HttpRequest | None = None, **context: Any
) -> str:
    """A whole page. Without a request, it can hold nothing that is one guest's own."""
    context = _UNSET | context | _frame(current_restaurant(), catalog)
    return render_to_string(f"guest/{template}.html", context, request)


def page(
    request: HttpRequest,
    template: str,
    catalog: Catalog | None,
    *,
    status: int = 200,
    **context: Any,
) -> HttpResponse:
    return HttpResponse(page_html(template, catalog, request, **context), status=status)


def part(template: str, **context: Any) -> SafeString:
    return render_to_string(f"guest/parts/{template}.html", context)


@per_version
def _frame(restaurant: Restaurant, catalog: Catalog | None) -> dict[str, Any]:
    context = {
        "restaurant": restaurant,
        "catalog": catalog,
        "base": page_path(catalog) if catalog else "",
        "home": page_path(catalog) if catalog and catalog.festival.published else "/",
        "name": catalog.restaurant_title if catalog else Text(restaurant.name, restaurant.name_zh),
        "initial": (restaurant.name_zh or restaurant.name)[:1],
        "theme": catalog.copy.theme if catalog else _usual_theme(),
        "logo_id": (catalog.profile if catalog else Profile.objects.get()).logo_id,
        "demo": settings.DEMO,
        "stylesheet_url": static("guest/page.css"),
        "print_url": static("guest/print.css"),
    }
    parts = ("icon", "scripts", "masthead", "foot")
    return context | {name: part(name, **context) for name in parts}


def _usual_theme() -> str | None:
    """For a page that is of no festival, the newest one's."""
    return Festival.objects.filter(published=True).values_list("copy__theme", flat=True).first()


def wants_json(request: HttpRequest) -> bool:
    return request.get_preferred_type(["text/html", "application/json"]) == "application/json"


def refused(request: HttpRequest, catalog: Catalog | None, refusal: Refusal) -> HttpResponse:
    if wants_json(request):
        return JsonResponse(refusal.as_result(), status=refusal.http_status)
    return page(request, "message", catalog, status=refusal.http_status, message=refusal.message)


def _festival_view(view: View, *, private: bool) -> View:
    @wraps(view)
    def wrapper(request: HttpRequest, festival: str, **arguments: str) -> HttpResponse:
        try:
            catalog = catalog_for(festival)
        except Refusal:
            raise Http404 from None
        if not (private or catalog.festival.published):
            raise Http404
        try:
            response = view(request, catalog, **arguments)
        except Refusal as refusal:
            response = refused(request, catalog, refusal)
        if private:
            add_never_cache_headers(response)
            response["X-Robots-Tag"] = "noindex"
            # Not `no-referrer`, with which browsers send `Origin: null` and fail the CSRF check.
            response["Referrer-Policy"] = "same-origin"
        return response

    return wrapper


def public_view(view: View) -> View:
    """A view of a published festival, which is called with its catalog."""
    return _festival_view(view, private=False)


def private_view(view: View) -> View:
    """A guest's own view: never stored or indexed, and there even when the page is not."""
    return _festival_view(view, private=True)
