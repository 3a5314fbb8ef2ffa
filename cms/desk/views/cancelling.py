"""Cancelling one reservation, and moving or cancelling a whole sitting."""

from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from pydantic import Field
from wagtail.admin import messages

from booking.actions.cancel import cancel, propose_cancellation
from booking.actions.clear_sitting import clear_sitting, expected_at
from booking.actions.release_holds import release_holds
from booking.models import Reservation
from booking.ordering.inputs import Input, Line, invalid, parse_form
from booking.ordering.quotes import Proposal
from booking.payments.account import accounts_of
from booking.payments.ledger import balances
from cms.desk.festival import list_url, next_sittings, sitting_at, time_at
from cms.desk.order_form import Decisions
from cms.desk.wording import said
from cms.staff.access import actor_of, requires
from cms.staff.roles import OVERRIDE_RULES, WORK_DESK
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.refusals import Code, Refusal
from festivals.text import Text


@requires(WORK_DESK)
def cancel_one(request: HttpRequest, pk: int) -> HttpResponse:
    reservation, error = get_object_or_404(Reservation, pk=pk), ""
    try:
        by_terms = propose_cancellation(reservation, actor=actor_of(request))
    except Refusal as refusal:
        messages.error(request, said(refusal))
        return redirect("desk:reservation", pk)
    shown = f"{reservation.revision} {by_terms.refund} {by_terms.forfeit}"
    if request.method == "POST":
        try:
            _cancel(request, reservation, by_terms, shown)
        except Refusal as refusal:
            error = said(refusal)
        else:
            messages.success(request, _("The reservation is cancelled."))
            return redirect("desk:reservation", pk)
    context = {
        "reservation": reservation,
        "catalog": reservation.catalog,
        "proposal": by_terms,
        "credit": by_terms.refund + by_terms.forfeit,
        "shown": shown,
        "typed": request.POST.dict(),
        "error": error,
    }
    return render(request, "desk/cancel.html", context)


def _cancel(request: HttpRequest, reservation: Reservation, by_terms: Proposal, shown: str) -> None:
    decided = parse_form(Decisions, {k: request.POST.get(k, "") for k in ("reason", "refund")})
    if request.POST.get("shown") != shown:
        message = Text("This has just changed. Check it again.", "内容刚有变动，请重新核对。")
        raise Refusal(Code.STALE_REVIEW, message)
    cancel(
        reservation_id=reservation.pk,
        actor=actor_of(request, override=decided.reason),
        agreed=by_terms if decided.refund is None else None,
        revision=reservation.revision,
        refund=decided.refund,
    )


@requires(WORK_DESK)
def unpaid(request: HttpRequest, pk: int) -> HttpResponse:
    catalog, sitting = sitting_at(pk)
    holds = list(Reservation.objects.unpaid_online().filter(day_sitting=sitting).order_by("id"))
    if request.method == "POST":
        ticked = [each.pk for each in holds if str(each.pk) in request.POST.getlist("parties")]
        count = release_holds(catalog, sitting, parties=ticked, actor=actor_of(request))
        done = ngettext("%(count)s hold is released.", "%(count)s holds are released.", count)
        messages.success(request, done % {"count": count})
        return redirect("desk:door", pk)
    context = {"catalog": catalog, "sitting": sitting, "accounts": accounts_of(holds).values()}
    return render(request, "desk/unpaid.html", context)


class Clearing(Input):
    """The lengths are those of a closed sitting's reason."""

    parties: list[int]
    why: Annotated[Line, Field(max_length=120)] = ""
    why_zh: Annotated[Line, Field(max_length=60)] = ""


@requires(OVERRIDE_RULES)
def clear(request: HttpRequest, pk: int) -> HttpResponse:
    (catalog, sitting), error = time_at(pk), ""
    if request.method == "POST":
        try:
            messages.success(request, _clear(request, catalog, sitting))
            return redirect(list_url(sitting))
        except Refusal as refusal:
            error = said(refusal)
    parties = list(
        expected_at(sitting).only(
            "name", "reference", "email", "whatsapp", "table_count", "forfeited"
        )
    )
    money, ticked = balances(parties), set(request.POST.getlist("parties"))
    context = {
        "catalog": catalog,
        "sitting": sitting,
        "parties": [(p, money[p.pk].credit, not error or str(p.pk) in ticked) for p in parties],
        "others": [(str(each.pk), each) for each in _others(catalog, sitting)],
        "typed": request.POST.dict() if error else {"close": "on"},
        "error": error,
    }
    return render(request, "desk/clear.html", context)


def _others(catalog: Catalog, sitting: DaySitting) -> list[DaySitting]:
    return [each for each in next_sittings(catalog, windows=sitting.is_window) if each != sitting]


def _clear(request: HttpRequest, catalog: Catalog, sitting: DaySitting) -> str:
    outcome = request.POST.get("outcome", "")
    typed: dict[str, Any] = {name: request.POST.get(name, "") for name in ("why", "whyZh")}
    asked = parse_form(Clearing, typed | {"parties": request.POST.getlist("parties")})
    why = Text(asked.why, asked.why_zh)
    move_to = next((each for each in _others(catalog, sitting) if str(each.pk) == outcome), None)
    if not (move_to or outcome == "cancel"):
        raise invalid("", "Choose a sitting, or to cancel.", "请选择改至哪个时段，或取消。")
    if not why:
        raise invalid("", "Say why, for the guests.", "请向客人说明原因。")
    count = clear_sitting(
        catalog,
        sitting,
        parties=asked.parties,
        move_to=move_to,
        close="close" in request.POST,
        why=why,
        actor=actor_of(request, override=str(why)),
    )
    if move_to:
        done = ngettext("%(count)s party is moved.", "%(count)s parties are moved.", count)
    else:
        done = ngettext("%(count)s party is cancelled.", "%(count)s parties are cancelled.", count)
    return done % {"count": count}
