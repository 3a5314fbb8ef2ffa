"""A window's takeaway orders: the Collected list, and their labels."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.timezone import now

from booking.desk.door import Party, door_list, headcount, still_to_hand_over
from booking.models import Status
from cms.desk.festival import chosen_catalog, next_sittings, screen, time_at
from cms.desk.views.door import row_of
from cms.desk.views.reservation import is_script
from cms.desk.wording import status_of
from cms.staff.access import requires
from cms.staff.roles import WORK_DESK
from festivals.catalog import Catalog
from festivals.models import DaySitting


@requires(WORK_DESK)
def next_list(request: HttpRequest) -> HttpResponse:
    catalog = chosen_catalog(request)
    if not (catalog and catalog.windows):
        return screen(request, "no_takeaway", catalog)
    windows = next_sittings(catalog, windows=True) or list(catalog.windows.values())[-1:]
    return redirect("desk:collected", windows[0].pk)


@requires(WORK_DESK)
def collected(request: HttpRequest, pk: int) -> HttpResponse:
    catalog, window = _window_at(pk)
    orders = door_list(catalog, window)
    context: dict[str, Any] = {
        "sitting": window,
        "rows": [_order(catalog, each) for each in orders],
        "count": headcount(orders),
        "amounts": sorted(still_to_hand_over(orders).items()),
        "early": now() < window.starts_at,
        "now": now(),
        "reservations_url": reverse("desk:find"),
    }
    if is_script(request):
        return render(request, "desk/collected_list.html", context | {"catalog": catalog})
    return screen(request, "collected", catalog, times=catalog.windows.values(), **context)


@requires(WORK_DESK)
def labels(request: HttpRequest, pk: int) -> HttpResponse:
    """One for each order, to cut out and tape to its bag."""
    catalog, window = _window_at(pk)
    orders = (p for p in door_list(catalog, window) if p.reservation.status != Status.NO_SHOW)
    rows = [(_order(catalog, each), each.extras) for each in orders]
    return screen(request, "labels", catalog, sitting=window, rows=rows)


def _window_at(pk: int) -> tuple[Catalog, DaySitting]:
    catalog, when = time_at(pk)
    if not when.is_window:
        raise Http404
    return catalog, when


def _order(catalog: Catalog, order: Party) -> dict[str, str]:
    own = {"deliver_to": order.reservation.deliver_to, "status": status_of(order.reservation)[1]}
    return row_of(catalog, order) | own
