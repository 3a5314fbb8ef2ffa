"""Who has yet to pay a deposit, how much, and by when."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.db.models import Case, Exists, F, Max, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce
from django.utils.timezone import now

from booking.models import Event, LedgerEntry, Refund, Reservation, Status
from booking.payments.account import Account, accounts_of
from festivals.prices import ZERO


@dataclass(frozen=True)
class Totals:
    due: Decimal
    overdue: Decimal  # a part of `due`
    incoming: Decimal

    @classmethod
    def of(cls, accounts: Sequence[Account]) -> Totals:
        return cls(
            sum((each.due for each in accounts), ZERO),
            sum((each.due for each in accounts if each.reservation.overdue), ZERO),
            sum((each.incoming for each in accounts), ZERO),
        )


def awaiting_payment(bookings: QuerySet[Reservation]) -> list[Account]:
    """Those of these that owe a deposit, or whose money is on its way. The soonest due is first."""
    to_come = bookings.filter(
        status__in=[Status.HELD, Status.CONFIRMED],
        day_sitting__day__date__gte=now().date() - dt.timedelta(days=1),
    )
    accounts = accounts_of(list(_perhaps_short(to_come).defer("kept_terms"))).values()
    owing = (each for each in accounts if each.due or (each.stands and each.incoming))
    return sorted(owing, key=lambda each: (_by_when(each.reservation), each.reservation.pk))


def _perhaps_short(bookings: QuerySet[Reservation]) -> QuerySet[Reservation]:
    """Spares working out the accounts of the many whose deposit is plainly in."""
    theirs = Q(reservation=OuterRef("pk"))
    signed = Case(When(kind__in=LedgerEntry.INWARD, then=F("amount")), default=-F("amount"))
    net = LedgerEntry.objects.filter(theirs).values("reservation").annotate(net=Sum(signed))
    short = Q(deposit__gt=Coalesce(Subquery(net.values("net")), ZERO) - F("forfeited"))
    return bookings.filter(short | Exists(Refund.objects.filter(theirs, state=Refund.State.OWED)))


def _by_when(reservation: Reservation) -> dt.datetime:
    return reservation.hold_until or reservation.when.starts_at


def last_chased(reservation_ids: Sequence[int]) -> dict[int, dt.datetime]:
    events = Event.objects.filter(reservation__in=reservation_ids, what="chased").order_by()
    return dict(events.values_list("reservation").annotate(Max("at")))
