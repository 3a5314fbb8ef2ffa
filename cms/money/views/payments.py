"""Cash, transfers, refunds and the till."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from booking.actions.check_receipt import Outcome, confirm_receipt, reject_receipt
from booking.actions.close_refund import mark_refunded, retry_refund, undo_refund
from booking.actions.give_refund import give_refund
from booking.actions.record_payment import record_payment
from booking.actions.settle_at_till import settle_at_till
from booking.actions.void_payment import void_payment
from booking.models import LedgerEntry, Refund, Reservation, TransferReceipt
from booking.payments.ledger import balance
from cms.money.forms import PaymentForm, ReasonForm, ReceiptForm, RefundForm
from cms.money.views.outcomes import answers, one_click, with_form
from cms.staff.access import actor_of, requires
from cms.staff.roles import OVERRIDE_RULES, WORK_DESK


@requires(WORK_DESK)
@require_POST
def record(request: HttpRequest, pk: int) -> HttpResponse:
    reservation = get_object_or_404(Reservation, pk=pk)

    def act(values: dict[str, Any]) -> str:
        seen, actor = values.pop("seen"), actor_of(request)
        record_payment(
            reservation_id=pk, actor=actor, paid_before=seen, answers=answers(request), **values
        )
        return _("%(sum)s is recorded.") % {"sum": reservation.catalog.money(values["amount"])}

    form = PaymentForm(request.POST)
    return with_form(request, reservation, form, act, title=_("Record the payment"))


@requires(OVERRIDE_RULES)
def void(request: HttpRequest, pk: int) -> HttpResponse:
    payment = get_object_or_404(LedgerEntry, pk=pk, kind=LedgerEntry.Kind.PAYMENT)
    amount = {"sum": payment.reservation.catalog.money(payment.amount)}

    def act(values: dict[str, Any]) -> str:
        void_payment(payment, actor=actor_of(request, override=values["reason"]))
        return _("%(sum)s no longer counts as paid.") % amount

    explanation = _(
        "Do this only if %(sum)s was never received. Nothing goes back; the table stays booked."
    )
    return with_form(
        request,
        payment.reservation,
        ReasonForm(request.POST or None),
        act,
        title=_("Strike out the payment"),
        explanation=explanation % amount,
    )


@requires(OVERRIDE_RULES)
def refund(request: HttpRequest, pk: int) -> HttpResponse:
    reservation = get_object_or_404(Reservation, pk=pk)
    kept, money = balance(reservation).kept, reservation.catalog.money

    def act(values: dict[str, Any]) -> str:
        actor = actor_of(request, override=values["reason"])
        give_refund(
            reservation_id=pk, amount=values["amount"], actor=actor, kept_before=values["seen"]
        )
        return _("%(sum)s is to go back to the guest.") % {"sum": money(values["amount"])}

    explanation = _(
        "You hold %(sum)s. What came through Stripe goes back by itself; cash and transfers are "
        "listed for you to return. This cancels no table, and is not a discount: a party that "
        "still comes pays that much more at the till."
    )
    return with_form(
        request,
        reservation,
        RefundForm(request.POST or None, initial={"seen": kept}),
        act,
        title=_("Give a refund"),
        explanation=explanation % {"sum": money(kept)},
    )


@requires(WORK_DESK)
@require_POST
def refunded(request: HttpRequest, pk: UUID) -> HttpResponse:
    get_object_or_404(Refund, pk=pk)
    method, actor = request.POST.get("method", ""), actor_of(request)
    done = _("The refund is recorded. If that was a mistake, undo it on the booking's page.")
    return one_click(request, lambda: mark_refunded(pk, method=method, actor=actor), done)


@requires(WORK_DESK)
def refund_not_made(request: HttpRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(LedgerEntry, pk=pk, kind=LedgerEntry.Kind.REFUND)
    amount = {"sum": entry.reservation.catalog.money(entry.amount)}

    def act(_values: dict[str, Any]) -> str:
        undo_refund(entry, actor=actor_of(request))
        return _("%(sum)s is owed to the guest again.") % amount

    explanation = _(
        "Do this only if %(sum)s was never returned. The guest is told that it is still owed."
    )
    return with_form(
        request,
        entry.reservation,
        forms.Form(request.POST if request.method == "POST" else None),
        act,
        title=_("Undo the refund"),
        explanation=explanation % amount,
    )


@requires(WORK_DESK)
@require_POST
def refund_again(request: HttpRequest, pk: UUID) -> HttpResponse:
    get_object_or_404(Refund, pk=pk)
    done = _("The refund is on its way to Stripe again.")
    return one_click(request, lambda: retry_refund(pk), done)


@requires(WORK_DESK)
@require_POST
def till(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Reservation, pk=pk)
    settled, actor = "undo" not in request.POST, actor_of(request)
    return one_click(
        request,
        lambda: settle_at_till(reservation_id=pk, actor=actor, settled=settled),
        _("The bill is settled.") if settled else _("The bill is open again."),
    )


@requires(WORK_DESK)
@require_safe
@never_cache
def receipt_file(request: HttpRequest, pk: int) -> FileResponse:
    """A PDF is a stranger's own bytes, so it is downloaded and never shown on this origin."""
    upload = get_object_or_404(TransferReceipt.objects.exclude(file=""), pk=pk)
    extension = str(upload.file.name).rpartition(".")[2]
    try:
        content = upload.file.open()
    except FileNotFoundError:
        raise Http404 from None
    name = f"{upload.reservation.reference}.{extension}"
    response = FileResponse(content, filename=name, as_attachment=extension == "pdf")
    response["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    return response


@requires(WORK_DESK)
@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    receipt = get_object_or_404(TransferReceipt, pk=pk)

    def act(values: dict[str, Any]) -> str:
        outcome = confirm_receipt(
            receipt, amount=values["amount"], actor=actor_of(request), answers=answers(request)
        )
        said = {
            Outcome.RECORDED: _("The transfer for %(reference)s is recorded."),
            Outcome.RECORDED_ALREADY: _("The transfer for %(reference)s is counted once."),
            Outcome.OWED_BACK: _(
                "%(reference)s no longer needs this transfer, so it is listed to be refunded."
            ),
        }[outcome]
        return said % {"reference": receipt.reservation.reference}

    form = ReceiptForm(request.POST)
    return with_form(request, receipt.reservation, form, act, title=_("Confirm the transfer"))


@requires(WORK_DESK)
@require_POST
def reject(request: HttpRequest, pk: int) -> HttpResponse:
    receipt, actor = get_object_or_404(TransferReceipt, pk=pk), actor_of(request)
    done = _("The receipt is rejected.")
    return one_click(request, lambda: reject_receipt(receipt, actor=actor), done)
