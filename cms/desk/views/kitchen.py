"""The chef's sheet."""

import datetime as dt
from typing import Any

from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.timezone import now
from django.views.decorators.http import require_POST

from booking.desk.kitchen import chefs_sheet
from booking.desk.printings import changes_since_printing, record_printing, snapshot_of
from cms.desk.festival import catalog_named, chosen_catalog, next_sittings, screen
from cms.desk.views.reservation import is_script
from cms.staff.access import requires
from cms.staff.roles import VIEW_KITCHEN
from tenants.context import current_restaurant

WHOLE = "all"


def _salt() -> str:
    return f"chefs-sheet:{current_restaurant().slug}"


@requires(VIEW_KITCHEN)
def sheet(request: HttpRequest) -> HttpResponse:
    catalog = chosen_catalog(request)
    if catalog is None:
        return screen(request, "kitchen", None)
    days = {date.isoformat(): day for date, day in catalog.days.items()}
    asked = request.GET.get("day")
    if asked != WHOLE and asked not in days:
        coming = next_sittings(catalog) + next_sittings(catalog, windows=True)
        asked = min((each.day.date.isoformat() for each in coming), default=WHOLE)
    day = days.get(asked or WHOLE)
    date = day.date if day else None
    found = chefs_sheet(catalog, date)
    snapshot = snapshot_of(found)
    # The page carries what it shows, so that what is remembered is just what went on paper.
    shown = [str(catalog.festival.pk), date and date.isoformat(), snapshot]
    context: dict[str, Any] = {
        "days": days,
        "day": day,
        "sheet": found,
        "changes": changes_since_printing(catalog, date, found, snapshot),
        "services": [each for each in found.services.values() if each.sets or each.add_ons],
        "dishes": dict(sorted(found.dishes.items(), key=lambda pair: -pair[1].number)),
        "shown": signing.dumps(shown, salt=_salt(), compress=True),
        "now": now(),
    }
    if is_script(request):
        return render(request, "desk/kitchen.html#sheet", context | {"catalog": catalog})
    return screen(request, "kitchen", catalog, **context)


@requires(VIEW_KITCHEN)
@require_POST
def printed(request: HttpRequest) -> HttpResponse:
    try:
        festival_id, date, snapshot = signing.loads(request.POST.get("shown", ""), salt=_salt())
    except signing.BadSignature:
        raise Http404 from None
    record_printing(catalog_named(festival_id), date and dt.date.fromisoformat(date), snapshot)
    return HttpResponse(status=204)
