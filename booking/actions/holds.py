"""Moving a hold forward. Each of these expects its caller to hold `lock_with_stock`."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.actions.place import hold_for_owners_hours
from booking.actors import Actor, Channel
from booking.messages.notices import tell_guest
from booking.messages.reminders import plan_chaser, plan_menu_chasers, plan_reminders
from booking.messages.staff import tell_staff_of_booking
from booking.messages.wording import Notice
from booking.models import Reservation, Status
from booking.payments.ledger import balance, due
from booking.stock.claims import take
from booking.stock.limits import Unpaid
from booking.stock.purchases import bought
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.jobs.queue import enqueue


def advance(reservation: Reservation, *, actor: Actor, waive_deposit: bool = False) -> bool:
    """Confirm a hold that has its deposit and its menu, and tell the guest. True if it moved.

    With the deposit but no menu, it stays held and never lapses. A hold that has lapsed must be
    revived first.
    """
    if reservation.added_tables and reservation.deposit and _has_deposit(reservation):
        reservation.added_tables = 0
        reservation.save(update_fields=["added_tables"])
    if reservation.status != Status.HELD:
        return False
    # A shortfall after a change never costs the table, so a deposit counts as paid once only.
    paid_before = reservation.hold_until is None
    if not (paid_before or waive_deposit or _has_deposit(reservation)):
        return False
    if paid_before and not reservation.menu_chosen:
        return False
    reservation.hold_until, reservation.lapses = None, False
    if reservation.menu_chosen:
        reservation.confirmed_at = reservation.told_at = now()
        reservation.move_to(Status.CONFIRMED, by=actor)
        tell_guest(reservation, Notice.CONFIRMED)
        plan_reminders(reservation)
    else:
        reservation.save()
        tell_guest(reservation, Notice.MENU_DUE)
        plan_menu_chasers(reservation)
    take(reservation, bought(reservation), actor=actor)
    if not paid_before:
        tell_staff_of_booking(reservation)
    return True


def _has_deposit(reservation: Reservation) -> bool:
    money = balance(reservation)
    return money.credit >= reservation.deposit or (
        reservation.upcoming and not due(reservation, money)
    )


def revive(reservation: Reservation, *, actor: Actor) -> bool:
    """Make sure that a hold, lapsed or not, has its tables, and stop it lapsing.

    False, with nothing changed, if they are gone or the sitting no longer takes bookings.
    Follow it with `advance`; if that does not move it, the hold turns overdue for staff.
    """
    if reservation.status not in (Status.HELD, Status.EXPIRED):
        return False
    lapsed, when = reservation.current_status == Status.EXPIRED, reservation.when
    past_cutoff = now() >= reservation.terms.cutoff(when.starts_at) and not actor.staff
    if lapsed and (when.closed or past_cutoff):
        return False
    quote = bought(reservation)
    try:
        with transaction.atomic():
            reservation.lapses = False
            if reservation.status == Status.EXPIRED:
                reservation.move_to(Status.HELD, by=actor)
                tell_guest(reservation, Notice.HELD)  # they were told that it had ended
            else:
                reservation.save()
            at_desk = reservation.channel == Channel.DESK
            take(reservation, quote, actor=Actor(Channel.DESK) if at_desk else actor)
    except Refusal:
        reservation.refresh_from_db()
        return False
    return True


def revive_or_refuse(reservation: Reservation, *, actor: Actor) -> None:
    if not revive(reservation, actor=actor):
        message = Text("The hold has ended and its table is gone.", "留位已过期，该桌已售出。")
        raise Refusal(Code.SOLD_OUT, message)


def hold_for_transfer(reservation: Reservation, *, actor: Actor) -> None:
    """Give a guest who will pay by transfer the owner's time for it, counted from booking."""
    if reservation.current_status != Status.HELD or reservation.hold_until is None:
        return
    before, unpaid = reservation.hold_until, Unpaid(reservation.ip_hash, own=reservation.pk)
    hold_for_owners_hours(reservation, bought(reservation), unpaid)
    if reservation.hold_until > before:
        move_hold_end(reservation, reservation.hold_until, actor=actor)
        tell_guest(reservation, Notice.HELD)


def move_hold_end(reservation: Reservation, until: dt.datetime, *, actor: Actor) -> None:
    reservation.hold_until = until
    reservation.save()
    take(reservation, bought(reservation), actor=actor)
    plan_expiry(reservation)
    plan_chaser(reservation)


def plan_expiry(reservation: Reservation) -> None:
    if reservation.lapses_at:
        enqueue("hold.expire", due=reservation.lapses_at, reservation_id=reservation.pk)
