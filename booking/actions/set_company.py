"""Recording the company that pays for a booking, and when it will."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import localdate

from booking.actions.holds import move_hold_end
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Company, Reservation, Status
from booking.ordering.inputs import Date, Line, invalid
from booking.payments.receipts import CompanyDetails
from booking.stock.locking import lock_with_stock

LONGEST_CREDIT = dt.timedelta(days=120)


class Billing(CompanyDetails):
    tax_number: Line = ""
    order_number: Line = ""
    due_on: Date | None = None


@transaction.atomic
def set_company(*, reservation_id: int, billing: Billing | None, actor: Actor) -> None:
    """With None, the guest pays again. An unpaid hold lasts until a new due date."""
    reservation = lock_with_stock(reservation_id)
    known = Company.objects.filter(reservation=reservation)
    if billing is None:
        known.delete()
        return
    if billing.due_on and not known.filter(due_on=billing.due_on).exists():
        _wait_until(reservation, billing.due_on, actor)
    fields = {"name": billing.company} | billing.model_dump(exclude={"company"})
    if not known.filter(**fields).exists():
        Company.objects.update_or_create(reservation=reservation, defaults=fields)
        reservation.record("company", by=actor)


def _wait_until(reservation: Reservation, due_on: dt.date, actor: Actor) -> None:
    zone, when = reservation.catalog.outlet.zone, reservation.when
    if not localdate(timezone=zone) <= due_on <= when.day.date + LONGEST_CREDIT:
        raise invalid(
            "dueOn",
            "Give a due date from today until {n} days after the meal.",
            "付款期限须在今天至用餐后{n}天之间。",
            n=LONGEST_CREDIT.days,
        )
    if reservation.current_status == Status.HELD and reservation.hold_until:
        day_end = dt.datetime.combine(due_on, dt.time(23, 59), zone)
        reservation.lapses = reservation.hold_shortened = False
        move_hold_end(reservation, min(day_end, when.starts_at), actor=actor)
        tell_guest(reservation, Notice.HELD)
