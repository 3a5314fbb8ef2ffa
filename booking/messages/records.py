"""Keeping each message as a row, whichever channel carries it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from django.db import transaction
from django.utils.timezone import now

from booking.messages.channels import Guest, list_unless_carried, unlist
from booking.messages.wording import HEADINGS, Notice, heading_of
from booking.models import Message, Reservation, Task
from festivals.text import Text
from tenants.jobs.running import current_job


class Aside(StrEnum):
    """A message that is no notice of how a booking stands."""

    LINKS = "links"
    CODE = "code"
    WAITLIST = "waitlist"
    PAPER = "paper"


_TITLES: dict[str, Text] = {
    **{notice.value: heading for notice, heading in HEADINGS.items()},
    Aside.LINKS: Text("Your bookings", "您的订位"),
    Aside.PAPER: Text("Quotation or pro-forma", "报价单或形式发票"),
    Aside.CODE: Text("Your code", "验证码"),
    Aside.WAITLIST: Text("You are on the waitlist", "已加入候补名单"),
}


def title_of(what: str, guest: Guest | None = None) -> Text:
    """As that guest read it: an order's notices do not speak of a table."""
    if isinstance(guest, Reservation) and what in Notice:
        return heading_of(Notice(what), guest)
    return _TITLES[what]


def whose(guest: Guest) -> dict[str, Guest]:
    return {"reservation" if isinstance(guest, Reservation) else "entry": guest}


@contextmanager
def recorded(
    guest: Guest, what: Notice | Aside, channel: Message.Channel, *, to: str, note: str = ""
) -> Iterator[Message]:
    """Send it inside this block, from a job. Each of that job's attempts has the same row."""
    [kind] = whose(guest)
    key = uuid.uuid5(current_job().uuid, f"{kind} {guest.pk} {what} {channel} {to}")
    message = Message(key=key, what=what, channel=channel, to=to, note=note, **whose(guest))
    # Written first, as a report can arrive before the carrier has answered.
    Message.objects.bulk_create(
        [message], update_conflicts=True, unique_fields=["key"], update_fields=["at"]
    )
    try:
        yield message
    except Exception:
        message.move_on(Message.State.FAILED)
        raise
    if message.move_on(Message.State.SENT):
        unlist(message)


def record_rationed(guest: Guest, what: Notice | Aside) -> None:
    """A mail that was held back, as its address has had its share."""
    state = {"state": Message.State.FAILED, "why": Message.Why.RATIONED}
    guest.messages.update_or_create(
        key=current_job().uuid,
        defaults={"what": what, "channel": Message.Channel.EMAIL, "to": guest.email, **state},
    )


@transaction.atomic
def report(key: uuid.UUID, state: Message.State, *, why: str = "") -> None:
    """What its carrier says became of a message. The desk hears of one that did not arrive."""
    message = Message.objects.filter(key=key).first()
    if not (message and message.move_on(state, why=why)):
        return
    message.state = state
    if not message.is_lost:
        unlist(message)
        return
    # Locked, or two channels that fail together would each leave it to the other.
    locked = Reservation.objects.select_for_update(no_key=True, of=["self"])
    if not (reservation := locked.filter(messages=message).first()):
        return
    notice = message.what if message.what in Notice else ""
    if message.channel == Message.Channel.EMAIL:
        if reservation.email != message.to:
            return
        # One wrong address is one thing to put right, however many mails it has cost.
        reservation.tasks.filter(kind=Task.Kind.BOUNCED, done_at=None).update(done_at=now())
        Task.open(reservation, Task.Kind.BOUNCED, about=notice, note=message.to)
    if notice and reservation.phone:
        list_unless_carried(reservation, notice, message.note, lost_by=message.channel)
