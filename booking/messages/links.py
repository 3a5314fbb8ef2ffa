"""Mail whose only job is to bring a guest their private links."""

from booking.guests.links import manage_url, waitlist_url
from booking.messages.letter import Letter
from booking.messages.mailboxes import may_write_to, write_to
from booking.messages.records import Aside, title_of
from booking.models import Reservation, WaitlistEntry
from festivals.catalog import catalog_of
from festivals.text import Text
from tenants.jobs.kinds import Lane, job


@job("mail.links", Lane.MESSAGES, seconds=90)
def send_links(*, reservation_ids: list[int]) -> None:
    """These reservations share one email address."""
    theirs = list(Reservation.objects.filter(pk__in=reservation_ids).exclude(email=""))
    if not theirs:
        return
    heading = title_of(Aside.LINKS)
    why = Text(
        "Someone asked for these on our page, with your phone number. They go only to you.",
        "有人在本店网页以您的电话号码查询订位。以下链接只发送给您。",
    )
    label = Text("{reference}: {when}", "{when}")
    buttons = [
        (label.fill(reference=each.reference, when=each.when.title), manage_url(each))
        for each in sorted(theirs, key=lambda each: each.when.starts_at, reverse=True)
    ]
    letter = Letter(str(heading), heading, [why], buttons=buttons)
    write_to(next(filter(may_write_to, theirs), theirs[0]), Aside.LINKS, letter)


@job("mail.waitlist_link", Lane.MESSAGES, seconds=90)
def send_waitlist_link(*, entry_id: int) -> None:
    for entry in WaitlistEntry.objects.filter(pk=entry_id, state=WaitlistEntry.State.WAITING):
        catalog = catalog_of(entry.festival_id)
        slot = catalog.slots[entry.slot_id]
        heading = title_of(Aside.WAITLIST)
        promise = Text(
            "If a table comes free, we will hold it for you and write at once. "
            "This is not a booking.",
            "一有空桌，我们会为您留位并立即通知。候补并非正式订位。",
        )
        letter = Letter(
            subject=str(heading),
            heading=heading,
            paragraphs=[promise],
            facts=[
                (Text("Sitting", "时段"), slot.day_sitting.title),
                (Text("Seating", "座位"), slot.seating.title),
                (Text("Guests", "人数"), Text(str(entry.wishes["partySize"]))),
            ],
            buttons=[(Text("See or leave the list", "查看或退出候补"), waitlist_url(entry))],
        )
        write_to(entry, Aside.WAITLIST, letter)
