"""Joining and leaving the waitlist of a full sitting."""

import json

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_http_methods

from booking.actions.join_waitlist import join_waitlist, leave_waitlist
from booking.guests.lookup import find_entry
from booking.models import WaitlistEntry
from booking.ordering.orders import Order
from booking.ordering.pricing import quote
from cms.guest.forms import Form
from cms.guest.order_fields import decoded
from cms.guest.pages import guest_at, page, page_path, private_view, reservation_path
from cms.guest.remembered import recalled
from cms.guest.summary import counted, facts
from festivals.catalog import Catalog, catalog_of
from festivals.refusals import Refusal


def waitlist_form(
    request: HttpRequest, catalog: Catalog, order: Order, form: Form | None = None
) -> HttpResponse:
    form = form or Form(recalled(request))
    priced = quote(catalog, order)
    context = {"facts": facts(catalog, priced), "quote": priced, "form": form}
    context["refunds"] = priced.terms.refund_text()
    wishes = json.dumps(order.as_json())
    response = page(request, "waitlist_join", catalog, status=form.status, wishes=wishes, **context)
    response["HX-Reswap"] = "outerHTML show:window:top"  # the booking form keeps its scroll
    return response


@require_http_methods(["GET", "HEAD", "POST"])
@private_view
def join(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    if request.method != "POST":  # a reload, which no longer knows the party's wishes
        return HttpResponseRedirect(f"{page_path(catalog)}book/")
    order, form = decoded(Order, request.POST.get("wishes", "")), Form(request.POST)
    actor = guest_at(request)
    try:
        entry = join_waitlist(catalog, order, contact=form.contact(catalog), actor=actor)
    except Refusal as refusal:
        form.refusal = refusal
        return waitlist_form(request, catalog, order, form)
    return HttpResponseRedirect(f"{page_path(catalog)}waitlist/{entry.token}/", status=303)


@require_http_methods(["GET", "HEAD", "POST"])
@private_view
def place(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    entry = find_entry(token)
    if request.method == "POST":
        leave_waitlist(entry)
        return HttpResponseRedirect(request.path, status=303)
    if entry.reservation:
        return HttpResponseRedirect(reservation_path(entry.reservation))
    catalog = catalog_of(entry.festival_id)
    return page(
        request,
        "waitlist",
        catalog,
        waiting=entry.state == WaitlistEntry.State.WAITING,
        slot=catalog.slots[entry.slot_id],
        party=counted(entry.wishes["partySize"], "guest", "guests", "位"),
    )
