"""Joining and leaving the waitlist."""

from django.db import transaction
from django.utils.timezone import now

from booking.actions.offer_tables import offer_free_tables
from booking.actors import SYSTEM, Actor, Channel
from booking.messages.links import dispatch_waitlist_link
from booking.models import WaitlistEntry
from booking.ordering.inputs import invalid
from booking.ordering.orders import AddOnWish, Contact, Order
from booking.ordering.pricing import quote
from booking.ordering.quotes import Proposal, Quote
from booking.stock.availability import Level
from booking.stock.claims import claims_for
from booking.stock.limits import DROPPED_WITHIN, fingerprint, require_few_dropped, take_turns
from booking.stock.locking import lock_rows, lock_stock
from booking.stock.offers import Supply
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text

State = WaitlistEntry.State
MOST_PLACES, MOST_PLACES_AT_AN_ADDRESS = 5, 40
_NO_PROMISE = Text(
    "This is not a booking. If a table comes free, we hold it for you and tell you. "
    "You pay nothing until then.",
    "这并非订位。一有空桌，我们会为您保留并通知您。在此之前无需付款。",
)


def can_wait(catalog: Catalog, order: Order) -> bool:
    try:
        _as_offered(catalog, order)
    except Refusal:
        return False
    return True


def _as_offered(catalog: Catalog, order: Order) -> Quote:
    """Priced as an offer would be, or refused if no cancellation could ever bring one."""
    priced = quote(catalog, order, actor=SYSTEM, shortage=Supply(catalog).shortage)
    if not catalog.festival.waitlist:
        raise Refusal(Code.NOT_OPEN, Text("There is no waitlist.", "不设候补名单。"))
    if len(priced.slot_ids) > 1:
        raise invalid("seatingType", "Wait for one seating at a time.", "每次只可候补一种座位。")
    slot = catalog.slots[priced.tables[0].slot_id]
    empty = Level(slot.tables, slot.kept_back, 0, 0, 0, slot.seating.sold_whole)
    if len(priced.tables) > empty.left():
        raise invalid("partySize", "This seating is too small for you.", "此座位容纳不下这么多人。")
    return priced


def propose_waiting(catalog: Catalog, order: Order) -> Proposal:
    priced = _as_offered(catalog, order)
    _require_full(catalog, priced)
    return Proposal(priced, warnings=(_NO_PROMISE, *priced.warnings))


def _require_full(catalog: Catalog, priced: Quote) -> None:
    try:
        claims_for(catalog, priced, actor=Actor(Channel.PAGE), add_ons={})
    except Refusal:
        return
    raise invalid("sitting", "There is a table: book it now.", "此时段尚有空桌，请直接预订。")


@transaction.atomic
def join_waitlist(
    catalog: Catalog, order: Order, *, contact: Contact, actor: Actor
) -> WaitlistEntry:
    """Queue for a slot that cannot seat this party now. Sent twice, it gives the same place."""
    priced = _as_offered(catalog, order)
    [slot_id] = priced.slot_ids
    add_ons = [AddOnWish(id=key, quantity=n) for key, n in priced.quantities.items()]
    wishes = order.model_copy(update={"add_ons": add_ons}).as_json()
    ip_hash = "" if actor.staff else fingerprint(actor.address)
    take_turns(ip_hash, contact.phone)
    catalog = lock_stock(catalog.festival.pk, slots=[slot_id])
    # All must match: the place's link is private, and anyone can type a phone.
    same = {"slot_id": slot_id, "wishes": wishes, "ip_hash": ip_hash, **vars(contact)}
    if entry := WaitlistEntry.objects.filter(state=State.WAITING, **same).first():
        return entry
    offer_free_tables(catalog, [slot_id])
    _require_full(catalog, priced)
    _require_a_place(catalog, slot_id, contact.phone, ip_hash)
    entry = WaitlistEntry.objects.create(
        festival_id=catalog.festival.pk, channel=actor.channel, **same
    )
    dispatch_waitlist_link(entry)
    return entry


def _require_a_place(catalog: Catalog, slot_id: int, phone: str, ip_hash: str) -> None:
    waiting = WaitlistEntry.objects.filter(state=State.WAITING, festival_id=catalog.festival.pk)
    if phone and waiting.filter(slot_id=slot_id, phone=phone).exists():
        raise invalid("phone", "This phone is on the list already.", "此电话已在候补名单上。")
    if not ip_hash:
        return
    lately = WaitlistEntry.objects.filter(ip_hash=ip_hash, created_at__gt=now() - DROPPED_WITHIN)
    require_few_dropped(catalog, lately.exclude(state=State.WAITING).count())
    phones = list(waiting.filter(ip_hash=ip_hash).values_list("phone", flat=True))
    if len(phones) >= MOST_PLACES_AT_AN_ADDRESS:
        message = Text(
            "Many parties are waiting from your network. Please call {phone}.",
            "您所在的网络已有许多候补。请致电 {phone}。",
        )
        raise Refusal(Code.RATE_LIMITED, message.fill(phone=catalog.phone))
    if phones.count(phone) >= MOST_PLACES:
        message = Text("You can wait for {n} sittings at most.", "最多可候补{n}个时段。")
        raise Refusal(Code.RATE_LIMITED, message.fill(n=MOST_PLACES))


@transaction.atomic
def leave_waitlist(entry: WaitlistEntry) -> None:
    """Leave the queue. An offer already made is a reservation, and is cancelled as one."""
    lock_rows("festivals_slot", [entry.slot_id])
    WaitlistEntry.objects.filter(pk=entry.pk, state=State.WAITING).update(state=State.LEFT)
    entry.refresh_from_db()
