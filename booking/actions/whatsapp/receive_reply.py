"""A guest's message to the restaurant's connected number."""

import datetime as dt
import hashlib
import re
import unicodedata

from django.db import transaction
from django.utils.timezone import now

from booking.messages.notices import coming_payload
from booking.models import Reply, Reservation, Status, Stop

_STOP = {"stop", "stopall", "unsubscribe", "berhenti", "退订", "退訂", "停止"}
_START = {"start", "unstop", "mula", "订阅", "訂閱"}


@transaction.atomic
def receive_reply(
    *, whatsapp_id: str, phone: str, text: str, payload: str, at: dt.datetime
) -> None:
    """STOP, START and “We are coming” look after themselves. Anything else waits for the desk."""
    theirs = list(Reservation.objects.filter(phone=phone).order_by("-pk")) if phone else []
    answered = next((each for each in theirs if coming_payload(each) == payload), None)
    ahead = [each for each in theirs if each.upcoming and each.when.ends_at > now()]
    about = answered or min(ahead, key=lambda each: each.when.starts_at, default=None)
    reply, is_new = Reply.objects.get_or_create(
        key=hashlib.sha256(whatsapp_id.encode()).hexdigest(),
        defaults={
            "phone": phone,
            "reservation": about or next(iter(theirs), None),
            "text": text.replace("\0", ""),
            "at": at,
        },
    )
    if not is_new:
        return
    word = re.sub(r"\W", "", unicodedata.normalize("NFKC", text)).casefold()
    if phone and word in _STOP | _START:
        _decide(phone, stopped=word in _STOP, at=at)
    elif answered and answered.status in (Status.CONFIRMED, Status.SEATED):
        Reservation.objects.filter(pk=answered.pk).update(coming_to=answered.day_sitting_id)
    else:  # as when they say that they are coming to what has been moved or cancelled since
        return
    reply.done_at = now()
    reply.save(update_fields=["done_at"])


def _decide(phone: str, *, stopped: bool, at: dt.datetime) -> None:
    """The later word stands, whichever arrives first."""
    Stop.objects.get_or_create(phone=phone, defaults={"stopped": stopped, "at": at})
    Stop.objects.filter(phone=phone, at__lte=at).update(stopped=stopped, at=at)
