"""Paying a deposit, online or by transfer, and the receipts for it."""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.views.decorators.http import require_http_methods, require_safe

from booking.actions.send_receipt import choose_transfer, send_receipt, takes_receipt
from booking.actions.stripe.checkout import checking, keep_through_outage, opening
from booking.actions.stripe.settle import open_checkout_of
from booking.guests.lookup import by_token
from booking.models import Company, Reservation
from booking.ordering.inputs import parse_form
from booking.payments.account import account_of
from booking.payments.paynow import paynow_picture
from booking.payments.receipts import CompanyDetails, make_out_to, receipts_of
from booking.payments.stripe.errands import Waiting
from booking.payments.stripe.gateway import (
    StripeRefused,
    StripeTrouble,
    StripeUnavailable,
    is_stripes,
)
from booking.payments.wording import in_flight
from cms.guest.forms import Form
from cms.guest.pages import page, private_view, reservation_path
from cms.guest.pictures import picture
from cms.guest.views.reservation import reservation_page
from festivals.catalog import Catalog
from festivals.refusals import Refusal
from festivals.text import Text

STRIPE_IS_DOWN = Text(
    "Online payment is not answering. Your booking is still held. "
    "Please try again in a minute, or call {phone}.",
    "网上支付暂时没有回应。您的预订仍然保留，请稍后再试，或致电 {phone}。",
)
NOT_ONLINE = Text(
    "We cannot take this payment online. Your booking is still held. Please call {phone}.",
    "此款项暂时无法网上支付。您的预订仍然保留，请致电 {phone}。",
)
BANK_FIRST = Text(
    "You can pay the rest online once your bank has answered. If it cannot wait, call {phone}.",
    "银行回复后，您即可在网上支付余款。如需尽快处理，请致电 {phone}。",
)

read_or_send = require_http_methods(["GET", "HEAD", "POST"])


@read_or_send
@private_view
def pay(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    """The one address for paying. Where there are two ways, the reservation's page offers both."""
    reservation = by_token(token)
    catalog, ticket = reservation.catalog, request.GET.get("waiting", "")
    if catalog.profile.takes_transfers and not catalog.takes_cards:
        return _go(reservation, "transfer/")
    if catalog.profile.takes_transfers and request.method != "POST" and not ticket:
        return reservation_page(request, reservation, "confirmation")
    try:
        url = opening.ask(reservation, ticket)
    except Waiting as waiting:
        return _wait(request, "opening", reservation, waiting)
    except StripeUnavailable:
        reservation, problem, status = keep_through_outage(reservation), STRIPE_IS_DOWN, 503
    except StripeRefused:
        problem, status = NOT_ONLINE, 409
    else:
        if url:
            return _leave_for(request, reservation, url)
        account = account_of(reservation := by_token(token))
        if not (account.due and account.processing):
            return _go(reservation, "confirmation/")
        problem, status = BANK_FIRST, 409
    problem = problem.fill(phone=catalog.phone)
    return reservation_page(request, reservation, "confirmation", status=status, problem=problem)


@require_safe
@private_view
def paid(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    """Where Checkout sends a guest back. Arriving here proves nothing, so Stripe is asked."""
    reservation = by_token(token)
    if checkout := open_checkout_of(reservation):
        try:
            checking.ask(checkout, request.GET.get("waiting", ""))
        except Waiting as waiting:
            return _wait(request, "paying", reservation, waiting)
        except StripeTrouble:
            return _page(request, "paying", keep_through_outage(reservation))
    return _go(reservation, "confirmation/")


@read_or_send
@private_view
def transfer(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    """The restaurant's bank details, and a form for the bank's receipt."""
    reservation, form = by_token(token), Form()
    if not takes_receipt(reservation):
        return _go(reservation, "confirmation/")
    if "choose" in request.POST:
        choose_transfer(reservation.pk)
        return _go(reservation, "transfer/")
    if request.method == "POST":
        try:
            send_receipt(reservation, request.FILES.get("receipt"))
            return _go(reservation, "confirmation/")
        except Refusal as refusal:
            form.refusal = refusal
    qr, account = reservation.catalog.profile.transfer_qr_id, account_of(reservation)
    by_paynow = reservation.catalog.profile.paynow_id and reservation.upcoming and account.unsent
    return _page(
        request,
        "transfer",
        reservation,
        status=form.status,
        form=form,
        account=account,
        qr=picture(qr, "qr") if qr else None,
        paynow=paynow_picture(reservation, account.unsent) if by_paynow else "",
        in_flight=in_flight(account),
    )


@read_or_send
@private_view
def receipts(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    reservation = by_token(token)
    issued = receipts_of(reservation)
    if not issued:
        return _go(reservation, "confirmation/")
    company = Company.objects.filter(reservation=reservation).first()
    form = Form(request.POST if request.method == "POST" else _as_typed(company))
    if request.method == "POST":
        values = form.values("company", "registration", "address")
        try:
            given = any(str(value).strip() for value in values.values())
            make_out_to(reservation, parse_form(CompanyDetails, values) if given else None)
            return _go(reservation, "receipts/")
        except Refusal as refusal:
            form.refusal = refusal
    context = {"form": form, "receipts": issued, "company": company}
    return _page(request, "receipts", reservation, status=form.status, **context)


def _as_typed(company: Company | None) -> QueryDict:
    typed = QueryDict(mutable=True)
    if company:
        typed["company"], typed["registration"] = company.name, company.registration
        typed["address"] = company.address
    return typed


def _page(request: HttpRequest, name: str, reservation: Reservation, **more: Any) -> HttpResponse:
    manage = reservation_path(reservation)
    return page(request, name, reservation.catalog, reservation=reservation, manage=manage, **more)


def _wait(
    request: HttpRequest, name: str, reservation: Reservation, waiting: Waiting
) -> HttpResponse:
    """A page that asks again by itself, with no script. Most are done by the first time."""
    again = f"{request.path}?waiting={waiting.ticket}"
    response = _page(request, name, reservation, onward=again)
    response["Refresh"] = f"{2 if 'waiting' in request.GET else 1}; url={again}"
    return response


def _leave_for(request: HttpRequest, reservation: Reservation, url: str) -> HttpResponse:
    if request.method != "POST" or is_stripes(url):
        return HttpResponseRedirect(url, status=303)
    # Checkout is on the owner's own domain, where the CSP lets no form's redirect go.
    response = _page(request, "opening", reservation, onward=url)
    response["Refresh"] = f"0; url={url}"
    return response


def _go(reservation: Reservation, rest: str) -> HttpResponse:
    return HttpResponseRedirect(reservation_path(reservation) + rest, status=303)
