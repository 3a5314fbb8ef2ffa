"""A reservation's money, for its page at the desk, and how staff templates write sums."""

from decimal import Decimal
from typing import Any

from django import template
from django.conf import settings

from booking.desk.attention import needs_attention
from booking.guests.links import manage_url
from booking.messages.wording import HEADINGS, Notice
from booking.models import LedgerEntry, Method, Reservation, Status, TransferReceipt
from booking.payments.ledger import balance, due
from cms.money.forms import PaymentForm
from cms.staff.roles import OVERRIDE_RULES
from festivals.prices import ZERO, money_text
from tenants.context import current_restaurant

register = template.Library()


@register.filter
def as_money(amount: Decimal) -> str:
    return money_text(amount, current_restaurant().currency)


@register.filter
def notice_heading(notice: str) -> str:
    return HEADINGS[Notice(notice)].for_staff()


@register.filter
def stripe_words(reason: str) -> str:
    """Stripe gives some reasons as codes, such as `expired_or_canceled_card`."""
    return reason if " " in reason else reason.replace("_", " ")


@register.simple_tag
def stripe_dashboard(path: str = "") -> str:
    """The stand-in has one page for everything."""
    return (
        f"{settings.STRIPE_API_BASE}/"
        if settings.STRIPE_API_BASE
        else f"https://dashboard.stripe.com/{path}"
    )


@register.inclusion_tag("money/panel.html", takes_context=True)
def money_panel(context: template.Context, reservation: Reservation) -> dict[str, Any]:
    money, entries = balance(reservation), list(reservation.ledger.all())
    owing, manager = due(reservation, money), context["request"].user.has_perm(OVERRIDE_RULES)
    rest = max(ZERO, reservation.total - money.credit)
    standing = reservation.upcoming or reservation.status == Status.SEATED
    lapsed = reservation.current_status == Status.EXPIRED
    open_bill = (standing or lapsed) and not reservation.settled_at
    touched = {entry.payment_id for entry in entries}
    suggested = reservation.deposit if lapsed else owing
    initial = {"amount": suggested or "", "method": Method.TRANSFER, "seen": money.paid}
    return {
        "request": context["request"],
        "reservation": reservation,
        "money": money,
        "due": owing,
        "at_the_till": rest - owing if standing and reservation.menu_chosen else None,
        "entries": entries,
        "voidable": {
            entry.pk
            for entry in entries
            if manager and entry.kind == LedgerEntry.Kind.PAYMENT
            if entry.method != Method.STRIPE and entry.pk not in touched
        },
        "matters": needs_attention(reservation),
        "checked": reservation.transfer_receipts.exclude(state=TransferReceipt.State.WAITING),
        "form": PaymentForm(initial=initial, auto_id="payment-%s")
        if open_bill and (rest or not reservation.menu_chosen)
        else None,
        "may_settle": reservation.status in (Status.CONFIRMED, Status.SEATED),
        "may_refund": manager and money.kept,
        "receipts_url": manage_url(reservation, "receipts/"),
    }
