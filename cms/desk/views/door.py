"""The door list, and the choice of a party's named tables."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.timezone import now
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from booking.desk.door import Party, door_list, headcount
from booking.desk.models import Assignment, NamedTable
from booking.desk.named_tables import assign
from booking.models import Reservation, Status
from cms.desk.festival import chosen_catalog, next_sittings, screen, sitting_at
from cms.desk.views.reservation import is_script
from cms.desk.wording import needs_of, said, status_of
from cms.staff.access import actor_of, requires
from cms.staff.roles import WORK_DESK
from festivals.catalog import Catalog
from festivals.phones import phone_text
from festivals.refusals import Refusal


@requires(WORK_DESK)
def next_door_list(request: HttpRequest) -> HttpResponse:
    catalog = chosen_catalog(request)
    if catalog and catalog.windows and not catalog.day_sittings:
        return redirect("desk:takeaway")
    if not (catalog and catalog.day_sittings):
        return screen(request, "door", None)
    sittings = next_sittings(catalog) or list(catalog.day_sittings.values())[-1:]
    return redirect("desk:door", sittings[0].pk)


@requires(WORK_DESK)
def door(request: HttpRequest, pk: int) -> HttpResponse:
    catalog, sitting = sitting_at(pk)
    parties = door_list(catalog, sitting)
    context = {
        "sitting": sitting,
        "rows": [row_of(catalog, party) for party in parties],
        "count": headcount(parties),
        "early": now() < sitting.starts_at,
        "now": now(),
        "names_tables": NamedTable.objects.filter(outlet=catalog.outlet).exists(),
        "reservations_url": reverse("desk:find"),
    }
    if is_script(request):
        return render(request, "desk/door_list.html", context | {"catalog": catalog})
    ids = [None, *catalog.day_sittings, None]
    place = ids.index(pk)
    return screen(request, "door", catalog, before=ids[place - 1], after=ids[place + 1], **context)


def row_of(catalog: Catalog, party: Party) -> dict[str, str]:
    """Plain strings, which a template renders several times faster than objects."""
    reservation = party.reservation
    state, status = status_of(reservation)
    ordered = [
        f"{count} × {key or _('menu to come')}, {seating.for_staff()}"
        for (seating, key), count in party.tables.items()
    ]
    ordered += [title.for_staff() + (f" × {n}" if n > 1 else "") for title, n in party.extras]
    if rule := party.to_check:
        check = {"offer": rule.title.for_staff(), "condition": rule.condition.for_staff()}
        ordered.append(_("Check for %(offer)s: %(condition)s") % check)
    left, incoming = party.account.left_to_pay, party.account.incoming
    to_pay = "?" if left is None else catalog.money(left) if left else "–"
    proviso = ""
    if reservation.a_la_carte and left is None:
        to_pay, credit = _("Their bill"), party.account.credit
        proviso = _("less %(sum)s paid") % {"sum": catalog.money(credit)} if credit else ""
    elif incoming and left != party.account.rest_of_bill and not reservation.settled_at:
        proviso = _("if %(more)s being checked arrives") % {"more": catalog.money(incoming)}
    return {
        "id": str(reservation.pk),
        "name": reservation.name,
        "filed": party.filed_as,
        "regular": _regular(party.earlier_festivals, get_language()),
        "reference": reservation.reference,
        "phone": phone_text(reservation.phone),
        "coming": _("Coming") if state == "confirmed" and reservation.says_coming else "",
        "guests": str(reservation.party_size),
        "ordered": "\n".join(ordered),
        "needs": ", ".join(needs_of(reservation)),
        "notes": reservation.notes,
        "tables": ", ".join(party.table_names),
        "to_pay": _("Settled") if reservation.settled_at else to_pay,
        "proviso": proviso,
        "till": _till(reservation, left != 0),
        "state": state,
        "actions": _actions(state, status, get_language()),
    }


def _till(reservation: Reservation, owes: bool) -> str:
    """The action that its bill's button takes, if it has one."""
    if reservation.settled_at:
        return "unsettle"
    return "settle" if owes and reservation.status == Status.SEATED else ""


@cache
def _regular(festivals: int, _language: str) -> str:
    return _("Regular × %(n)s") % {"n": festivals} if festivals else ""


@cache
def _actions(state: str, status: str, _language: str) -> str:
    return render_to_string("desk/door_actions.html", {"state": state, "status": status})


@requires(WORK_DESK)
def tables_for(request: HttpRequest, pk: int) -> HttpResponse:
    """The inside of a dialog: every named table, and who has it at this party's sitting."""
    reservation = get_object_or_404(Reservation, pk=pk)
    catalog = reservation.catalog
    tables = list(NamedTable.objects.filter(outlet=catalog.outlet))
    if request.method == "POST":
        ticked = [each.pk for each in tables if str(each.pk) in request.POST.getlist("table")]
        try:
            assign(reservation_id=pk, table_ids=ticked, actor=actor_of(request))
        except Refusal as refusal:
            return JsonResponse({"error": said(refusal)})
        return JsonResponse({"error": ""})
    given = Assignment.objects.current().filter(day_sitting=reservation.day_sitting_id)
    holders = {
        row[0]: row[1:] for row in given.values_list("table", "reservation", "reservation__name")
    }
    own = set(reservation.tables.values_list("slot__seating__key", flat=True))
    groups: list[tuple[Any, list[Any]]] = [
        (seating, [(t, *holders.get(t.pk, (None, ""))) for t in tables if t.seating_key == key])
        for key, seating in sorted(catalog.seatings.items(), key=lambda pair: pair[0] not in own)
    ]
    context = {"reservation": reservation, "groups": [group for group in groups if group[1]]}
    return render(request, "desk/table_picker.html", context)
