"""Finding a family, its record, and merging a double into it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from wagtail.admin import messages

from booking.actions.edit_family import FamilyDetails, edit_family
from booking.actions.merge_families import Seen, merge_families
from booking.desk.families import find_families, likely_doubles, record_of, records_of
from booking.desk.search import LONGEST_QUERY, ON_A_PAGE
from booking.guests.families import phones_of
from booking.models import Family
from booking.ordering.inputs import parse_form
from cms.desk.views.reservation import is_script
from cms.desk.wording import said
from cms.families.wording import described, habits
from cms.staff.access import actor_of, requires
from cms.staff.roles import OVERRIDE_RULES, WORK_DESK
from festivals.refusals import Code, Refusal


@requires(WORK_DESK)
def find(request: HttpRequest) -> HttpResponse:
    query, news = request.GET.get("q", ""), "news" in request.GET
    found = find_families(query, news=news)
    context = {
        "query": query,
        "news": news,
        "records": records_of(found[:ON_A_PAGE]),
        "more": len(found) > ON_A_PAGE,
        "longest": LONGEST_QUERY,
    }
    return render(request, f"families/{'found' if is_script(request) else 'find'}.html", context)


@requires(WORK_DESK)
def page(request: HttpRequest, pk: int) -> HttpResponse:
    family, error = get_object_or_404(Family, pk=pk), None
    if family.merged_into_id:
        return redirect("families:family", family.merged_into_id)
    typed = {"name": family.name, "email": family.email, "note": family.note}
    news, revision = bool(family.news_since), str(family.revision)
    if request.method == "POST":
        typed = {name: request.POST.get(name, "") for name in typed}
        news, seen = "news" in request.POST, request.POST.get("revision", "")
        try:
            details = parse_form(FamilyDetails, typed | {"news": news})
            edit_family(family_id=pk, revision=seen, details=details, actor=actor_of(request))
            messages.success(request, _("Saved."))
            return redirect("families:family", pk)
        except Refusal as refusal:
            # The record is shown beside the form, so after a stale one they have seen it.
            error, revision = said(refusal), revision if refusal.code == Code.STALE_REVIEW else seen
    record = record_of(family)
    context = habits(record) | {
        "phones": phones_of(family),
        "meals": list(map(described, record.meals)),
        "typed": typed,
        "news": news,
        "revision": revision,
        "error": error,
    }
    return render(request, "families/family.html", context)


@requires(OVERRIDE_RULES)
def merge(request: HttpRequest, pk: int) -> HttpResponse:
    family, error = get_object_or_404(Family, pk=pk), None
    if family.merged_into_id:
        return redirect("families:family", family.merged_into_id)
    if request.method == "POST":
        other, _slash, revision = request.POST.get("double", "").partition("/")
        try:
            merge_families(
                keep=Seen(pk, request.POST.get("revision", "")),
                double=Seen(int(other) if other.isdecimal() and len(other) < 19 else pk, revision),
            )
            messages.success(request, _("They are now one family."))
            return redirect("families:family", pk)
        except Refusal as refusal:
            error = said(refusal)
    query = request.GET.get("q", "")
    found = find_families(query) if query.strip() else likely_doubles(family)
    context = {
        "family": family,
        "query": query,
        "longest": LONGEST_QUERY,
        "records": records_of([each for each in found if each != family][:ON_A_PAGE]),
        "error": error,
    }
    return render(request, "families/merge.html", context)
