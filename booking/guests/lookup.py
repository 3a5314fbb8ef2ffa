"""How a guest reaches a reservation: by its private link, or by its reference and phone."""

import datetime as dt
import re

from django.db import transaction
from django.utils.timezone import now

from booking.guests.references import reference_parts
from booking.guests.tidying import plan_tidying
from booking.models import FailedLookup, Reservation, WaitlistEntry
from booking.stock.limits import fingerprint, take_turns
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text
from festivals.typed import read_phone
from tenants.prepared import objects, rows

WINDOW = dt.timedelta(minutes=15)
MOST_MISSES = 10

TOKEN = re.compile(r"[\w-]{16,32}", re.ASCII)
_MISSES = """
    SELECT key, count(*) FROM booking_failedlookup WHERE key IN (%s, %s) AND at > %s GROUP BY key
"""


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
        keys = throttle(catalog, address, end, MOST_MISSES)
        for reservation in objects(
            Reservation, "phone = %s AND reference LIKE %s ORDER BY id DESC", number, f"%-{end}"
        ):
            if start in ("", reference_parts(reservation.reference)[0]):
                return reservation
        count_tries(keys)
    raise _not_found()


def throttle(catalog: Catalog, address: str, subject: str, most: int) -> list[str]:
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


def count_tries(keys: list[str]) -> None:
    FailedLookup.objects.bulk_create(FailedLookup(key=key) for key in keys)
    plan_tidying()


def find_entry(token: str) -> WaitlistEntry:
    for entry in WaitlistEntry.objects.filter(token=token) if TOKEN.fullmatch(token) else ():
        return entry
    raise Refusal(Code.NOT_FOUND, Text("This link leads to no waitlist.", "此链接无效。"))
