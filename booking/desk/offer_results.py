"""What each offer has cost and brought, in the bookings that stand."""

from decimal import Decimal
from typing import NamedTuple

from django.db.models import Count, F, Sum

from booking.models import Extra, Reservation
from booking.ordering.quotes import LineKind
from festivals.catalog import Catalog
from festivals.models import Offer
from festivals.prices import ZERO


class OfferResult(NamedTuple):
    offer: Offer
    cost: Decimal  # before service and tax; a gift counts at its price
    bookings: int = 0
    brought: Decimal = ZERO  # the bookings' totals


def offer_results(catalog: Catalog) -> list[OfferResult]:
    if not catalog.offers:
        return []
    standing = Reservation.objects.standing().filter(claims__offer__in=list(catalog.offers))
    lines = Extra.objects.filter(kind=LineKind.OFFER, reservation__in=standing).order_by()
    off = dict(lines.values_list("offer").annotate(Sum("price")))
    worth = Sum(F("subtotal") + F("service") + F("tax"))
    groups = standing.values_list("claims__offer").order_by()
    figures = {pk: rest for pk, *rest in groups.annotate(Count("id"), it=worth)}
    return [
        OfferResult(offer, abs(off.get(pk, ZERO)), *figures.get(pk, ()))
        for pk, offer in catalog.offers.items()
    ]
