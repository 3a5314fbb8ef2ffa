"""Suggesting named tables for a whole sitting."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from booking.desk.seating_plan import give_tables, suggest
from cms.desk.festival import screen, sitting_at
from cms.desk.wording import said
from cms.staff.access import actor_of, requires
from cms.staff.roles import WORK_DESK
from festivals.refusals import Refusal

_PARTY_AND_TABLES = re.compile(r"\d{1,18}( \d{1,18})+", re.ASCII)


@requires(WORK_DESK)
def suggest_tables(request: HttpRequest, pk: int) -> HttpResponse:
    (catalog, sitting), error = sitting_at(pk), ""
    if request.method == "POST":
        ticked = filter(_PARTY_AND_TABLES.fullmatch, request.POST.getlist("give"))
        plan = {party: tables for party, *tables in (map(int, each.split()) for each in ticked)}
        try:
            give_tables(catalog, sitting, plan, actor=actor_of(request))
        except Refusal as refusal:
            error = said(refusal)
        else:
            return redirect("desk:door", pk)
    rows = suggest(catalog, sitting)
    return screen(request, "seating_plan", catalog, sitting=sitting, rows=rows, error=error)
