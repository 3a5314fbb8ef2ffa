"""Correcting a guest's name, phone or email. Only staff can."""

from django.db import transaction

from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import Reservation, Status
from booking.ordering.inputs import Email, Input, Key, Name
from booking.ordering.orders import Contact
from festivals.typed import read_phone


class CallerDetails(Input):
    """At the desk, a name is enough."""

    name: Name
    phone: Key | None = None
    email: Email | None = None

    def contact(self, country: str) -> Contact:
        phone = read_phone(self.phone, country) if self.phone else ""
        return Contact(self.name, phone, self.email or "")


@transaction.atomic
def correct_contact(*, reservation_id: int, contact: Contact, actor: Actor) -> None:
    """A new email is sent the reservation as it stands, since the old one may never have been."""
    reservation = Reservation.objects.select_for_update(no_key=True).get(pk=reservation_id)
    changed = {k: value for k, value in vars(contact).items() if value != getattr(reservation, k)}
    if not changed:
        return
    vars(reservation).update(changed)
    reservation.save(update_fields=list(changed))
    reservation.record("contact", by=actor)
    if changed.get("email") and reservation.upcoming:
        tell_guest(reservation, present_notice(reservation))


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
