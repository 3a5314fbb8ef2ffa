"""A payment that the guest has made, and that their bank has not yet answered."""

from django.db import transaction
from django.utils.timezone import now

from booking.actions.holds import move_hold_end, revive
from booking.actions.offer_tables import offer_end
from booking.actors import SYSTEM
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Checkout, Status, TransferReceipt
from booking.payments.ledger import awaits_money, balance
from booking.stock.locking import lock_with_stock


@transaction.atomic
def wait_for_bank(checkout: Checkout) -> None:
    """The hold stops lapsing. One that has lapsed takes its table again, if that is free."""
    reservation = lock_with_stock(checkout.reservation_id)
    page = Checkout.objects.filter(pk=checkout.pk, is_open=True)
    if not page.update(processing=True):
        return
    could_lapse = reservation.lapses or reservation.status == Status.EXPIRED
    if could_lapse and revive(reservation, actor=SYSTEM):
        page.update(paused_hold=True)


def bank_declined(checkout: Checkout) -> None:
    """The hold runs again, with two waking hours at least to pay. The caller holds the lock."""
    reservation = checkout.reservation
    until = reservation.hold_until if reservation.status == Status.HELD else None
    if until and checkout.paused_hold and not balance(reservation).credit:
        receipts = reservation.transfer_receipts.filter(state=TransferReceipt.State.WAITING)
        if not receipts.update(paused_hold=True):  # or the pause is now theirs
            reservation.lapses = True
            grace = offer_end(now(), reservation.catalog.outlet.zone, reservation.when.starts_at)
            move_hold_end(reservation, max(until, grace), actor=SYSTEM)
    if awaits_money(reservation):
        tell_guest(reservation, Notice.HELD)
