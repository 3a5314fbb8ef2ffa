"""Keeping each message as a row, whichever channel carries it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from django.db import transaction
from django.utils.timezone import now

from booking.messages.wording import HEADINGS, Notice
from booking.models import Message, Reservation, Task, WaitlistEntry
from festivals.text import Text
from tenants.jobs.running import current_job

type Guest = Reservation | WaitlistEntry


class Aside(StrEnum):
    """A message that is no notice of how a booking stands."""

    LINKS = "links"
    CODE = "code"
    WAITLIST = "waitlist"


_TITLES: dict[str, Text] = {
    **{notice.value: heading for notice, heading in HEADINGS.items()},
    Aside.LINKS: Text("Your bookings", "您的订位"),
    Aside.CODE: Text("Your code", "验证码"),
    Aside.WAITLIST: Text("You are on the waitlist", "已加入候补名单"),
}


def title_of(what: str) -> Text:
    return _TITLES[what]


@contextmanager
def recorded(
    guest: Guest, what: Notice | Aside, channel: Message.Channel, *, to: str
) -> Iterator[Message]:
    """Send it inside this block, from a job. Each of that job's attempts has the same row."""
    whose = "reservation" if isinstance(guest, Reservation) else "entry"
    key = uuid.uuid5(current_job().uuid, f"{whose} {guest.pk} {what} {channel} {to}")
    message = Message(key=key, what=what, channel=channel, to=to, **{whose: guest})
    # Written first, as a report can arrive before the carrier has answered.
    Message.objects.bulk_create(
        [message], update_conflicts=True, unique_fields=["key"], update_fields=["at"]
    )
    try:
        yield message
    except Exception:
        message.move_on(Message.State.FAILED)
        raise
    message.move_on(Message.State.SENT)


@transaction.atomic
def report(key: uuid.UUID, state: Message.State) -> None:
    """What its carrier says became of a message. The desk hears of one that did not arrive."""
    message = Message.objects.filter(key=key).first()
    if not (message and message.move_on(state) and state == Message.State.BOUNCED):
        return
    reservation = message.reservation
    if reservation and reservation.email == message.to:
        # One wrong address is one thing to put right, however many mails it has cost.
        reservation.tasks.filter(kind=Task.Kind.BOUNCED, done_at=None).update(done_at=now())
        about = message.what if message.what in Notice else ""
        Task.open(reservation, Task.Kind.BOUNCED, about=about, note=message.to)
