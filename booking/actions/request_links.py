"""Sending a guest their own links, when someone asks with their phone."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.guests.lookup import WINDOW, too_many_tries
from booking.guests.rations import Ration
from booking.messages.links import dispatch_links, dispatch_waitlist_link
from booking.models import Reservation, WaitlistEntry
from booking.stock.limits import take_turns
from festivals.catalog import Catalog
from festivals.typed import read_phone

ASKS = Ration("links", WINDOW, {"phone": 3, "address": 40})
# The form has no CSRF token, by which a second press could be known.
_PRESSES = Ration("presses", dt.timedelta(seconds=30), {"phone": 1})


@transaction.atomic
def mail_links(catalog: Catalog, *, phone: str, address: str) -> None:
    """Send a guest their own links. The asker learns nothing, not even whether there are any."""
    number = read_phone(phone, catalog.restaurant.country)
    take_turns(address, number)
    if ASKS.used_up(phone=number, address=address):
        raise too_many_tries(catalog)
    ASKS.count(phone=number, address=address)
    if _PRESSES.used_up(phone=number):
        return
    _PRESSES.count(phone=number)
    dispatch_links(list(Reservation.objects.standing().filter(phone=number)))
    waiting = WaitlistEntry.objects.filter(phone=number, state=WaitlistEntry.State.WAITING)
    for entry in waiting.filter(slot__day_sitting__day__date__gte=now().date()):
        dispatch_waitlist_link(entry)
