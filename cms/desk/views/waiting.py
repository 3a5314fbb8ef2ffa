"""The waitlist, as staff see it."""

from itertools import groupby

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from wagtail.admin import messages

from booking.actions.join_waitlist import leave_waitlist
from booking.actions.offer_tables import why_passed_over
from booking.models import Status, WaitlistEntry
from booking.stock.availability import levels
from cms.desk.festival import chosen_catalog, screen
from cms.desk.wording import said
from cms.staff.access import requires
from cms.staff.roles import WORK_DESK
from festivals.catalog import Catalog


@requires(WORK_DESK)
def queues(request: HttpRequest) -> HttpResponse:
    catalog = chosen_catalog(request)
    if catalog is None:
        return screen(request, "waitlist", None)
    slots = {pk: slot for pk, slot in catalog.slots.items() if slot.day_sitting.ends_at > now()}
    deciding = Q(reservation__status=Status.HELD, reservation__hold_until__gt=now())
    entries = WaitlistEntry.objects.filter(
        Q(state=WaitlistEntry.State.WAITING) | deciding, slot__in=list(slots)
    ).select_related("reservation")
    ordered = sorted(entries, key=lambda e: (slots[e.slot_id].day_sitting.starts_at, e.slot_id))
    counted = levels(catalog, {entry.slot_id for entry in ordered})
    found = [
        (
            slots[pk],
            counted[pk].left(staff=True),
            [(each, _obstacle(catalog, each)) for each in queue],
        )
        for pk, queue in groupby(ordered, key=lambda entry: entry.slot_id)
    ]
    return screen(request, "waitlist", catalog, queues=found)


def _obstacle(catalog: Catalog, entry: WaitlistEntry) -> str:
    refusal = None if entry.reservation else why_passed_over(catalog, entry)
    if refusal and refusal.field == "setId" and "setId" in entry.wishes:
        return _("Their set is no longer sold on this day.")
    return said(refusal) if refusal else ""


@requires(WORK_DESK)
@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(WaitlistEntry, pk=pk)
    leave_waitlist(entry)
    if entry.reservation_id:
        messages.warning(request, _("They have just been offered this table."))
        return redirect("desk:reservation", entry.reservation_id)
    messages.success(request, _("%(name)s is off the waitlist.") % {"name": entry.name})
    return redirect("desk:waitlist")
