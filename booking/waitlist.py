"""The waitlist. A freed table is held for the first party that fits, and then passes on."""

import datetime as dt
from collections.abc import Collection
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils.timezone import now

from booking.actions.expire import plan_expiry
from booking.actions.place import ONLINE_HOLD, drafted, place
from booking.actors import Actor, Channel
from booking.availability import levels
from booking.inputs import invalid, parse
from booking.limits import fingerprint, take_turns
from booking.locking import lock_rows, lock_stock
from booking.lookup import TOKEN
from booking.mail.links import send_waitlist_link
from booking.mail.notices import Notice, tell_guest
from booking.models import WaitlistEntry
from booking.orders import Contact, Order
from booking.priced import Quote
from booking.quotes import quote
from booking.stock import claims_for
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.jobs.queue import enqueue
from tenants.prepared import objects

State = WaitlistEntry.State

OFFER = dt.timedelta(hours=2)  # of waking time
BEDTIME, MORNING = dt.time(22), dt.time(9)
MOST_PLACES = 5
_SYSTEM = Actor(Channel.SYSTEM)
_QUEUE = "slot_id = ANY(%s::bigint[]) AND state = 'waiting' ORDER BY id"


@transaction.atomic
def join(catalog: Catalog, order: Order, *, contact: Contact, actor: Actor) -> WaitlistEntry:
    """Queue for a slot that cannot seat this party now. Add-ons are left for later."""
    order = order.model_copy(update={"add_ons": []})
    priced = quote(catalog, order, actor=actor)
    if not catalog.festival.waitlist:
        raise Refusal(Code.NOT_OPEN, Text("There is no waitlist.", "不设候补名单。"))
    if len(priced.slot_ids) > 1:
        raise invalid("seatingType", "Wait for one seating at a time.", "每次只可候补一种座位。")
    [slot_id] = priced.slot_ids
    if len(priced.tables) > catalog.slots[slot_id].tables:
        raise invalid("partySize", "This seating is too small for you.", "此座位容纳不下这么多人。")
    address = "" if actor.staff else fingerprint(actor.address)
    take_turns(address, contact.phone)
    catalog = lock_stock(catalog.festival.pk, slots=[slot_id])
    offer_free_tables(catalog, [slot_id])
    try:
        claims_for(catalog, priced, actor=Actor(Channel.PAGE))
    except Refusal:
        _require_a_place(catalog, slot_id, contact.phone, address)
    else:
        raise invalid("sitting", "There is a table: book it now.", "此时段尚有空桌，请直接预订。")
    entry = WaitlistEntry.objects.create(
        festival_id=catalog.festival.pk,
        slot_id=slot_id,
        wishes=order.as_json(),
        channel=actor.channel,
        address=address,
        **vars(contact),
    )
    if entry.email:
        enqueue(send_waitlist_link, entry_id=entry.pk)
    return entry


def _require_a_place(catalog: Catalog, slot_id: int, phone: str, address: str) -> None:
    waiting = WaitlistEntry.objects.filter(state=State.WAITING, festival_id=catalog.festival.pk)
    if phone and waiting.filter(slot_id=slot_id, phone=phone).exists():
        raise invalid("phone", "This phone is on the list already.", "此电话已在候补名单上。")
    if (
        address
        and max(waiting.filter(phone=phone).count(), waiting.filter(address=address).count())
        >= MOST_PLACES
    ):
        message = Text("You can wait for {n} sittings at most.", "最多可候补{n}个时段。")
        raise Refusal(Code.RATE_LIMITED, message.fill(n=MOST_PLACES))


def find_entry(token: str) -> WaitlistEntry:
    for entry in WaitlistEntry.objects.filter(token=token) if TOKEN.fullmatch(token) else ():
        return entry
    raise Refusal(Code.NOT_FOUND, Text("This link leads to no waitlist.", "此链接无效。"))


@transaction.atomic
def leave(entry: WaitlistEntry) -> None:
    """Leave the queue. An offer already made is a reservation, and is cancelled as one."""
    lock_rows("festivals_slot", [entry.slot_id])
    WaitlistEntry.objects.filter(pk=entry.pk, state=State.WAITING).update(state=State.LEFT)
    entry.refresh_from_db()


def offer_free_tables(catalog: Catalog, slot_ids: Collection[int]) -> None:
    """Hold what is free in these slots for those who wait. The caller holds their locks.

    Whatever frees a table calls this. So does an online booking, before it looks at the stock,
    since a hold lapses without anyone being called.
    """
    if not (catalog.festival.waitlist and slot_ids):
        return
    queue = objects(WaitlistEntry, _QUEUE, list(slot_ids))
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


def _priced(catalog: Catalog, entry: WaitlistEntry) -> Quote:
    return quote(catalog, parse(Order, entry.wishes), actor=_SYSTEM)


def _offer(catalog: Catalog, entry: WaitlistEntry) -> bool:
    try:
        priced = _priced(catalog, entry)
        if priced.slot_ids != {entry.slot_id}:
            return False
        contact = Contact(entry.name, entry.phone, entry.email)
        reservation = drafted(catalog, priced, contact, Actor(Channel(entry.channel)))
        cutoff = priced.terms.cutoff(priced.starts_at)
        reservation.lapses = True
        reservation.hold_until = offer_end(now(), catalog.outlet.zone, cutoff)
        place(reservation, priced, actor=_SYSTEM, note="From the waitlist 候补")
    except Refusal:
        return False
    entry.state, entry.reservation = State.OFFERED, reservation
    entry.save()
    plan_expiry(reservation)
    tell_guest(reservation, Notice.OFFER)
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
