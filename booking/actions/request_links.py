"""Mailing a guest their own links, when someone asks with their phone."""

import datetime as dt

from django.db import transaction
from django.utils.timezone import now

from booking.guests.lookup import count_tries, throttle
from booking.messages.links import send_links, send_waitlist_link
from booking.models import Reservation, WaitlistEntry
from festivals.catalog import Catalog
from festivals.typed import read_phone
from tenants.jobs.queue import enqueue, jobs_of

MOST_LINK_MAILS = 3
_A_SECOND_PRESS = dt.timedelta(seconds=30)


@transaction.atomic
def mail_links(catalog: Catalog, *, phone: str, address: str) -> None:
    """Mail a guest their own links. The asker learns nothing, not even whether there are any."""
    number = read_phone(phone, catalog.restaurant.country)
    count_tries(throttle(catalog, address, number, MOST_LINK_MAILS))
    theirs = Reservation.objects.standing().filter(phone=number).exclude(email="")
    by_email: dict[str, list[int]] = {}
    for pk, email in theirs.values_list("pk", "email"):
        by_email.setdefault(email.casefold(), []).append(pk)
    for ids in by_email.values():
        # The form has no CSRF token by which a second press could be known.
        lately = jobs_of(send_links).filter(due__gt=now() - _A_SECOND_PRESS)
        if not lately.filter(arguments__reservation_ids=ids).exists():
            enqueue(send_links, reservation_ids=ids)
    waiting = WaitlistEntry.objects.filter(phone=number, state=WaitlistEntry.State.WAITING)
    for entry in waiting.filter(slot__day_sitting__day__date__gte=now().date()).exclude(email=""):
        enqueue(send_waitlist_link, entry_id=entry.pk)
