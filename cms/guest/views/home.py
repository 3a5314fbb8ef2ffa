"""The restaurant's root address, and a festival's home, set and days views."""

import gzip
import hashlib
import json
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified, HttpResponseRedirect
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from booking.ordering.choices import one_of
from booking.stock.offers import public_offers
from cms.guest.grid import Grid, days_to_come, read_date
from cms.guest.pages import page, page_html, page_path, public_view
from cms.guest.showcase import dates_text, home_context, set_context, why_not_selling
from cms.guest.stylesheet import stylesheet
from cms.guest.views.lookup import lookup
from festivals.catalog import Catalog, catalog_of
from festivals.models import Festival
from festivals.offers import OfferRule
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.versions import per_version


def published() -> list[Catalog]:
    catalogs = (catalog_of(pk) for pk in _published_ids())
    return [catalog for catalog in catalogs if catalog.days]


@per_version
def _published_ids() -> list[int]:
    return list(Festival.objects.filter(published=True).values_list("pk", flat=True))


@require_safe
def root(request: HttpRequest) -> HttpResponse:
    on_sale = [catalog for catalog in published() if days_to_come(catalog)]
    if len(on_sale) == 1:
        return HttpResponseRedirect(page_path(on_sale[0]))
    on_sale.sort(key=lambda each: min(each.days))
    return page(request, "root", None, on_sale=[(each, dates_text(each)) for each in on_sale])


@require_safe
def front(request: HttpRequest, festival: str) -> HttpResponse:
    """The page's own address, whose query picks the view."""
    view = lookup if "ref" in request.GET else _set if "set" in request.GET else _home
    return view(request, festival)


class _Rendered(NamedTuple):
    plain: bytes
    compressed: bytes
    etag: str


@per_version
def _rendered_home(catalog: Catalog, closed: Text, offers: tuple[OfferRule, ...]) -> _Rendered:
    grid = Grid(catalog, counted=False, selling=not closed)
    context = {"closed": closed, "grid": grid, **home_context(catalog, offers)}
    html = page_html("home", catalog, stylesheet=stylesheet(), **context).encode()
    return _Rendered(html, gzip.compress(html), f'W/"{hashlib.sha256(html).hexdigest()[:24]}"')


@public_view
def _home(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    home = _rendered_home(catalog, why_not_selling(catalog), public_offers(catalog))
    headers = {"ETag": home.etag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.META.get("HTTP_IF_NONE_MATCH") == home.etag:
        return HttpResponseNotModified(headers=headers)
    if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        return HttpResponse(home.compressed, headers=headers | {"Content-Encoding": "gzip"})
    return HttpResponse(home.plain, headers=headers)


@per_version
def _set_context(catalog: Catalog, key: str, offers: tuple[OfferRule, ...]) -> dict[str, Any]:
    return set_context(catalog, catalog.menus[key], offers)


def _grid_context(request: HttpRequest, catalog: Catalog) -> dict[str, Any]:
    query = request.GET
    try:
        set_id = one_of(catalog.menus, query["set"], "set").key if query.get("set") else ""
    except Refusal:
        message = Text("This set is no longer on the menu.", "此套餐已下架。")
        raise Refusal(Code.NOT_FOUND, message) from None
    date = read_date(query.get("date"))
    date = date if date in catalog.days else None
    sitting = query["sitting"] if query.get("sitting") in catalog.sittings else ""
    chosen = {"setId": set_id, "date": date and date.isoformat(), "sitting": sitting}
    week, closed = read_date(query.get("week")), why_not_selling(catalog)
    return {
        "grid": Grid(catalog, set_id, week, date, str(sitting), selling=not closed),
        "closed": closed,
        "selection": json.dumps({name: value for name, value in chosen.items() if value}),
    }


@gzip_page
@public_view
def _set(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    context = _grid_context(request, catalog)
    if not context["grid"].set_id:
        return HttpResponseRedirect(page_path(catalog))
    printed = _set_context(catalog, context["grid"].set_id, public_offers(catalog))
    return page(request, "set", catalog, **context, **printed)


@require_safe
@gzip_page
@public_view
def days(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    """The live grid alone: a page of its own without JavaScript, and a refresh with it."""
    return page(request, "days", catalog, **_grid_context(request, catalog))
