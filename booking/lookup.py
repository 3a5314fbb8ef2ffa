"""How a guest reaches a reservation: by its private link, or by its reference and phone."""

import datetime as dt
import re

from django.db import transaction
from django.utils.timezone import now

from booking.limits import fingerprint, take_turns
from booking.mail.links import send_links
from booking.models import Miss, Reservation
from booking.references import reference_parts
from booking.tidying import plan_tidying
from festivals.catalog import Catalog
from festivals.phones import read_phone
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.jobs.queue import enqueue
from tenants.prepared import objects, rows

WINDOW = dt.timedelta(minutes=15)
MOST_MISSES = 10
MOST_LINK_MAILS = 3

TOKEN = re.compile(r"[\w-]{16,32}", re.ASCII)
_MISSES = "SELECT key, count(*) FROM booking_miss WHERE key IN (%s, %s) AND at > %s GROUP BY key"


def _not_found() -> Refusal:
    message = Text(
        "No reservation has this reference and phone number.", "找不到与此编号和电话相符的预订。"
    )
    return Refusal(Code.NOT_FOUND, message)


def by_token(token: str) -> Reservation:
    if TOKEN.fullmatch(token):
        for reservation in objects(Reservation, "token = %s", token):
            return reservation
    raise Refusal(Code.NOT_FOUND, Text("This link leads to no reservation.", "此链接无效。"))


def by_reference(catalog: Catalog, *, reference: str, phone: str, address: str) -> Reservation:
    """A wrong phone and an unknown reference look the same. Call it outside a transaction.

    A reference's end will do alone, as its start is no secret. Misses are counted by the end, so
    that a second way to write it gives no more tries.
    """
    number = read_phone(phone, catalog.restaurant.country)
    start, end = reference_parts(reference)
    with transaction.atomic():
        keys = _throttle(catalog, address, end, MOST_MISSES)
        for reservation in objects(
            Reservation, "phone = %s AND reference LIKE %s ORDER BY id DESC", number, f"%-{end}"
        ):
            if start in ("", reference_parts(reservation.reference)[0]):
                return reservation
        _count(keys)
    raise _not_found()


@transaction.atomic
def mail_links(catalog: Catalog, *, phone: str, address: str) -> None:
    """Mail a guest their own links. The asker learns nothing, not even whether there are any."""
    number = read_phone(phone, catalog.restaurant.country)
    _count(_throttle(catalog, address, number, MOST_LINK_MAILS))
    theirs = Reservation.objects.standing().filter(phone=number).exclude(email="")
    by_email: dict[str, list[int]] = {}
    for pk, email in theirs.values_list("pk", "email"):
        by_email.setdefault(email.casefold(), []).append(pk)
    for ids in by_email.values():
        enqueue(send_links, reservation_ids=ids)


def _throttle(catalog: Catalog, address: str, subject: str, most: int) -> list[str]:
    keys = [fingerprint(address), fingerprint(subject)]
    take_turns(*keys)
    counts = dict(rows(_MISSES, [*keys, now() - WINDOW]))
    if counts.get(keys[0], 0) >= MOST_MISSES or counts.get(keys[1], 0) >= most:
        message = Text(
            "Too many tries. Wait 15 minutes, use the link in your email, or call {phone}.",
            "尝试次数过多。请等15分钟，或使用电邮中的链接，或致电 {phone}。",
        )
        raise Refusal(Code.RATE_LIMITED, message.fill(phone=catalog.phone))
    return keys


def _count(keys: list[str]) -> None:
    Miss.objects.bulk_create(Miss(key=key) for key in keys)
    plan_tidying()
