"""What a phone may be sent. Anyone can type another's, and its owner can say STOP."""

import datetime as dt

from django.db.models import QuerySet
from django.utils.timezone import now

from booking.messages.channels import Guest, takes_whatsapp
from booking.models import Message, Reply, Reservation, Stop
from booking.payments.ledger import balance

MOST_A_DAY = 3  # to a phone that is not yet known to be the guest's


def has_stopped(phone: str) -> bool:
    return Stop.objects.filter(phone=phone, stopped=True).exists()


def is_guests_own(guest: Guest) -> bool:
    """By money, or by an answer from that phone."""
    paid = isinstance(guest, Reservation) and balance(guest).paid
    return bool(paid) or Reply.objects.filter(phone=guest.phone).exists()


def handed_over_today() -> QuerySet[Message]:
    """WhatsApp's day, like ours, is the last 24 hours."""
    today = Message.objects.filter(
        channel=Message.Channel.WHATSAPP, at__gt=now() - dt.timedelta(days=1)
    )
    return today.exclude(state__in=[Message.State.WAITING, Message.State.FAILED])


def has_had_its_share(phone: str) -> bool:
    return handed_over_today().filter(to=phone, rationed=True).count() >= MOST_A_DAY


def can_reach(guest: Guest) -> bool:
    if not takes_whatsapp(guest) or has_stopped(guest.phone):
        return False
    return is_guests_own(guest) or not has_had_its_share(guest.phone)
