"""The absolute addresses that guests are given. They outlive an unpublished page."""

import re

from booking.models import Reservation, Review, WaitlistEntry
from booking.stock.limits import fingerprint
from festivals.catalog import Catalog, catalog_of

LOOKUP_TOKEN = re.compile(r"(\d{1,18})~[0-9a-f]{32}", re.ASCII)


def page_url(catalog: Catalog, rest: str = "") -> str:
    return catalog.restaurant.url(f"/{catalog.festival.slug}/{rest}")


def confirm_url(review: Review) -> str:
    return page_url(review.catalog, f"review/{review.token}/")


def manage_url(reservation: Reservation, rest: str = "") -> str:
    return page_url(reservation.catalog, f"r/{reservation.token}/{rest}")


def lookup_token(reservation: Reservation) -> str:
    """What a reference and phone get in place of the private token, and is replaced with it."""
    return f"{reservation.pk}~{fingerprint(f'lookup {reservation.token}')}"


def lookup_url(reservation: Reservation, rest: str = "") -> str:
    """For wherever the holder of a reference and phone may see it, such as Stripe's page."""
    return page_url(reservation.catalog, f"r/{lookup_token(reservation)}/{rest}")


def family_token(reservation: Reservation) -> str:
    return f"{reservation.pk}~{fingerprint(f'family {reservation.token}')}"


def family_url(reservation: Reservation) -> str:
    """It only shows the meal, so it may go to a family's chat or a shared calendar."""
    return page_url(reservation.catalog, f"family/{family_token(reservation)}/")


def token_in_hand(reservation: Reservation) -> str:
    """The token that a page may repeat: the private one only to someone who came with it."""
    return reservation.token if reservation.opened_privately else lookup_token(reservation)


def holders_mark(token: str) -> str:
    """What a browser keeps, to show later that it has had this private link."""
    return fingerprint(f"holder {token}")[:20]


def payment_url(reservation: Reservation) -> str:
    return manage_url(reservation, "pay/")


def waitlist_url(entry: WaitlistEntry) -> str:
    return page_url(catalog_of(entry.festival_id), f"waitlist/{entry.token}/")
