"""The absolute addresses that guests are given. They outlive an unpublished page."""

from booking.models import Reservation, Review, WaitlistEntry
from festivals.catalog import Catalog, catalog_of


def page_url(catalog: Catalog, rest: str = "") -> str:
    return catalog.restaurant.url(f"/{catalog.festival.slug}/{rest}")


def confirm_url(review: Review) -> str:
    return page_url(review.catalog, f"review/{review.token}/")


def manage_url(reservation: Reservation, rest: str = "") -> str:
    return page_url(reservation.catalog, f"r/{reservation.token}/{rest}")


def payment_url(reservation: Reservation) -> str:
    return manage_url(reservation, "pay/")


def waitlist_url(entry: WaitlistEntry) -> str:
    return page_url(catalog_of(entry.festival_id), f"waitlist/{entry.token}/")
