"""Which festival and sitting a desk screen is about."""

import datetime as dt
from typing import Any

from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.timezone import now

from festivals.catalog import Catalog, catalog_of
from festivals.models import DaySitting, Festival, Window
from tenants.versions import per_version

_CHOSEN = "desk_festival"


@per_version
def _festivals() -> list[Any]:
    """Those that have days, in the order in which they end."""
    festivals = Festival.objects.annotate(last_day=Max("days__date")).exclude(last_day=None)
    return list(festivals.select_related("outlet").order_by("last_day", "id"))


def chosen_catalog(request: HttpRequest) -> Catalog | None:
    """The festival that this device last chose or, until it does, the next to be served."""
    festivals = {str(each.pk): each for each in _festivals()}
    asked = request.GET.get("festival")
    if asked in festivals and asked != request.session.get(_CHOSEN):
        request.session[_CHOSEN] = asked
    if not festivals:
        return None
    yesterday = now().date() - dt.timedelta(days=1)
    coming = (each for each in festivals.values() if each.last_day >= yesterday)
    usual = next(coming, _festivals()[-1])
    return catalog_of(festivals.get(request.session.get(_CHOSEN, ""), usual).pk)


def catalog_named(festival_id: str) -> Catalog:
    """For a form, which must not follow a choice made since in another tab."""
    if festival_id not in (str(each.pk) for each in _festivals()):
        raise Http404
    return catalog_of(int(festival_id))


def sitting_at(pk: int) -> tuple[Catalog, DaySitting]:
    catalog, when = time_at(pk)
    if when.is_window:
        raise Http404
    return catalog, when


def list_url(when: DaySitting) -> str:
    """A sitting's door list, or a window's Collected list."""
    return reverse("desk:collected" if when.is_window else "desk:door", args=[when.pk])


def time_at(pk: int) -> tuple[Catalog, DaySitting]:
    """A sitting or a window."""
    for festival_id in DaySitting.objects.filter(pk=pk).values_list("day__festival", flat=True):
        catalog = catalog_of(festival_id)
        if pk in catalog.times:
            return catalog, catalog.times[pk]
    raise Http404


def next_sittings(catalog: Catalog, *, windows: bool = False) -> list[DaySitting]:
    """The open ones that have not ended."""
    times = catalog.windows if windows else catalog.day_sittings
    return [each for each in times.values() if not each.closed and each.ends_at > now()]


@per_version
def has_takeaway() -> bool:
    return Window.objects.exists()


def screen(
    request: HttpRequest, name: str, catalog: Catalog | None, **context: Any
) -> HttpResponse:
    """Render a desk screen, with the choice of festival if there is one to make."""
    festivals = _festivals()
    shared = {
        "catalog": catalog,
        "festivals": festivals if len(festivals) > 1 else [],
        "many_outlets": len({each.outlet_id for each in festivals}) > 1,
    }
    return render(request, f"desk/{name if catalog else 'no_festival'}.html", shared | context)
