"""A payment that the guest has made, and that their bank has not yet answered."""

from django.db import transaction

from booking.actions.holds import revive
from booking.actions.resume_hold import resume_hold
from booking.actors import SYSTEM
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Checkout, Status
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
    """The caller holds the lock, and has closed the page."""
    resume_hold(checkout.reservation, actor=SYSTEM)
    tell_guest(checkout.reservation, Notice.PAYMENT_DECLINED)
