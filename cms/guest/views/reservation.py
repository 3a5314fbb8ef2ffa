"""A reservation's own pages, reached by its private link."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.timezone import now
from django.views.decorators.http import require_POST, require_safe

from booking.actions.accept import accept, awaits_acceptance
from booking.actions.reviews import review_cancellation
from booking.actors import GUEST
from booking.guests.lookup import by_token
from booking.messages.calendar import invitation
from booking.messages.structured_data import reservation_json_ld
from booking.models import Reservation, Status
from booking.payments.ledger import balance, due, receipt_waits
from booking.payments.receipts import receipts_of
from booking.stock.purchases import bought
from cms.guest.pages import page, private_view, reservation_path
from cms.guest.summary import facts
from cms.guest.views.review import show_review
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text


def reservation_page(
    request: HttpRequest, reservation: Reservation, view: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    """The `confirmation` or `manage` view. A `problem`, if given, heads it."""
    catalog, quote, money = reservation.catalog, bought(reservation), balance(reservation)
    starts_at, terms, owing = reservation.when.starts_at, reservation.terms, due(reservation, money)
    state = reservation.current_status
    dining = state in (Status.HELD, Status.CONFIRMED, Status.SEATED)
    open_bill = dining and reservation.menu_chosen and not reservation.settled_at
    return page(
        request,
        "reservation",
        catalog,
        status=status,
        view=view,
        reservation=reservation,
        state=state.value,
        manage=reservation_path(reservation),
        quote=quote,
        facts=facts(catalog, quote),
        balance=money,
        due=owing,
        receipts=receipts_of(reservation) if money.paid else [],
        receipt_waits=receipt_waits(reservation),
        at_the_till=quote.total - money.credit - owing if open_bill else 0,
        offered=awaits_acceptance(reservation),
        may_change=reservation.upcoming and now() < terms.cutoff(starts_at),
        may_cancel=reservation.upcoming and now() < starts_at,
        menu_deadline=terms.menu_deadline(starts_at),
        refunds=terms.refund_text(),
        selection=json.dumps({"reference": reservation.reference, "status": state.value}),
        json_ld=reservation_json_ld(reservation),
        **context,
    )


@require_safe
@private_view
def confirmation(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    return reservation_page(request, by_token(token), "confirmation")


@require_safe
@private_view
def manage(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    return reservation_page(request, by_token(token), "manage", changed="changed" in request.GET)


@require_POST
@private_view
def cancel(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    reservation = by_token(token)
    return show_review(request, review_cancellation(reservation, actor=GUEST), reservation)


@require_POST
@private_view
def accept_offer(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    reservation = by_token(token)
    if awaits_acceptance(reservation):
        accept(reservation_id=reservation.pk, actor=GUEST)
    return HttpResponseRedirect(f"{reservation_path(reservation)}confirmation/", status=303)


@require_safe
@private_view
def calendar_file(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    reservation = by_token(token)
    if reservation.status not in (Status.CONFIRMED, Status.SEATED):
        message = Text("Only a confirmed booking has an invitation.", "订位确认后才有日历邀请。")
        raise Refusal(Code.NOT_FOUND, message)
    return HttpResponse(
        invitation(reservation, bought(reservation), "PUBLISH").ics,
        content_type="text/calendar; charset=utf-8; method=PUBLISH",
        headers={"Content-Disposition": f'attachment; filename="{reservation.reference}.ics"'},
    )
