"""The waitlist. A freed table is held for the first party that fits, and then passes on."""

import datetime as dt
from collections.abc import Collection
from zoneinfo import ZoneInfo

from django.utils.timezone import now

from booking.actions.holds import plan_expiry
from booking.actions.place import ONLINE_HOLD, drafted, place
from booking.actors import Actor, Channel
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import WaitlistEntry
from booking.ordering.inputs import parse
from booking.ordering.orders import NO_OFFER, AddOnWish, Contact, Order
from booking.ordering.pricing import quote
from booking.ordering.quotes import Quote
from booking.stock.availability import add_ons_left, levels
from booking.stock.limits import Unpaid
from booking.stock.locking import lock_add_ons, lock_offers
from booking.stock.offers import Supply, require_no_unpaid_use
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text, sentences
from tenants.prepared import objects

State = WaitlistEntry.State

OFFER = dt.timedelta(hours=2)  # of waking time
BEDTIME, MORNING = dt.time(22), dt.time(9)
_SYSTEM = Actor(Channel.SYSTEM)
_ADD_ONS_SHORT = Text(
    "Some of the add-ons that you asked for have sold out, and are not on the bill.",
    "您所选的部分加点已售罄，未列入账单。",
)
_OFFER_GONE = Text("Your bill is without that offer: {why}", "账单未含该优惠：{why}")


def offer_free_tables(catalog: Catalog, slot_ids: Collection[int]) -> None:
    """Hold what is free in these slots for those who wait. The caller holds their locks.

    Whatever frees a table calls this. So does an online booking, before it looks at the stock,
    since a hold lapses without anyone being called.
    """
    if not (catalog.festival.waitlist and slot_ids):
        return
    waiting = "slot_id = ANY(%s::bigint[]) AND state = 'waiting' ORDER BY id"
    queue = objects(WaitlistEntry, waiting, list(slot_ids))
    counted = levels(catalog, slot_ids) if queue else {}
    for entry in queue:
        if counted[entry.slot_id].left() and _offer(catalog, entry):
            counted |= levels(catalog, [entry.slot_id])


def why_passed_over(catalog: Catalog, entry: WaitlistEntry) -> Refusal | None:
    """What keeps a party from an offer even once there is room, such as a withdrawn set."""
    try:
        _priced(catalog, entry)
    except Refusal as refusal:
        return refusal
    return None


def _priced(catalog: Catalog, entry: WaitlistEntry) -> tuple[Quote, Text | None]:
    """With as much of its add-ons as is left, and what to tell the party if that is not all."""
    order, on_sale = parse(Order, entry.wishes), catalog.add_ons
    wanted = [(wish, on_sale[wish.id].pk) for wish in order.add_ons if wish.id in on_sale]
    left = add_ons_left(pk for _, pk in wanted) if wanted else {}
    add_ons = [
        AddOnWish(id=wish.id, quantity=max(0, min(wish.quantity, left.get(pk, wish.quantity))))
        for wish, pk in wanted
    ]
    priced, note = _with_any_offer(catalog, order.model_copy(update={"add_ons": add_ons}), entry)
    tables, sitting_id = len(priced.tables), priced.day_sitting_id
    Unpaid(entry.ip_hash).require_room(catalog, tables, phone=entry.phone, sitting_id=sitting_id)
    said = [_ADD_ONS_SHORT] * (add_ons != order.add_ons) + [note] * bool(note)
    return priced, sentences(said) or None


def _with_any_offer(catalog: Catalog, order: Order, entry: WaitlistEntry) -> tuple[Quote, Text]:
    """A party whose code ran out while it waited still gets the table, and is told."""
    note = Text()
    for without in ({}, {"code": "", "offer_id": ""}):
        try:
            wanted = order.model_copy(update=without)
            priced = quote(catalog, wanted, actor=_SYSTEM, shortage=Supply(catalog).shortage)
            require_no_unpaid_use(catalog, priced.offer, entry.phone)
        except Refusal as refusal:
            if refusal.code != Code.OFFER_NOT_VALID:
                raise
            note = note or _OFFER_GONE.fill(why=refusal.message)
        else:
            return priced, note
    return quote(catalog, order.model_copy(update={"offer_id": NO_OFFER}), actor=_SYSTEM), note


def _offer(catalog: Catalog, entry: WaitlistEntry) -> bool:
    try:
        if entry.wishes.get("addOns") or any(rule.gift_id for rule in catalog.offer_rules):
            lock_add_ons(catalog.festival.pk)
        lock_offers(catalog, catalog.offers)
        priced, note = _priced(catalog, entry)
        if priced.slot_ids != {entry.slot_id}:
            return False
        contact = Contact(entry.name, entry.phone, entry.email, entry.whatsapp)
        reservation = drafted(catalog, priced, contact, Actor(Channel(entry.channel)))
        cutoff = priced.terms.cutoff(priced.starts_at)
        reservation.lapses, reservation.ip_hash = True, entry.ip_hash
        reservation.hold_until = offer_end(now(), catalog.outlet.zone, cutoff)
        place(reservation, priced, actor=_SYSTEM, note="From the waitlist 候补")
    except Refusal:
        return False
    entry.state, entry.reservation = State.OFFERED, reservation
    entry.save()
    plan_expiry(reservation)
    tell_guest(reservation, Notice.OFFER, note=note)
    return True


def offer_end(start: dt.datetime, zone: ZoneInfo, cutoff: dt.datetime) -> dt.datetime:
    """Two waking hours from now: the clock stops at night. It ends at the cut-off at the latest."""
    local = start.astimezone(zone)
    begins = max(local, dt.datetime.combine(local.date(), MORNING, zone))
    bedtime = dt.datetime.combine(local.date(), BEDTIME, zone)
    end = min(begins, bedtime) + OFFER
    if end > bedtime:
        tomorrow = dt.datetime.combine(local.date() + dt.timedelta(days=1), MORNING, zone)
        end = tomorrow + (end - bedtime)
    return max(start + ONLINE_HOLD, min(end, cutoff))
