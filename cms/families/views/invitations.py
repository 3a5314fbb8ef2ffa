"""Choosing whom to invite, and seeing who has answered."""

import datetime as dt
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.timezone import now
from django.utils.translation import gettext as _
from wagtail.admin import messages

from booking.actions.invite import invite
from booking.desk.answers import Answer, invitations_to, tally
from booking.guests.meals import Seat
from booking.ordering.inputs import Date, Input, parse_form
from booking.planning.repeats import Repeat, repeats, uninvited_by_day
from cms.desk.festival import catalog_named, chosen_catalog, screen
from cms.desk.wording import said, sitting_name
from cms.families.wording import described, tables_text
from cms.staff.access import actor_of, requires
from cms.staff.roles import EDIT_FESTIVALS, MANAGE_RESTAURANT
from festivals.calendar import day_names
from festivals.catalog import Catalog
from festivals.phones import phone_text
from festivals.refusals import Code, Refusal
from festivals.text import Text

MOST_SHOWN = 400  # a form may post a thousand fields
MOST_SET_APART = ANSWERS_A_PAGE = 100
_USUAL_TIME = dt.timedelta(days=10)


class _Sending(Input):
    deadline: Date


@requires(EDIT_FESTIVALS)
def answers(request: HttpRequest) -> HttpResponse:
    catalog = chosen_catalog(request)
    if catalog is None:
        return screen(request, "answers", None)
    counts, shown = tally(catalog), request.GET.get("answer", "")
    if not counts:
        return redirect("families:invite")
    listed = invitations_to(catalog).select_related("reservation", "repeats__family")
    listed = listed.filter(answer=shown) if shown in Answer else listed
    pages = Paginator(listed.defer("reservation__kept_terms").order_by("id"), ANSWERS_A_PAGE)
    page = pages.get_page(request.GET.get("page"))
    return screen(
        request,
        "answers",
        catalog,
        counts=counts,
        total=sum(counts.values()),
        sending=counts.get(Answer.SENDING, 0),
        sent=sum(n for answer, n in counts.items() if answer != Answer.SENDING),
        shown=shown if shown in Answer else "",
        page=page,
        rows=[_answered(each) for each in page],
    )


def _answered(invitation: Any) -> dict[str, Any]:
    reservation, visit = invitation.reservation, invitation.repeats
    whose = reservation or visit.family
    return {
        "invitation": invitation,
        "name": whose.name,
        "phone": phone_text(whose.phone),
        "when": sitting_name(reservation.when) if reservation else "",
        "answer": Answer(invitation.answer).label,
        "problem": Text(*invitation.problem or ()).for_staff(),
    }


@requires(EDIT_FESTIVALS)
def choose(request: HttpRequest) -> HttpResponse:
    sent = request.POST if request.method == "POST" else None
    catalog = catalog_named(sent.get("of", "")) if sent is not None else chosen_catalog(request)
    if catalog is None:
        return screen(request, "invite", None)
    per_day, error = uninvited_by_day(catalog), None
    total = sum(per_day.values())
    asked = next((each for each in per_day if str(each) == request.GET.get("day")), None)
    # Each family's table is priced to see that it fits, so thousands are shown a day at a time.
    day = asked or (min(per_day) if total > MOST_SHOWN else None)
    found = repeats(catalog, day)
    fitting, apart = [x for x in found if x.quote], [x for x in found if not x.quote]
    rest = len(fitting[MOST_SHOWN:]) + (total - per_day[day] if day else 0)
    if sent is not None:
        try:
            return _send(request, catalog, fitting[:MOST_SHOWN], rest)
        except Refusal as refusal:
            error = said(refusal)
    return screen(
        request,
        "invite",
        catalog,
        rows=_rows(catalog, fitting[:MOST_SHOWN], sent),
        rest=rest,
        apart=[described(x.meal) | {"why": x.why_not.for_staff()} for x in apart[:MOST_SET_APART]],
        apart_count=len(apart),
        days=[
            (date, Text(*day_names(catalog.festival.kind, date)).for_staff(), n)
            for date, n in per_day.items()
        ],
        day=day,
        fits_one_page=total <= MOST_SHOWN,
        has_invited=catalog.festival.invitations.exists(),
        typed=sent or {"deadline": _usual_deadline(catalog).isoformat(), "rest": not asked},
        error=error,
    )


def _usual_deadline(catalog: Catalog) -> dt.date:
    """Ten days on, or sooner if booking opens or the festival starts before then."""
    zone, day = catalog.outlet.zone, dt.timedelta(days=1)
    today, opens = now().astimezone(zone).date(), catalog.festival.opens_at
    starts = [min(catalog.days), *([opens.astimezone(zone).date()] if opens else [])]
    return min([today + _USUAL_TIME, *(each - day for each in starts if each - day > today)])


def _send(request: HttpRequest, catalog: Catalog, shown: list[Repeat], rest: int) -> HttpResponse:
    sent = request.POST
    ids = {int(each) for each in sent.getlist("visit") if each.isdecimal() and len(each) < 19}
    if "rest" in sent:
        if sent["rest"] != str(rest):
            stale = Text("The list has changed. Check it again.", "名单有变，请重新核对。")
            raise Refusal(Code.STALE_REVIEW, stale)
        usual = {each.meal.visit_id for each in repeats(catalog) if each.is_usual}
        ids |= usual - {each.meal.visit_id for each in shown}
    if not ids:
        raise Refusal(Code.INVALID_INPUT, Text("Tick at least one family.", "请至少勾选一个家庭。"))
    count = invite(
        catalog,
        visit_ids=ids,
        deadline=parse_form(_Sending, {"deadline": sent.get("deadline", "")}).deadline,
        whatsapp_agreed="whatsapp" in sent and request.user.has_perm(MANAGE_RESTAURANT),
        actor=actor_of(request),
    )
    messages.success(request, _("Invitations on their way: %(n)s.") % {"n": count})
    return redirect(f"{reverse('families:answers')}?festival={catalog.festival.pk}")


def _rows(catalog: Catalog, shown: list[Repeat], sent: QueryDict | None) -> list[dict[str, Any]]:
    """Plain strings, which a template renders several times faster than objects."""
    ticked = set(sent.getlist("visit")) if sent is not None else None
    words: dict[int, dict[str, Any]] = {}  # by quote, which most share with many others
    rows = []
    for meal, again, why_not in shown:
        assert again
        if id(again) not in words:
            tables = [Seat(each.set_id, each.guests, each.seating) for each in again.tables]
            sets = {each.set_id for each in tables}
            words[id(again)] = {
                "when": sitting_name(catalog.day_sittings[again.day_sitting_id]),
                "tables": tables_text(catalog, tables),
                "guests": str(again.party_size),
                "total": catalog.money(again.total),
                "new_set": bool({x.set_id for x in meal.tables if x.set_id} - sets),
            }
        own = {
            "id": str(meal.visit_id),
            "name": meal.name,
            "phone": phone_text(meal.phone),
            "ticked": not why_not if ticked is None else str(meal.visit_id) in ticked,
            "why": why_not.for_staff() if why_not else "",
            "asked": bool(meal.keep_table),
        }
        rows.append(words[id(again)] | own)
    return rows
