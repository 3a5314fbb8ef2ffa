"""Writing a new reservation, for a booking, a waitlist offer or an import."""

import datetime as dt

from django.utils.timezone import now

from booking.actors import BY_STAFF, Actor
from booking.guests.families import join_family
from booking.guests.references import unused_references
from booking.models import Reservation, Status
from booking.ordering.orders import Contact
from booking.ordering.quotes import Quote
from booking.stock.claims import claims_for, save_claims
from booking.stock.limits import SHORT_HOLD, Unpaid
from booking.stock.purchases import add_rows, copy_figures
from festivals.catalog import Catalog
from tenants.prepared import insert

ONLINE_HOLD = dt.timedelta(minutes=20)


def transfer_hold_end(catalog: Catalog, quote: Quote, *, since: dt.datetime) -> dt.datetime:
    hours = dt.timedelta(hours=catalog.profile.transfer_hold_hours)
    return max(since + ONLINE_HOLD, min(since + hours, quote.starts_at))


def hold_for_owners_hours(reservation: Reservation, quote: Quote, unpaid: Unpaid) -> None:
    """Give an unsaved hold the time to pay by transfer, counted from booking. It never shrinks."""
    since = reservation.created_at
    usual = transfer_hold_end(reservation.catalog, quote, since=since)
    until = usual if unpaid.may_hold_long(quote.counts_as) else min(usual, since + SHORT_HOLD)
    reservation.hold_until = max(until, reservation.hold_until or until)
    reservation.hold_shortened = reservation.hold_until < usual


def drafted(
    catalog: Catalog, quote: Quote, contact: Contact, actor: Actor, *, at: dt.datetime | None = None
) -> Reservation:
    """An unsaved hold with no reference and no end."""
    at = at or now()
    reservation = Reservation(
        festival_id=catalog.festival.pk,
        status=Status.HELD,
        channel=actor.channel,
        name=contact.name,
        phone=contact.phone,
        email=contact.email,
        whatsapp=contact.whatsapp,
        created_at=at,
        made_on=at.astimezone(catalog.outlet.zone).date(),
    )
    copy_figures(reservation, quote)
    return reservation


def place(reservation: Reservation, quote: Quote, *, actor: Actor, note: str = "") -> None:
    """Save a draft with all its tables, or refuse it as SOLD_OUT. The caller holds the lock."""
    catalog = reservation.catalog
    claims = claims_for(catalog, quote, actor=actor)
    [reservation.reference] = unused_references(catalog, 1)
    insert(reservation)
    add_rows([(reservation, quote)])
    save_claims([(reservation, claims)])
    reservation.record("booked", by=actor, note=note)
    if reservation.channel in BY_STAFF:
        join_family(reservation)
