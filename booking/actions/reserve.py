"""Booking tables or takeaway: all of an order or none."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from django.db import transaction

from booking.actions.holds import advance, plan_expiry
from booking.actions.offer_tables import offer_free_tables
from booking.actions.place import ONLINE_HOLD, drafted, hold_for_owners_hours, place
from booking.actions.staleness import require_as_agreed
from booking.actors import Actor
from booking.messages.crowding import watch_for_crowding
from booking.messages.notices import tell_guest
from booking.messages.reminders import plan_chaser
from booking.messages.wording import Notice
from booking.models import Reservation
from booking.ordering.orders import AnyOrder, Contact
from booking.ordering.pricing import quote
from booking.ordering.quotes import PricedExtra, Proposal
from booking.planning.alternatives import offering_alternatives
from booking.stock.availability import Level
from booking.stock.claims import claims_for
from booking.stock.limits import (
    Unpaid,
    bookings_dropped,
    fingerprint,
    require_few_dropped,
    take_turns,
)
from booking.stock.locking import lock_stock
from booking.stock.offers import Supply, require_no_unpaid_use
from festivals.catalog import Catalog


def propose_booking(
    catalog: Catalog,
    order: AnyOrder,
    *,
    actor: Actor,
    staff_lines: Sequence[PricedExtra] = (),
    price: Decimal | None = None,
    counted: Mapping[int, Level] | None = None,
) -> Proposal:
    """Price an order and look at the stock, or at what the caller has `counted`. Hold nothing."""
    with offering_alternatives(catalog, order, actor):
        priced = quote(
            catalog,
            order,
            actor=actor,
            staff_lines=staff_lines,
            price=price,
            shortage=Supply(catalog).shortage,
        )
        claims_for(catalog, priced, actor=actor, counted=counted)
    return Proposal.to_book(priced)


def reserve(
    catalog: Catalog, order: AnyOrder, *, agreed: Proposal, contact: Contact, actor: Actor
) -> Reservation:
    """Hold it at the agreed price; with nothing to pay now, confirm it."""
    with offering_alternatives(catalog, order, actor), transaction.atomic():
        ip_hash = "" if actor.staff else fingerprint(actor.address)
        if ip_hash:
            take_turns(ip_hash, contact.phone)
            require_few_dropped(catalog, bookings_dropped(ip_hash))
        slots, add_ons = agreed.quote.slot_ids, agreed.quote.add_on_ids
        catalog = lock_stock(
            catalog.festival.pk, slots=slots, add_ons=add_ons, offers=[agreed.quote.offer_id]
        )
        lines, shortage = agreed.quote.staff_lines, Supply(catalog).shortage
        priced = quote(catalog, order, actor=actor, staff_lines=lines, shortage=shortage)
        require_as_agreed(catalog, Proposal.to_book(priced), agreed)
        if not actor.staff:
            require_no_unpaid_use(catalog, priced.offer, contact.phone)
            offer_free_tables(catalog, slots)

        unpaid, sitting_id = Unpaid(ip_hash), priced.day_sitting_id
        unpaid.require_room(catalog, priced.counts_as, phone=contact.phone, sitting_id=sitting_id)

        reservation = drafted(catalog, priced, contact, actor)
        reservation.ip_hash = ip_hash
        reservation.lapses = not actor.staff
        online = catalog.takes_cards and not actor.staff
        reservation.hold_until = reservation.created_at + ONLINE_HOLD
        if not online:
            hold_for_owners_hours(reservation, priced, unpaid)
        place(reservation, priced, actor=actor)

        if not priced.deposit:
            advance(reservation, actor=actor)
            return reservation
        plan_expiry(reservation)
        plan_chaser(reservation)
        if ip_hash:
            watch_for_crowding()
        # A guest who is about to pay by card needs no mail; the chaser brings their link.
        if not online:
            tell_guest(reservation, Notice.HELD)
        return reservation
