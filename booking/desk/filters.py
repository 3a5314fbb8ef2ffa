"""Narrowing a list of bookings by day, status, outlet and money."""

import datetime as dt

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from booking.desk.awaiting import awaiting_payment
from booking.models import LedgerEntry, Refund, Reservation, Status, TransferReceipt
from festivals.models import Outlet


class Money(models.TextChoices):
    AWAITED = "awaited", _("Awaiting payment")
    OVERDUE = "overdue", _("Overdue")
    RECEIPT = "receipt", _("Receipt to check")
    PAID = "paid", _("Deposit paid")
    REFUND = "refund", _("Owed to the guest")
    SETTLED = "settled", _("Settled at the till")


def narrowed(
    bookings: QuerySet[Reservation],
    *,
    day: dt.date | None = None,
    status: str = "",
    outlet: Outlet | None = None,
    money: str = "",
) -> QuerySet[Reservation]:
    if day:
        bookings = bookings.filter(day_sitting__day__date=day)
    if outlet:
        bookings = bookings.filter(festival__outlet=outlet)
    if status:
        bookings = bookings.filter(_in_status(status))
    return bookings.filter(_with_money(bookings, Money(money))) if money else bookings


def _in_status(status: str) -> Q:
    """A hold is expired once its time is up, whether or not a worker has said so yet."""
    lapsed = Q(status=Status.HELD, lapses=True, hold_until__lte=now())
    return Q(status=status) | lapsed if status == Status.EXPIRED else Q(status=status) & ~lapsed


def _with_money(bookings: QuerySet[Reservation], money: Money) -> Q:
    theirs = Q(reservation=OuterRef("pk"))
    match money:
        case Money.RECEIPT:
            waiting = TransferReceipt.objects.filter(theirs, state=TransferReceipt.State.WAITING)
            return Q(Exists(waiting))
        case Money.REFUND:
            return Q(Exists(Refund.objects.filter(theirs, state=Refund.State.OWED)))
        case Money.SETTLED:
            return Q(settled_at__isnull=False)
    owing = awaiting_payment(bookings)
    if money == Money.OVERDUE:
        owing = [each for each in owing if each.due and each.reservation.overdue]
    awaited = Q(pk__in=[each.reservation.pk for each in owing])
    if money != Money.PAID:
        return awaited
    payments = LedgerEntry.objects.filter(theirs, kind=LedgerEntry.Kind.PAYMENT)
    paid = Exists(payments.exclude(reversals__kind=LedgerEntry.Kind.VOID))
    return Q(paid) & ~awaited & ~Q(status__in=[Status.CANCELLED, Status.EXPIRED])
