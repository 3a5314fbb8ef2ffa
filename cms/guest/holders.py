"""What each of a booking's two links opens, and which private links a browser has had."""

from collections.abc import Collection
from functools import wraps

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern
from django.utils.cache import add_never_cache_headers

from booking.guests.links import LOOKUP_TOKEN, holders_mark
from booking.guests.lookup import by_token
from cms.guest.pages import View, private_view
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text

MOST_MARKS, A_YEAR = 20, 365 * 24 * 3600


def marks_of(request: HttpRequest) -> list[str]:
    return request.COOKIES.get(settings.BOOKINGS_COOKIE_NAME, "").split(".")[:MOST_MARKS]


def remember_link(request: HttpRequest, response: HttpResponse, token: str) -> None:
    mark, marks = holders_mark(token), marks_of(request)
    if mark not in marks:
        response.set_cookie(
            settings.BOOKINGS_COOKIE_NAME,
            ".".join([mark, *filter(str.isalnum, marks)][:MOST_MARKS]),
            max_age=A_YEAR,
            secure=settings.CSRF_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


def guarded(routes: list[URLPattern], *, by_lookup: Collection[str]) -> list[URLPattern]:
    """A booking's routes need its private link, but for those that are named."""
    for route in routes:
        route.callback = _guarded(route.callback, by_lookup=route.name in by_lookup)
    return routes


def _guarded(view: View, *, by_lookup: bool) -> View:
    @wraps(view)
    def wrapper(request: HttpRequest, festival: str, token: str) -> HttpResponse:
        if not LOOKUP_TOKEN.fullmatch(token):
            response = view(request, festival, token=token)
            if response.status_code != 404:
                remember_link(request, response, token)
            return response
        if request.method == "GET" and (private := _private_token(request, token)):
            response = HttpResponseRedirect(request.get_full_path().replace(token, private, 1))
            add_never_cache_headers(response)
            return response
        return (view if by_lookup else _needs_private_link)(request, festival, token=token)

    return wrapper


def _private_token(request: HttpRequest, lookup_token: str) -> str:
    """If this browser has had it before, as one that is back from Stripe's page."""
    if settings.BOOKINGS_COOKIE_NAME not in request.COOKIES:
        return ""
    try:
        token = by_token(lookup_token).token
    except Refusal:
        return ""
    return token if holders_mark(token) in marks_of(request) else ""


@private_view
def _needs_private_link(request: HttpRequest, catalog: Catalog, token: str) -> HttpResponse:
    message = Text(
        "For this, open the link that we sent you, or call {phone}.",
        "请打开我们发给您的链接办理，或致电 {phone}。",
    )
    raise Refusal(Code.NOT_FOUND, message.fill(phone=catalog.phone))
