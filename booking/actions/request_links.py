"""Mailing a guest their own links, when someone asks with their phone."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.guests.lookup import WINDOW, too_many_tries
from booking.guests.rations import Ration
from booking.messages.links import send_links, send_waitlist_link
from booking.models import Reservation, WaitlistEntry
from booking.stock.limits import take_turns
from festivals.catalog import Catalog
from festivals.typed import read_phone
from tenants.jobs.queue import enqueue

ASKS = Ration("links", WINDOW, {"phone": 3, "address": 40})
# The form has no CSRF token, by which a second press could be known.
_PRESSES = Ration("presses", dt.timedelta(seconds=30), {"phone": 1})


@transaction.atomic
def mail_links(catalog: Catalog, *, phone: str, address: str) -> None:
    """Mail a guest their own links. The asker learns nothing, not even whether there are any."""
    number = read_phone(phone, catalog.restaurant.country)
    take_turns(address, number)
    if ASKS.used_up(phone=number, address=address):
        raise too_many_tries(catalog)
    ASKS.count(phone=number, address=address)
    if _PRESSES.used_up(phone=number):
        return
    _PRESSES.count(phone=number)
    theirs = Reservation.objects.standing().filter(phone=number).exclude(email="")
    by_email: dict[str, list[int]] = {}
    for pk, email in theirs.values_list("pk", "email"):
        by_email.setdefault(email.casefold(), []).append(pk)
    for ids in by_email.values():
        enqueue(send_links, reservation_ids=ids)
    waiting = WaitlistEntry.objects.filter(phone=number, state=WaitlistEntry.State.WAITING)
    for entry in waiting.filter(slot__day_sitting__day__date__gte=now().date()).exclude(email=""):
        enqueue(send_waitlist_link, entry_id=entry.pk)
