"""The booking layer's facts, in the signed-in person's language."""

import datetime as dt
from functools import lru_cache

from django.utils.dateformat import format as format_date
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from booking.models import Reservation, Status
from festivals.models import Day, DaySitting
from festivals.refusals import Code, Refusal

FIELDS = {
    "name": gettext_lazy("Name"),
    "phone": gettext_lazy("Phone"),
    "email": gettext_lazy("Email"),
    "partySize": gettext_lazy("Guests"),
    "tables": gettext_lazy("Tables"),
    "tablePlan": gettext_lazy("Tables that differ"),
    "addOns": gettext_lazy("Add-ons"),
    "items": gettext_lazy("Items"),
    "children": gettext_lazy("Children"),
    "code": gettext_lazy("Promo code"),
    "infants": gettext_lazy("Infants"),
    "babyChairs": gettext_lazy("Baby chairs"),
    "notes": gettext_lazy("Notes"),
    "lines": gettext_lazy("Bill lines"),
    "reason": gettext_lazy("Reason"),
    "price": gettext_lazy("Agreed price"),
    "amount": gettext_lazy("Amount received"),
    "refund": gettext_lazy("Refund"),
    "company": gettext_lazy("Company"),
    "dueOn": gettext_lazy("Due date"),
}

EVENTS = dict(Status.choices) | {
    "booked": gettext_lazy("Booked"),
    "changed": gettext_lazy("Changed"),
    "contact": gettext_lazy("Contact details corrected"),
    "company": gettext_lazy("Company details saved"),
    "paper": gettext_lazy("Quotation or pro-forma issued"),
    "assigned": gettext_lazy("Table given"),
    "waived": gettext_lazy("Deposit waived"),
    "holdExtended": gettext_lazy("Hold extended"),
    "receiptSent": gettext_lazy("Transfer receipt sent"),
    "receiptRejected": gettext_lazy("Transfer receipt rejected"),
    "receiptMatched": gettext_lazy("Receipt matched to a recorded transfer"),
    "lineMatched": gettext_lazy("Matched to the bank statement"),
    "lineUnmatched": gettext_lazy("Bank statement match undone"),
    "chased": gettext_lazy("Reminded of the deposit"),
    "settled": gettext_lazy("Settled at the till"),
    "unsettled": gettext_lazy("No longer settled"),
    "refundGiven": gettext_lazy("Refund given"),
    "reinstated": gettext_lazy("Reinstated"),
    "erased": gettext_lazy("Guest's details erased"),
}


def said(refusal: Refusal) -> str:
    """A refusal, with the name of the field where its own words do not say."""
    message = refusal.message.for_staff()
    if refusal.code == Code.INVALID_INPUT and refusal.field in FIELDS:
        return _("%(field)s: %(message)s") % {"field": FIELDS[refusal.field], "message": message}
    return message


def short_date(day: Day) -> str:
    # Translators: a date format, as in Django's `date` filter.
    return _formatted(day.date, _("D j M"), get_language())


@lru_cache(maxsize=1024)
def _formatted(date: dt.date, pattern: str, _language: str) -> str:
    """Django's formatting is slow, and a screen may name each of a long festival's sittings."""
    return format_date(date, pattern)


def short_time(sitting: DaySitting) -> str:
    return f"{short_date(sitting.day)} · {sitting.starts_at:%H:%M}"


def sitting_name(sitting: DaySitting) -> str:
    return f"{sitting.day.title.for_staff()} · {short_time(sitting)}"


def status_of(reservation: Reservation) -> tuple[str, str]:
    """A word for styling, and one to read."""
    if reservation.overdue:
        return "overdue", _("Overdue")
    if reservation.is_takeaway and reservation.status in (Status.SEATED, Status.NO_SHOW):
        return reservation.status, reservation.status_text.for_staff()
    return reservation.current_status.value, str(reservation.current_status.label)


def needs_of(reservation: Reservation) -> list[str]:
    return [need.for_staff() for need in reservation.needs.said]
