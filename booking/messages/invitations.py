"""Invitations, their one reminder, and the thank-you that leads to next year's.

Each job tells a few families and then queues itself behind those messages, so that a confirmation
or a code never waits behind thousands.
"""

import datetime as dt

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils.timezone import now

from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Invitation, Reservation, Status, Visit
from booking.payments.account import accounts_of
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue, enqueue_once

BATCH = 25
_MID_MORNING = dt.time(11)
_DAY = dt.timedelta(days=1)


def reminder_time(reservation: Reservation) -> dt.datetime:
    """The morning two days before it ends, but not on the day that it was sent."""
    assert reservation.hold_until
    zone, until = reservation.catalog.outlet.zone, reservation.hold_until
    day = max(until.astimezone(zone).date() - 2 * _DAY, now().astimezone(zone).date() + _DAY)
    morning = dt.datetime.combine(day, _MID_MORNING, zone)
    return morning if morning < until else now() + (until - now()) / 2


def _tell(due: QuerySet[Invitation], notice: Notice, **done: object) -> bool:
    """The next few, if they have not answered. False when there were none."""
    locked = due.select_related("reservation").select_for_update(of=["self"]).order_by("id")
    batch = list(locked[:BATCH])
    for account in accounts_of([x.reservation for x in batch if x.reservation]).values():
        if account.awaits_answer:
            tell_guest(account.reservation, notice)
    return bool(Invitation.objects.filter(pk__in=[each.pk for each in batch]).update(**done))


@job("invitations.announce", Lane.MESSAGES, seconds=90)
@transaction.atomic
def announce(*, festival_id: int) -> None:
    held = Invitation.objects.filter(festival=festival_id).exclude(reservation=None)
    if _tell(held.filter(sent_at=None), Notice.INVITED, sent_at=now()):
        enqueue(announce, festival_id=festival_id)
    else:
        _plan_reminding(festival_id)


def _to_remind(festival_id: int) -> QuerySet[Invitation]:
    return Invitation.objects.filter(festival=festival_id).exclude(sent_at=None)


def _plan_reminding(festival_id: int) -> None:
    if first := _to_remind(festival_id).aggregate(first=Min("remind_at"))["first"]:
        enqueue_once(remind, due=max(first, now()), festival_id=festival_id)


@job("invitations.remind", Lane.MESSAGES, seconds=90)
@transaction.atomic
def remind(*, festival_id: int) -> None:
    due = _to_remind(festival_id).filter(remind_at__lte=now())
    _tell(due, Notice.INVITED_AGAIN, remind_at=None)
    _plan_reminding(festival_id)


def plan_thanks(reservation: Reservation) -> None:
    """One job thanks everyone who came to a sitting, the next morning."""
    if not reservation.is_takeaway:
        when = reservation.when
        morning = dt.datetime.combine(when.day.date + _DAY, _MID_MORNING, when.starts_at.tzinfo)
        enqueue_once(thank, due=max(morning, now()), sitting_id=when.pk)


@job("families.thank", Lane.MESSAGES, seconds=90)
@transaction.atomic
def thank(*, sitting_id: int) -> None:
    came = Visit.objects.filter(
        reservation__day_sitting=sitting_id, reservation__status=Status.SEATED, thanked_at=None
    )
    locked = came.exclude(family=None).select_related("reservation").select_for_update(of=["self"])
    batch = list(locked.order_by("id")[:BATCH])
    for reservation in filter(None, (visit.reservation for visit in batch)):
        if now() < reservation.when.ends_at + 7 * _DAY:  # later, staff are only tidying the list
            tell_guest(reservation, Notice.THANKS)
    if Visit.objects.filter(pk__in=[visit.pk for visit in batch]).update(thanked_at=now()):
        enqueue(thank, sitting_id=sitting_id)
