"""A reservation's own pages, reached by its private link or, in part, by its lookup link."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.timezone import now
from django.views.decorators.http import require_POST, require_safe

from booking.actions.accept import accept, awaits_acceptance
from booking.actions.reviews import review_cancellation
from booking.actors import GUEST
from booking.guests.links import family_url
from booking.guests.lookup import by_token
from booking.messages.calendar import invitation
from booking.messages.structured_data import reservation_json_ld
from booking.models import Reservation, Status
from booking.payments.account import account_of
from booking.payments.receipts import receipts_of
from booking.payments.wording import in_flight, refund_terms, sums
from booking.stock.purchases import bought
from cms.guest.pages import guest_at, page, private_view, reservation_path
from cms.guest.summary import facts
from cms.guest.views.review import show_review
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text


def reservation_page(
    request: HttpRequest, reservation: Reservation, view: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    """The `confirmation` or `manage` view. A `problem`, if given, heads it."""
    catalog, quote, account = reservation.catalog, bought(reservation), account_of(reservation)
    starts_at, terms = reservation.when.starts_at, reservation.terms
    state = reservation.current_status
    return page(
        request,
        "invited" if account.awaits_answer and reservation.opened_privately else "reservation",
        catalog,
        status=status,
        view=view,
        reservation=reservation,
        state=state.value,
        manage=reservation_path(reservation),
        quote=quote,
        facts=facts(catalog, quote),
        account=account,
        sums=sums(account),
        in_flight=in_flight(account),
        receipts=receipts_of(reservation) if account.paid else [],
        offered=awaits_acceptance(reservation),
        family_url=family_url(reservation) if state == Status.CONFIRMED else "",
        may_change=reservation.upcoming and now() < terms.cutoff(starts_at),
        may_cancel=reservation.upcoming and now() < starts_at,
        menu_deadline=terms.menu_deadline(starts_at),
        refund_terms=refund_terms(account),
        selection=json.dumps({"reference": reservation.reference, "status": state.value}),
        json_ld=reservation_json_ld(reservation) if reservation.opened_privately else "",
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
    return show_review(
        request, review_cancellation(reservation, actor=guest_at(request)), reservation
    )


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
