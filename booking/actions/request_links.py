"""Mailing a guest their own links, when someone asks with their phone."""

from django.db import transaction

from booking.guests.lookup import count_tries, throttle
from booking.messages.links import send_links
from booking.models import Reservation
from festivals.catalog import Catalog
from festivals.typed import read_phone
from tenants.jobs.queue import enqueue

MOST_LINK_MAILS = 3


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
        enqueue(send_links, reservation_ids=ids)
