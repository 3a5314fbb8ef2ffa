"""How a guest reaches a reservation: by its private link, or by its reference and phone."""

import datetime as dt
import re
from collections.abc import Callable

from django.db import transaction
from django.utils.crypto import constant_time_compare

from booking.guests.links import LOOKUP_TOKEN, family_token, lookup_token
from booking.guests.rations import Ration
from booking.guests.references import reference_parts
from booking.models import Reservation, WaitlistEntry
from booking.stock.limits import take_turns
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text
from festivals.typed import read_phone
from tenants.prepared import objects

WINDOW = dt.timedelta(minutes=15)
MISSES = Ration("misses", WINDOW, {"reference": 10, "phone": 20, "address": 10})

TOKEN = re.compile(r"[\w-]{16,32}", re.ASCII)


def _not_found() -> Refusal:
    message = Text(
        "No reservation has this reference and phone number.", "找不到与此编号和电话相符的预订。"
    )
    return Refusal(Code.NOT_FOUND, message)


def by_token(token: str) -> Reservation:
    """By its private link or its lookup link. `opened_privately` says which."""
    if TOKEN.fullmatch(token):
        for reservation in objects(Reservation, "token = %s", token):
            reservation.opened_privately = True
            return reservation
    return _by_derived(token, lookup_token)


def by_family_token(token: str) -> Reservation:
    return _by_derived(token, family_token)


def _by_derived(token: str, token_of: Callable[[Reservation], str]) -> Reservation:
    if found := LOOKUP_TOKEN.fullmatch(token):
        for reservation in objects(Reservation, "id = %s", int(found[1])):
            if constant_time_compare(token, token_of(reservation)):
                return reservation
    raise Refusal(Code.NOT_FOUND, Text("This link leads to no reservation.", "此链接无效。"))


def by_reference(catalog: Catalog, *, reference: str, phone: str, address: str) -> Reservation:
    """A wrong phone and an unknown reference look the same. Call it outside a transaction.

    A reference's end will do alone, as its start is no secret. Misses are counted by the end, so
    that a second way to write it gives no more tries.

    To guess, one must know the reference or the phone, so those are what too many misses shut.
    Strangers share an address, so there the right pair still works.
    """
    number = read_phone(phone, catalog.restaurant.country)
    start, end = reference_parts(reference)
    whose = {"reference": end, "phone": number, "address": address}
    with transaction.atomic():
        take_turns(end, number)
        used_up = MISSES.used_up(**whose)
        if used_up - {"address"}:
            raise too_many_tries(catalog)
        for reservation in objects(
            Reservation, "phone = %s AND reference LIKE %s ORDER BY id DESC", number, f"%-{end}"
        ):
            if start in ("", reference_parts(reservation.reference)[0]):
                return reservation
        MISSES.count(**whose)
    raise too_many_tries(catalog) if used_up else _not_found()


def too_many_tries(catalog: Catalog) -> Refusal:
    message = Text(
        "Too many tries. Check the reference and phone, and wait 15 minutes. "
        "Or use the link that we sent you, or call {phone}.",
        "尝试次数过多。请核对编号和电话，15分钟后再试；或使用我们发给您的链接，或致电 {phone}。",
    )
    return Refusal(Code.RATE_LIMITED, message.fill(phone=catalog.phone))


def find_entry(token: str) -> WaitlistEntry:
    for entry in WaitlistEntry.objects.filter(token=token) if TOKEN.fullmatch(token) else ():
        if entry.reservation:  # this link is as private as that of its offer
            entry.reservation.opened_privately = True
        return entry
    raise Refusal(Code.NOT_FOUND, Text("This link leads to no waitlist.", "此链接无效。"))
