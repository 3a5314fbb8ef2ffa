"""What is left. Always counted in PostgreSQL, and a lapsed hold never counts."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import connection
from django.db.models import Q, Sum
from django.utils.timezone import now

from booking.models import Claim
from festivals.catalog import Catalog
from festivals.models import AddOn, DaySitting


@dataclass(frozen=True)
class Level:
    """One slot's tables."""

    tables: int
    kept_back: int
    used: int
    desk: int  # of those used, booked by staff
    held: int  # of those used, not yet confirmed
    sold_whole: bool

    def left(self, *, staff: bool = False) -> int:
        """Staff use the tables kept back first, and guests see what is left without them."""
        still_kept = 0 if staff else max(0, self.kept_back - self.desk)
        free = max(0, self.tables - self.used - still_kept)
        return 0 if self.sold_whole and free < self.tables else free


_LEVELS = """
    SELECT slot.id, tables, kept_back, coalesce(used, 0), coalesce(desk, 0), coalesce(held, 0)
    FROM festivals_slot slot, LATERAL (
        SELECT sum(quantity) used, sum(desk) desk, sum(quantity) FILTER (WHERE held) held
        FROM booking_claim WHERE slot_id = slot.id AND (until IS NULL OR until > %s)
    ) claims
    WHERE slot.id = ANY(%s::bigint[])
"""


def levels(catalog: Catalog, slot_ids: Iterable[int] | None = None) -> dict[int, Level]:
    """The level of these slots, or of all the festival's, in one query."""
    ids = ",".join(map(str, catalog.slots if slot_ids is None else slot_ids))
    with connection.cursor() as cursor:
        cursor.execute(_LEVELS, [now(), f"{{{ids}}}"])
        return {
            pk: Level(tables, kept, used, desk, held, catalog.slots[pk].seating.sold_whole)
            for pk, tables, kept, used, desk, held in cursor.fetchall()
        }


def bookable_sittings(catalog: Catalog) -> list[DaySitting]:
    """Those that are open, and before their cut-off."""
    terms, moment = catalog.terms(), now()
    sittings = catalog.day_sittings.values()
    return [each for each in sittings if not each.closed and moment < terms.cutoff(each.starts_at)]


def add_ons_left(ids: Iterable[int]) -> dict[int, int]:
    """What is left of each of these that has a limit."""
    limits = dict(AddOn.objects.filter(pk__in=ids).exclude(stock=None).values_list("id", "stock"))
    used = add_ons_used(limits)
    return {pk: (stock or 0) - used.get(pk, 0) for pk, stock in limits.items()}


def add_ons_used(ids: Iterable[int]) -> dict[int, int]:
    claims = Claim.objects.filter(Q(until=None) | Q(until__gt=now()), add_on__in=list(ids))
    return dict(claims.values_list("add_on").annotate(Sum("quantity")))
