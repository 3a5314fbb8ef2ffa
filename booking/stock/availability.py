"""What is left. Always counted in PostgreSQL, and a lapsed hold never counts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q, Sum
from django.utils.timezone import now

from booking.models import Claim
from festivals.catalog import Catalog
from festivals.models import DaySitting
from tenants.prepared import rows


class Level(NamedTuple):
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
    whole = catalog.slots_sold_whole
    return {
        pk: Level(tables, kept, used, desk, held, pk in whole)
        for pk, tables, kept, used, desk, held in rows(_LEVELS, [now(), f"{{{ids}}}"])
    }


class Tally:
    """Levels for one search, counted when first needed: the nearest few sittings usually do."""

    FIRST_FEW = 4

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.levels: dict[int, Level] = {}
        self._counted: set[int] = set()

    def each(self, sittings: Sequence[DaySitting]) -> Iterator[DaySitting]:
        """These sittings, each with its slots in `levels` by the time that it is given."""
        for batch in (sittings[: self.FIRST_FEW], sittings[self.FIRST_FEW :]):
            if new := [each for each in batch if each.pk not in self._counted]:
                slots = [slot.pk for each in new for slot in self.catalog.slots_of(each).values()]
                self.levels |= levels(self.catalog, slots)
                self._counted.update(each.pk for each in new)
            yield from batch

    def left(self, day_sitting: DaySitting, seating: str, *, staff: bool = False) -> int:
        slot = self.catalog.slots_of(day_sitting).get(seating)
        level = self.levels.get(slot.pk) if slot else None
        return level.left(staff=staff) if level else 0

    def with_room(
        self, sittings: Sequence[DaySitting], seating: str, tables: int
    ) -> Iterator[DaySitting]:
        return (each for each in self.each(sittings) if self.left(each, seating) >= tables)


def bookable_sittings(catalog: Catalog) -> list[DaySitting]:
    """Those that are open, and before their cut-off."""
    terms, moment = catalog.terms(), now()
    sittings = catalog.day_sittings.values()
    return [each for each in sittings if not each.closed and moment < terms.cutoff(each.starts_at)]


_ADD_ONS_LEFT = """
    SELECT id, stock - (
        SELECT coalesce(sum(quantity), 0) FROM booking_claim
        WHERE add_on_id = add_on.id AND (until IS NULL OR until > %s)
    ) FROM festivals_addon add_on WHERE id = ANY(%s::bigint[]) AND stock IS NOT NULL
"""


def add_ons_left(ids: Iterable[int]) -> dict[int, int]:
    """What is left of each of these that has a limit for the whole festival."""
    return dict(rows(_ADD_ONS_LEFT, [now(), list(ids)]))


def add_ons_used(ids: Iterable[int]) -> dict[int, int]:
    claims = Claim.objects.filter(Q(until=None) | Q(until__gt=now()), add_on__in=list(ids))
    return dict(claims.values_list("add_on").annotate(Sum("quantity")))
