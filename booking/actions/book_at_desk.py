"""Saving a booking at the desk, with whatever was settled in the same breath."""

from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction

from booking.actions.arrive import seat
from booking.actions.record_payment import record_payment
from booking.actions.reserve import reserve
from booking.actions.waive_deposit import waive_deposit
from booking.actors import Actor
from booking.models import Reservation
from booking.models.reservation import new_token
from booking.ordering.orders import AnyOrder, Contact
from booking.ordering.quotes import Proposal
from booking.stock.limits import fingerprint, take_turns
from festivals.catalog import Catalog

WAIVED = "waived"


@dataclass(frozen=True)
class Deposit:
    how: str = ""  # a payment's method, WAIVED, or nothing yet
    amount: Decimal | None = None  # by default, what the terms ask


@transaction.atomic
def book_at_desk(
    catalog: Catalog,
    order: AnyOrder,
    *,
    agreed: Proposal,
    contact: Contact,
    deposit: Deposit,
    walk_in: bool,
    form_id: str,
    actor: Actor,
) -> Reservation:
    """All of it or nothing. The same form sent twice books once."""
    token = _token(form_id, order, contact)
    take_turns(token, token)
    if saved := booked_by_form(form_id, order, contact):
        return saved
    reservation = reserve(catalog, order, agreed=agreed, contact=contact, actor=actor)
    Reservation.objects.filter(pk=reservation.pk).update(token=token)
    amount = reservation.deposit if deposit.amount is None else deposit.amount
    if deposit.how == WAIVED and reservation.deposit:
        waive_deposit(reservation_id=reservation.pk, actor=actor)
    elif deposit.how not in ("", WAIVED) and (amount or deposit.amount is not None):
        record_payment(
            reservation_id=reservation.pk, amount=amount, method=deposit.how, actor=actor
        )
    if walk_in:
        seat(reservation_id=reservation.pk, actor=actor)
    return Reservation.objects.get(pk=reservation.pk)


def booked_by_form(form_id: str, order: AnyOrder, contact: Contact) -> Reservation | None:
    return Reservation.objects.filter(token=_token(form_id, order, contact)).first()


def _token(form_id: str, order: AnyOrder, contact: Contact) -> str:
    """The token in the guest's links: a keyed hash of a random id, and so as hard to guess."""
    return fingerprint(f"{form_id} {order!r} {contact!r}") if form_id else new_token()
