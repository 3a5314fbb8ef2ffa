"""Anyone can type another's email, so mail about unpaid online bookings is rationed."""

import datetime as dt

from booking.actors import BY_STAFF
from booking.guests.rations import Ration
from booking.messages.channels import Guest
from booking.messages.letter import Letter, send
from booking.messages.records import Aside, recorded
from booking.messages.wording import Notice
from booking.models import Message, Reservation
from booking.payments.ledger import balance
from festivals.catalog import catalog_of

_LETTERS = Ration("letters", dt.timedelta(days=1), {"mailbox": 10})


def may_write_to(guest: Guest) -> bool:
    return is_vouched_for(guest) or not _LETTERS.used_up(mailbox=_mailbox(guest.email))


def write_to(guest: Guest, what: Notice | Aside, letter: Letter, *, note: str = "") -> bool:
    """Call it from a job. False if the mailbox has had its share."""
    rationed, mailbox = not is_vouched_for(guest), _mailbox(guest.email)
    if rationed and _LETTERS.used_up(mailbox=mailbox):
        return False
    with recorded(guest, what, Message.Channel.EMAIL, to=guest.email, note=note) as message:
        send(catalog_of(guest.festival_id), letter, to=message.to, key=message.key)
    if rationed:
        _LETTERS.count(mailbox=mailbox)
    return True


def is_vouched_for(guest: Guest) -> bool:
    """By staff, who typed it, or by money."""
    if guest.channel in BY_STAFF:
        return True
    return isinstance(guest, Reservation) and bool(balance(guest).paid)


def _mailbox(email: str) -> str:
    """Many spellings reach one inbox: in any case, with dots, or with a tag after a plus."""
    name, _, domain = email.casefold().rpartition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"
