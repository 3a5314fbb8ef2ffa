"""One screen for a phone booking, a walk-in and a change. Its script posts it for a live quote."""

import secrets
from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from wagtail.admin import messages

from booking.actions.book_at_desk import Deposit, book_at_desk, booked_by_form
from booking.actions.change import change, propose_change
from booking.actions.correct_contact import CallerDetails
from booking.actions.join_waitlist import can_wait, join_waitlist, leave_waitlist
from booking.actions.reserve import propose_booking
from booking.actions.staleness import require_revision
from booking.actors import Actor
from booking.desk.search import bookings_by
from booking.guests.families import family_with
from booking.models import Reservation, WaitlistEntry
from booking.ordering.inputs import invalid, parse_form
from booking.ordering.orders import NO_OFFER, Contact, Order
from booking.ordering.quotes import Proposal
from booking.ordering.table_plans import other_count
from booking.stock.offers import to_choose_from
from cms.desk.board import Board
from cms.desk.festival import catalog_named, chosen_catalog, screen
from cms.desk.order_form import OrderForm, TakeawayForm, filled_from, form_as_booked, new_form
from cms.desk.takeaway_board import TakeawayBoard
from cms.desk.wording import said
from cms.order_fields import MENU_LATER
from cms.staff.access import actor_of, requires
from cms.staff.roles import WORK_DESK
from festivals.catalog import Catalog, catalog_of
from festivals.dietary import DIETARY_CHOICES
from festivals.offers import OfferRule
from festivals.phones import phone_text
from festivals.prices import Basis
from festivals.refusals import Code, Refusal
from festivals.text import Text
from festivals.typed import read_phone


@requires(WORK_DESK)
def new(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _handle(request, new_form(catalog_named(request.POST.get("of", "")), request.POST))
    if entry := _waiting(request.GET):
        catalog = catalog_of(entry.festival_id)
        contact = {"name": entry.name, "phone": phone_text(entry.phone), "email": entry.email}
        contact["whatsapp"] = "on" if entry.whatsapp else ""
        data = filled_from(entry.wishes, entry.slot.day_sitting_id, (), waiting=entry.pk, **contact)
        return _show(request, OrderForm(catalog, data))
    chosen = catalog_named(request.GET["of"]) if "of" in request.GET else chosen_catalog(request)
    if chosen is None:
        return screen(request, "booking", None)
    return _show(request, new_form(chosen, request.GET))


@requires(WORK_DESK)
def amend(request: HttpRequest, pk: int) -> HttpResponse:
    reservation = get_object_or_404(Reservation, pk=pk)
    if request.method == "POST":
        kind = TakeawayForm if reservation.is_takeaway else OrderForm
        return _handle(request, kind(reservation.catalog, request.POST), reservation)
    return _show(request, form_as_booked(reservation), reservation)


def _handle(
    request: HttpRequest, form: OrderForm, reservation: Reservation | None = None
) -> HttpResponse:
    if "look" in form.data:
        return _look(request, form, reservation)
    if "switch" in form.data and reservation is None:  # the caller's details and notes stay
        return _show(
            request, (OrderForm if form.is_takeaway else TakeawayForm)(form.catalog, form.data)
        )
    if "sister" in form.data and reservation is None:
        return _show(request, form.at(catalog_named(form.data.get("sister", ""))))
    try:
        if "wait" in form.data:
            return _join_waitlist(request, form)
        if reservation is None and (saved := _saved_already(form)):
            return redirect("desk:reservation", saved.pk)
        actor, proposal = _proposed(request, form, reservation)
        if form.data.get("agreed", "") not in ("", _figures(proposal)):
            message = Text("The sums have changed. Check them again.", "金额有变，请重新核对。")
            raise Refusal(Code.STALE_REVIEW, message)
        if reservation is None:
            return _book(request, form, actor, proposal)
        wishes = form.change()
        change(reservation, wishes, agreed=proposal, actor=actor, revision=reservation.revision)
    except Refusal as refusal:
        return _show(request, form, reservation, refusal)
    messages.success(request, _("The change is saved."))
    return redirect("desk:reservation", reservation.pk)


def _proposed(
    request: HttpRequest, form: OrderForm, reservation: Reservation | None
) -> tuple[Actor, Proposal]:
    decided = form.decisions()
    actor = actor_of(request, override=decided.reason)
    if reservation and form.data.get("revision") != str(reservation.revision):
        require_revision(reservation, -1)

    lines, price = [line.priced() for line in decided.lines], decided.price
    if reservation:
        wishes = form.change()
        return actor, propose_change(
            reservation, wishes, actor=actor, staff_lines=lines, price=price
        )
    order = form.order()
    return actor, propose_booking(form.catalog, order, actor=actor, staff_lines=lines, price=price)


def _figures(proposal: Proposal) -> str:
    """What the clerk has read out to the caller."""
    return f"{proposal.quote.total} {proposal.due} {proposal.refund}"


def _book(request: HttpRequest, form: OrderForm, actor: Actor, proposal: Proposal) -> HttpResponse:
    walk_in = "walkIn" in form.data
    reservation = book_at_desk(
        form.catalog,
        form.order(),
        agreed=proposal,
        contact=_contact(form),
        deposit=Deposit(form.data.get("deposit", ""), form.decisions().amount),
        walk_in=walk_in,
        form_id=form.data.get("formId", ""),
        actor=actor,
    )
    if entry := _waiting(form.data):
        leave_waitlist(entry)
    words = {"name": reservation.name, "reference": reservation.reference}
    messages.success(request, _("%(name)s is booked as %(reference)s.") % words)
    if walk_in:
        return redirect("desk:door", reservation.day_sitting_id)
    return redirect("desk:reservation", reservation.pk)


def _saved_already(form: OrderForm) -> Reservation | None:
    """Asked before the stock is, since the first sending may have taken the last table."""
    return booked_by_form(form.data.get("formId", ""), form.order(), _contact(form))


def _join_waitlist(request: HttpRequest, form: OrderForm) -> HttpResponse:
    contact = _contact(form)
    if not (contact.phone or contact.email):
        raise invalid("phone", "We need a way to reach them.", "请留下联络方式。")
    join_waitlist(form.catalog, form.wishes(Order), contact=contact, actor=actor_of(request))
    messages.success(request, _("%(name)s is on the waitlist.") % {"name": contact.name})
    return redirect("desk:waitlist")


def _contact(form: OrderForm) -> Contact:
    typed = {name: form.data.get(name, "") for name in ("name", "phone", "email", "whatsapp")}
    if "walkIn" in form.data:
        typed["name"] = typed["name"].strip() or _("Walk-in")
    return parse_form(CallerDetails, typed).contact(form.catalog.restaurant.country)


def _waiting(data: QueryDict) -> WaitlistEntry | None:
    pk = data.get("waiting", "")
    waiting = WaitlistEntry.objects.filter(state=WaitlistEntry.State.WAITING)
    return waiting.filter(pk=pk).first() if pk.isdecimal() and len(pk) < 19 else None


def _summary(
    request: HttpRequest, form: OrderForm, reservation: Reservation | None
) -> dict[str, Any]:
    """The price, or why there is none yet."""
    context: dict[str, Any] = {
        "catalog": form.catalog,
        "form": form,
        "reservation": reservation,
        "agreed": "",
    }
    if reservation is None:
        context["sisters"] = form.sisters(actor_of(request))
    try:
        proposal = _proposed(request, form, reservation)[1]
    except Refusal as refusal:
        full = refusal.code == Code.SOLD_OUT and refusal.field == "sitting"
        return context | {
            "obstacle": said(refusal),
            "refused": refusal.code != Code.INVALID_INPUT,
            "may_wait": full and not reservation and can_wait(form.catalog, form.wishes(Order)),
        }
    if not (form.plan or form.is_takeaway) and (count := other_count(form.catalog, proposal.quote)):
        with suppress(Refusal):  # then there is no choice
            other = _proposed(request, form.with_tables(count), reservation)[1].quote
            both = sorted([proposal.quote, other], key=lambda quote: len(quote.tables))
            context["table_choice"] = both
    return context | {"proposal": proposal, "agreed": _figures(proposal)}


def _look(request: HttpRequest, form: OrderForm, reservation: Reservation | None) -> HttpResponse:
    summary, phone = _summary(request, form, reservation), _phone(form.catalog, form.data)
    known, family = bookings_by(phone), family_with(phone)
    caller = family or next(iter(known), None)
    upcoming = [each for each in known if each.upcoming]
    board = _board(form, reservation)
    return JsonResponse(
        {
            "hints": board.hints(),
            "tables": form.tables_now(board.bought),
            "summary": render_to_string("desk/summary.html", summary),
            "agreed": summary["agreed"],
            "caller": caller and {"name": caller.name, "email": caller.email},
            "booked": render_to_string(
                "desk/already_booked.html", {"upcoming": upcoming, "family": family}
            ),
        }
    )


def _board(form: OrderForm, reservation: Reservation | None) -> Board | TakeawayBoard:
    return (TakeawayBoard if form.is_takeaway else Board)(form, reservation)


def _offers_to_choose(catalog: Catalog, reservation: Reservation | None) -> list[OfferRule]:
    return to_choose_from(catalog, reservation.terms.offers if reservation else ())


def _phone(catalog: Catalog, data: QueryDict) -> str:
    with suppress(Refusal):  # it is still being typed
        return read_phone(data.get("phone", ""), catalog.restaurant.country)
    return ""


def _show(
    request: HttpRequest,
    form: OrderForm,
    reservation: Reservation | None = None,
    refusal: Refusal | None = None,
) -> HttpResponse:
    context: dict[str, Any] = _summary(request, form, reservation) | {
        "typed": form.data.dict(),
        "board": _board(form, reservation),
        "diets": [
            (tag, label, tag in form.data.getlist("dietary")) for tag, label in DIETARY_CHOICES
        ],
        "bases": Basis.values,
        "offers": _offers_to_choose(form.catalog, reservation),
        "no_offer": NO_OFFER,
        "menu_later": MENU_LATER,
        "form_id": form.data.get("formId") or secrets.token_urlsafe(),
        "error": refusal and said(refusal),
        "error_field": refusal and refusal.field,
    }
    return screen(request, "booking", **context)
