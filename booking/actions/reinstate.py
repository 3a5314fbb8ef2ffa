"""Bringing back a cancelled booking, with its reference, links and prices."""

from django.db import transaction
from django.utils.timezone import now

from booking.actions.correct_contact import present_notice
from booking.actions.holds import advance
from booking.actions.place import transfer_hold_end
from booking.actions.staleness import DONE_ALREADY
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.reminders import plan_chaser, plan_menu_chasers, plan_reminders
from booking.models import Refund, Reservation, Status
from booking.ordering.choices import require_open
from booking.payments.account import account_of
from booking.payments.refunds import owe_refund
from booking.stock.claims import take
from booking.stock.locking import lock_with_stock
from booking.stock.purchases import bought
from festivals.prices import ZERO
from festivals.refusals import Code, Refusal
from festivals.text import Text


def can_be_reinstated(reservation: Reservation) -> bool:
    if reservation.status != Status.CANCELLED or now() >= reservation.when.ends_at:
        return False
    return not reservation.events.filter(what="erased").exists()


@transaction.atomic
def reinstate(*, reservation_id: int, actor: Actor) -> None:
    """Only while its tables are free. What has gone back to the guest is asked for again."""
    reservation = lock_with_stock(reservation_id)
    if reservation.status != Status.CANCELLED:
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    if not can_be_reinstated(reservation):
        message = Text("This booking can no longer be brought back.", "此预订已无法恢复。")
        raise Refusal(Code.TOO_LATE, message)
    require_open(reservation.when)
    quote = bought(reservation)
    _take_back_money(reservation)
    if reservation.hold_until:
        reservation.hold_until = transfer_hold_end(reservation.catalog, quote, since=now())
        reservation.lapses = reservation.hold_shortened = False
    was_confirmed = reservation.confirmed_at and not reservation.hold_until
    reservation.revision += 1
    reservation.told_at = now()
    reservation.record("reinstated", by=actor)
    reservation.move_to(Status.CONFIRMED if was_confirmed else Status.HELD, by=actor)
    take(reservation, quote, actor=actor)
    if advance(reservation, actor=actor):
        return
    tell_guest(reservation, present_notice(reservation))
    plan_reminders(reservation)
    plan_menu_chasers(reservation)
    if account_of(reservation).due:
        plan_chaser(reservation)


def _take_back_money(reservation: Reservation) -> None:
    """What cancelling kept, and what staff had yet to hand back, counts toward the bill again."""
    cancelled_at = reservation.events.filter(what=Status.CANCELLED).latest("id").at
    # A refund through Stripe may be on its way already, so it is left to finish.
    unmade = reservation.refunds.filter(state=Refund.State.OWED, by_hand=True)
    unmade.filter(created_at__gte=cancelled_at).update(state=Refund.State.REPLACED)
    reservation.forfeited = min(reservation.forfeited, reservation.forfeited_before_cancelling)
    reservation.forfeit_in_dispute = ZERO
    if reservation.bill_known:
        owe_refund(reservation, max(ZERO, account_of(reservation).credit - reservation.total))
