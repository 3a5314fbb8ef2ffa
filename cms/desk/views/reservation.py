"""Finding a reservation, its page, and the actions that need no screen of their own."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.timezone import now
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from wagtail.admin import messages

from booking.actions.accept import accept, awaits_acceptance
from booking.actions.arrive import mark_no_show, seat, undo_arrival
from booking.actions.correct_contact import CallerDetails, correct_contact, present_notice
from booking.actions.reinstate import can_be_reinstated, reinstate
from booking.actions.settle_at_till import settle_at_till
from booking.actions.waive_deposit import waive_deposit
from booking.desk.named_tables import names_by_party
from booking.desk.search import LONGEST_QUERY, ON_A_PAGE, search
from booking.guests.links import manage_url
from booking.messages.notices import still_true
from booking.messages.whatsapp.phones import has_stopped
from booking.messages.wording import Notice
from booking.models import Reservation, Status
from booking.ordering.inputs import parse_form
from booking.payments.account import Account, account_of
from booking.stock.purchases import bought
from cms.desk.filters import FilterForm
from cms.desk.history import history
from cms.desk.order_form import Decisions
from cms.desk.wording import needs_of, said
from cms.staff.access import actor_of, requires
from cms.staff.roles import WORK_DESK
from festivals.phones import phone_text
from festivals.refusals import Refusal

_ACTIONS: dict[str, Callable[..., Any]] = {
    "seat": seat,
    "no-show": mark_no_show,
    "undo": undo_arrival,
    "accept": accept,
    "waive": waive_deposit,
    "reinstate": reinstate,
    "settle": settle_at_till,
    "unsettle": partial(settle_at_till, settled=False),
}


def is_script(request: HttpRequest) -> bool:
    return request.headers.get("X-Requested-With") == "XMLHttpRequest"


@requires(WORK_DESK)
def find(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "")
    filters = FilterForm(request.GET)
    matching = search(query, filters.apply(Reservation.objects.all()))
    found = Paginator(matching, ON_A_PAGE).get_page(request.GET.get("p"))
    context = {"query": query, "found": found, "filters": filters, "longest": LONGEST_QUERY}
    return render(request, "desk/found.html" if is_script(request) else "desk/find.html", context)


@requires(WORK_DESK)
def page(request: HttpRequest, pk: int) -> HttpResponse:
    reservation = get_object_or_404(Reservation, pk=pk)
    catalog, quote, account = reservation.catalog, bought(reservation), account_of(reservation)
    context = {
        "reservation": reservation,
        "status": reservation.current_status,
        "catalog": catalog,
        "quote": quote,
        "account": account,
        "tables": [(catalog.seatings[table.seating], table) for table in quote.tables],
        "table_names": names_by_party([reservation.day_sitting_id]).get(pk),
        "needs": needs_of(reservation),
        "early": now() < reservation.when.starts_at,
        "can_be_reinstated": can_be_reinstated(reservation),
        "awaits_acceptance": awaits_acceptance(reservation),
        "whatsapp": _whatsapp(reservation, account) if reservation.phone else [],
        "guest_url": manage_url(reservation),
        "history": history(reservation),
    }
    return render(request, "desk/reservation.html", context)


def _whatsapp(reservation: Reservation, account: Account) -> list[tuple[str, Notice]]:
    if reservation.status in (Status.SEATED, Status.NO_SHOW) or has_stopped(reservation.phone):
        return []
    first = present_notice(reservation)
    labels = {
        Notice.HELD: _("Hold and payment link"),
        Notice.CANCELLED: _("Cancellation"),
        Notice.LAPSED: _("The hold has ended"),
    }
    notices = {first: labels.get(first, _("Confirmation"))}
    if first != Notice.HELD:
        notices[Notice.CHASER] = _("Payment link")
    notices[Notice.REMINDER] = _("Reminder")
    return [(label, notice) for notice, label in notices.items() if still_true(notice, account)]


@requires(WORK_DESK)
@require_POST
def act(request: HttpRequest, pk: int) -> HttpResponse:
    """The door list's script is answered in JSON; a form goes back to the reservation."""
    get_object_or_404(Reservation, pk=pk)
    action, error = _ACTIONS.get(request.POST.get("action", "")), ""
    if action is None:
        raise Http404
    try:
        reason = parse_form(Decisions, {"reason": request.POST.get("reason", "")}).reason
        action(reservation_id=pk, actor=actor_of(request, override=reason))
    except Refusal as refusal:
        error = said(refusal)
    if is_script(request):
        return JsonResponse({"error": error})
    if error:
        messages.error(request, error)
    return redirect("desk:reservation", pk)


@requires(WORK_DESK)
def contact(request: HttpRequest, pk: int) -> HttpResponse:
    reservation, error = get_object_or_404(Reservation, pk=pk), ""
    phone = phone_text(reservation.phone)
    typed = {"name": reservation.name, "phone": phone, "email": reservation.email}
    typed["whatsapp"] = "on" if reservation.whatsapp else ""
    if request.method == "POST":
        typed = {name: request.POST.get(name, "") for name in typed}
        try:
            details = parse_form(CallerDetails, typed)
            corrected = details.contact(reservation.catalog.restaurant.country)
            correct_contact(reservation_id=pk, contact=corrected, actor=actor_of(request))
        except Refusal as refusal:
            error = said(refusal)
        else:
            messages.success(request, _("The contact details are saved."))
            return redirect("desk:reservation", pk)
    context = {"reservation": reservation, "typed": typed, "error": error}
    return render(request, "desk/contact.html", context)
