"""A reservation's money, for its page at the desk, and how staff templates write sums."""

from decimal import Decimal
from typing import Any

from django import template
from django.conf import settings

from booking.desk.attention import needs_attention
from booking.guests.links import manage_url
from booking.messages.wording import HEADINGS, Notice, heading_of
from booking.models import Method, Reservation, Status, TransferReceipt
from booking.payments.account import Account
from booking.payments.by_hand import can_strike_out, can_undo
from cms.money.forms import PaymentForm
from cms.staff.roles import OVERRIDE_RULES
from festivals.phones import chat_url
from festivals.prices import money_text
from tenants.context import current_restaurant

register = template.Library()
register.filter(chat_url)


@register.filter
def as_money(amount: Decimal) -> str:
    return money_text(amount, current_restaurant().currency)


@register.filter
def notice_heading(notice: str, reservation: Reservation | None) -> str:
    kind = Notice(notice)
    return (heading_of(kind, reservation) if reservation else HEADINGS[kind]).for_staff()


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
def money_panel(context: template.Context, account: Account) -> dict[str, Any]:
    reservation, manager = account.reservation, context["request"].user.has_perm(OVERRIDE_RULES)
    entries = list(reservation.ledger.select_related("memo"))
    suggested = account.due if reservation.upcoming else account.unsent
    initial = {"amount": suggested or "", "method": Method.TRANSFER, "seen": account.paid}
    return {
        "request": context["request"],
        "reservation": reservation,
        "account": account,
        "entries": entries,
        "voidable": {each.pk for each in entries if manager and can_strike_out(each, entries)},
        "undoable": {each.pk for each in entries if can_undo(each, entries)},
        "matters": needs_attention(reservation),
        "checked": reservation.transfer_receipts.exclude(state=TransferReceipt.State.WAITING),
        "form": PaymentForm(initial=initial, auto_id="payment-%s") if account.takes_more else None,
        "may_settle": reservation.status in (Status.CONFIRMED, Status.SEATED),
        "may_refund": manager and account.balance.kept,
        "receipts_url": manage_url(reservation, "receipts/"),
    }
