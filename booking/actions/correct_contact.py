"""Correcting a guest's name, phone or email. Only staff can."""

from django.db import transaction
from django.utils.timezone import now

from booking.actors import Actor
from booking.guests.families import follow_correction
from booking.messages.calendar import uid_of
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Reservation, Review, Status, WaitlistEntry
from booking.models.reservation import new_token
from booking.ordering.inputs import Email, Input, Key, Name
from booking.ordering.orders import Contact
from festivals.typed import read_phone


class CallerDetails(Input):
    """At the desk, a name is enough."""

    name: Name
    phone: Key | None = None
    email: Email | None = None
    whatsapp: bool = False

    def contact(self, country: str) -> Contact:
        phone = read_phone(self.phone, country) if self.phone else ""
        return Contact(self.name, phone, self.email or "", self.whatsapp)


@transaction.atomic
def correct_contact(*, reservation_id: int, contact: Contact, actor: Actor) -> None:
    """A new phone or email replaces the guest's links, and they are sent the new one."""
    reservation = Reservation.objects.select_for_update(no_key=True).get(pk=reservation_id)
    changed = {k: value for k, value in vars(contact).items() if value != getattr(reservation, k)}
    if not changed:
        return
    vars(reservation).update(changed)
    reservation.save(update_fields=list(changed))
    reservation.record("contact", by=actor)
    follow_correction(reservation, new_phone="phone" in changed)
    if changed.keys() & {"phone", "email"}:
        replace_links(reservation)
        if reservation.upcoming:
            tell_guest(reservation, present_notice(reservation))


def replace_links(reservation: Reservation) -> None:
    """Shut every way in that was ever given out. The guest's calendar keeps its one event."""
    reservation.calendar_uid, reservation.token = uid_of(reservation), new_token()
    reservation.revision += 1  # or a calendar would keep the old link
    reservation.save(update_fields=["calendar_uid", "token", "revision"])
    WaitlistEntry.objects.filter(reservation=reservation).update(token=new_token())
    # A page at Stripe leads back to the old link, so the next press of Pay must open another.
    reservation.checkouts.filter(is_open=True, processing=False).update(expires_at=now())
    # A review that was confirmed would hand its browser the new link. An open one is stale by now.
    Review.objects.filter(reservation=reservation, state=Review.State.CONFIRMED).update(browser="")


def present_notice(reservation: Reservation) -> Notice:
    """The notice that says how a reservation stands."""
    match reservation.current_status:
        case Status.HELD:
            return Notice.HELD if reservation.hold_until else Notice.MENU_DUE
        case Status.EXPIRED:
            return Notice.LAPSED
        case Status.CANCELLED:
            return Notice.CANCELLED
    return Notice.CONFIRMED
