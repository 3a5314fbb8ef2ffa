"""Reminders and chasers. Each is planned freely, and decides only when due whether to speak."""

import datetime as dt

from django.db import transaction
from django.db.models import Q
from django.utils.timezone import now

from booking.actors import Channel
from booking.messages.notices import still_true, tell_guest
from booking.messages.wording import Notice
from booking.models import Reservation, Status, Task
from booking.payments.account import account_of
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue

_SHORTFALL_GRACE = dt.timedelta(days=1)
_MENU_WARNING = dt.timedelta(days=2)


def _is_reminded(reservation: Reservation) -> bool:
    """A guest from the restaurant's own book hears only of what staff or they themselves do."""
    return reservation.channel != Channel.IMPORT


def plan_reminders(reservation: Reservation) -> None:
    if reservation.status == Status.CONFIRMED and _is_reminded(reservation):
        for moment in _reminder_times(reservation):
            if moment > now():
                enqueue(remind, due=moment, reservation_id=reservation.pk)


@job("reminders.replan", Lane.LONG, seconds=900)
def replan_reminders() -> None:
    """Enqueue this when the owner changes the times of reminders."""
    ahead = Q(day_sitting__day__date__gte=now().date() - dt.timedelta(days=1))
    for reservation in Reservation.objects.filter(ahead, status=Status.CONFIRMED).iterator():
        plan_reminders(reservation)


def _reminder_times(reservation: Reservation) -> list[dt.datetime]:
    starts_at, hours = reservation.when.starts_at, reservation.catalog.profile.reminder_hours
    return [starts_at - dt.timedelta(hours=each) for each in set(hours)]


@job("reminders.remind", Lane.MESSAGES, seconds=90)
@transaction.atomic
def remind(*, reservation_id: int) -> None:
    """Remind a guest who has heard nothing since a reminder's time came."""
    reservation = Reservation.objects.select_for_update(no_key=True).get(pk=reservation_id)
    moment, heard = now(), reservation.told_at or reservation.created_at
    if reservation.status != Status.CONFIRMED or moment >= reservation.when.starts_at:
        return
    if any(heard < time <= moment for time in _reminder_times(reservation)):
        reservation.told_at = moment
        reservation.save(update_fields=["told_at"])
        tell_guest(reservation, Notice.REMINDER)


def plan_chaser(reservation: Reservation) -> None:
    """Halfway through a hold, or a day after a change left the deposit short."""
    if not _is_reminded(reservation):
        return
    until = reservation.hold_until
    due = now() + ((until - now()) / 2 if until else _SHORTFALL_GRACE)
    enqueue(chase, due=due, reservation_id=reservation.pk, about=_debt(reservation))


def _debt(reservation: Reservation) -> str:
    """Names what is being chased, so that a chaser for something older stays silent."""
    until = reservation.hold_until
    return str(int(until.timestamp())) if until else str(reservation.deposit)


@job("reminders.chase_deposit", Lane.MESSAGES, seconds=90)
def chase(*, reservation_id: int, about: str) -> None:
    reservation = Reservation.objects.get(pk=reservation_id)
    # An online hold stops lapsing only while staff have the guest's receipt to check.
    with_staff = reservation.hold_until and reservation.ip_hash and not reservation.lapses
    if about != _debt(reservation) or with_staff or now() >= reservation.when.starts_at:
        return
    if still_true(Notice.CHASER, account_of(reservation)):
        tell_guest(reservation, Notice.CHASER)


def plan_menu_chasers(reservation: Reservation) -> None:
    if reservation.menu_chosen or reservation.hold_until:
        return
    deadline = reservation.terms.menu_deadline(reservation.when.starts_at)
    for due in (deadline - _MENU_WARNING, deadline):
        if due > now() or due == deadline:
            enqueue(
                chase_menu, due=due, reservation_id=reservation.pk, revision=reservation.revision
            )


@job("reminders.chase_menu", Lane.MESSAGES, seconds=90)
@transaction.atomic
def chase_menu(*, reservation_id: int, revision: int) -> None:
    """Ask the guest before the deadline, and tell staff at it."""
    reservation = Reservation.objects.get(pk=reservation_id)
    if reservation.revision != revision or reservation.menu_chosen or not reservation.upcoming:
        return
    if now() >= reservation.terms.menu_deadline(reservation.when.starts_at):
        Task.open(reservation, Task.Kind.MENU_OVERDUE)
    elif _is_reminded(reservation):
        tell_guest(reservation, Notice.MENU_CHASER)
