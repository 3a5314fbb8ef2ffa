"""The guest's views of a catalog that holds a draft, for the owner's preview."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse

from booking.stock.offers import public_offers
from cms.guest.grid import Grid
from cms.guest.pages import page
from cms.guest.showcase import home_context, set_context
from festivals.catalog import Catalog
from festivals.models import SetMenu


def preview_page(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    grid = Grid(catalog, counted=False)
    return page(
        request,
        "home",
        catalog,
        preview=True,
        grid=grid,
        **home_context(catalog, public_offers(catalog)),
    )


def preview_set(request: HttpRequest, catalog: Catalog, menu: SetMenu) -> HttpResponse:
    """`menu` may be unsaved, and need not be in the catalog."""
    catalog = replace(catalog, menus=catalog.menus | {menu.key: menu})
    grid = Grid(catalog, set_id=menu.key, counted=False)
    return page(
        request,
        "set",
        catalog,
        preview=True,
        grid=grid,
        **set_context(catalog, menu, public_offers(catalog)),
    )
