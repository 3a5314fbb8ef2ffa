"""Messages whose only job is to bring a guest their private links."""

from booking.guests.links import manage_url, waitlist_url
from booking.messages.channels import takes_whatsapp
from booking.messages.compose import Wording
from booking.messages.letter import Letter
from booking.messages.mailboxes import may_write_to, write_to
from booking.messages.records import Aside, title_of
from booking.messages.whatsapp import carrier, templates
from booking.models import Reservation, WaitlistEntry
from festivals.catalog import catalog_of
from festivals.text import Text
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue

_WHY = Text(
    "Someone asked for these on our page, with your phone number. They go only to you.",
    "有人在本店网页以您的电话号码查询订位。以下链接只发送给您。",
)
_PROMISE = Text(
    "If a table comes free, we will hold it for you and write at once. This is not a booking.",
    "一有空桌，我们会为您留位并立即通知。候补并非正式订位。",
)


def dispatch_links(reservations: list[Reservation]) -> None:
    """These share a phone. Each goes only to its own contacts."""
    by_email: dict[str, list[int]] = {}
    for each in reservations:
        if each.email:
            by_email.setdefault(each.email.casefold(), []).append(each.pk)
        if takes_whatsapp(each):
            enqueue(whatsapp_link, reservation_id=each.pk)
    for ids in by_email.values():
        enqueue(send_links, reservation_ids=ids)


def dispatch_waitlist_link(entry: WaitlistEntry) -> None:
    if entry.email:
        enqueue(send_waitlist_link, entry_id=entry.pk)
    if takes_whatsapp(entry):
        enqueue(whatsapp_waitlist_link, entry_id=entry.pk)


@job("mail.links", Lane.MESSAGES, seconds=90)
def send_links(*, reservation_ids: list[int]) -> None:
    """These reservations share one email address."""
    theirs = list(Reservation.objects.filter(pk__in=reservation_ids).exclude(email=""))
    if theirs:
        write_to(next(filter(may_write_to, theirs), theirs[0]), Aside.LINKS, _letter(_of(theirs)))


@job("whatsapp.link", Lane.WHATSAPP, seconds=90)
def whatsapp_link(*, reservation_id: int) -> None:
    booking = Reservation.objects.get(pk=reservation_id)
    parcel = templates.packed(
        templates.UPDATE,
        _of([booking]),
        sender=booking.catalog.restaurant_title,
        reference=booking.reference,
        when=booking.when.title,
    )
    carrier.carry(booking, Aside.LINKS, parcel)


@job("mail.waitlist_link", Lane.MESSAGES, seconds=90)
def send_waitlist_link(*, entry_id: int) -> None:
    if entry := _waiting(entry_id):
        write_to(entry, Aside.WAITLIST, _letter(_of_place(entry)))


@job("whatsapp.waitlist_link", Lane.WHATSAPP, seconds=90)
def whatsapp_waitlist_link(*, entry_id: int) -> None:
    if not (entry := _waiting(entry_id)):
        return carrier.drop()
    catalog = catalog_of(entry.festival_id)
    sender, when = catalog.restaurant_title, catalog.slots[entry.slot_id].day_sitting.title
    parcel = templates.packed(
        templates.UPDATE, _of_place(entry), sender=sender, reference="", when=when
    )
    return carrier.carry(entry, Aside.WAITLIST, parcel)


def _waiting(entry_id: int) -> WaitlistEntry | None:
    return WaitlistEntry.objects.filter(pk=entry_id, state=WaitlistEntry.State.WAITING).first()


def _of(reservations: list[Reservation]) -> Wording:
    label = Text("{reference}: {when}", "{when}")
    links = [
        (label.fill(reference=each.reference, when=each.when.title), manage_url(each))
        for each in sorted(reservations, key=lambda each: each.when.starts_at, reverse=True)
    ]
    return Wording(title_of(Aside.LINKS), [_WHY], [], links, [])


def _of_place(entry: WaitlistEntry) -> Wording:
    slot = catalog_of(entry.festival_id).slots[entry.slot_id]
    facts = [
        (Text("Sitting", "时段"), slot.day_sitting.title),
        (Text("Seating", "座位"), slot.seating.title),
        (Text("Guests", "人数"), Text(str(entry.wishes["partySize"]))),
    ]
    link = (Text("See or leave the list", "查看或退出候补"), waitlist_url(entry))
    return Wording(title_of(Aside.WAITLIST), [_PROMISE], facts, [link], [])


def _letter(words: Wording) -> Letter:
    return Letter(str(words.heading), words.heading, words.paragraphs, words.facts, words.links)
