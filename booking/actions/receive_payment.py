"""What a payment does to its reservation, whichever way it came."""

from django.db import transaction

from booking.actions.holds import advance, revive
from booking.actors import Actor
from booking.guests.families import join_family
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import LedgerEntry, Reservation, Status, Task
from booking.payments.ledger import balance
from booking.payments.refunds import owe_from, owe_refund
from festivals.refusals import Refusal
from tenants.prepared import insert


def receive(reservation: Reservation, payment: LedgerEntry, *, actor: Actor, wanted: bool) -> bool:
    """Enter an unsaved payment, and secure the table with it. The caller holds the lock.

    False if it was not `wanted`, or the table is gone; then all of it is owed back.
    """
    payment.reservation, payment.kind = reservation, LedgerEntry.Kind.PAYMENT
    payment.by = actor.name
    insert(payment)
    join_family(reservation)
    if wanted and _secure(reservation, actor):
        return True
    owe_from(payment, payment.amount)
    tell_guest(reservation, Notice.LATE_REFUND)
    if not actor.staff:
        Task.open(
            reservation, Task.Kind.LATE_PAYMENT, note=reservation.catalog.money(payment.amount)
        )
    return False


def _secure(reservation: Reservation, actor: Actor) -> bool:
    money = balance(reservation)
    lapsed = reservation.current_status == Status.EXPIRED
    # A hold that has some of its deposit no longer lapses: staff decide when it is overdue.
    part_paid = reservation.lapses_at is not None and money.credit < reservation.deposit
    if (lapsed or part_paid) and not revive(reservation, actor=actor):
        return False
    try:
        with transaction.atomic():
            moved = advance(reservation, actor=actor)
    except Refusal:  # it lapsed, and was sold, by another machine's clock
        reservation.refresh_from_db()
        return False
    if reservation.bill_known and money.credit > reservation.total:
        owe_refund(reservation, money.credit - reservation.total)
    if not moved:
        tell_guest(reservation, Notice.PAYMENT_RECEIVED)
    return True
