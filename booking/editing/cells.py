"""Saving the grid. Each edit says what its author saw, so that nobody's work is lost unseen."""

import datetime as dt
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from django.db.models import Q
from django.utils.translation import gettext as _

from booking.actors import Actor
from booking.editing.editing import editing
from booking.editing.objections import Objection, place_name, refuse_if
from festivals.catalog import Catalog
from festivals.models import DaySitting, Slot

Place = tuple[int, ...]  # the ids of a day, a sitting and, for a count, a seating
Value = TypeVar("Value")

MOST_TABLES = 999


class Count(NamedTuple):
    tables: int = 0
    kept_back: int = 0


class Hours(NamedTuple):
    """How a sitting runs on one day."""

    starts: dt.time
    ends: dt.time
    closed: bool = False
    reason: str = ""
    reason_zh: str = ""


@dataclass(frozen=True)
class Edit[Value]:
    seen: Value
    wanted: Value

    def clashes_with(self, present: Value) -> bool:
        return present not in (self.seen, self.wanted)


class Sheet:
    """A catalog as the grid shows it: every day has every sitting, if only with no tables."""

    def __init__(self, catalog: Catalog) -> None:
        self.days = {day.pk: day for day in catalog.days.values()}
        self.sittings = {sitting.pk: sitting for sitting in catalog.sittings.values()}
        self.seatings = {seating.pk: seating for seating in catalog.seatings.values()}
        self.served: dict[Place, DaySitting] = {
            (each.day_id, each.sitting_id): each for each in catalog.day_sittings.values()
        }
        self.slots: dict[Place, Slot] = {
            (slot.day_sitting.day_id, slot.day_sitting.sitting_id, slot.seating_id): slot
            for slot in catalog.slots.values()
        }

    def has(self, place: Place) -> bool:
        axes: list[Mapping[int, object]] = [self.days, self.sittings, self.seatings]
        return all(pk in axis for pk, axis in zip(place, axes, strict=False))

    def name(self, place: Place) -> str:
        seating = [self.seatings[pk] for pk in place[2:]]
        return place_name(self.days[place[0]], self.sittings[place[1]], *seating)

    def count(self, place: Place) -> Count:
        slot = self.slots.get(place)
        return Count(slot.tables, slot.kept_back) if slot else Count()

    def hours(self, place: Place) -> Hours:
        when, usual = self.served.get(place), self.sittings[place[1]]
        if when is None:
            return Hours(usual.starts, usual.ends)
        return Hours(when.starts_at.time(), when.ends_at.time(), when.closed, *when.closed_text)


def save_grid(
    festival_id: int,
    *,
    counts: Mapping[Place, Edit[Count]],
    hours: Mapping[Place, Edit[Hours]],
    actor: Actor,
) -> None:
    """Make all of these edits or none. A closed sitting keeps its tables, to reopen with."""
    with editing(festival_id, actor=actor) as catalog:
        sheet = Sheet(catalog)
        if not all(map(sheet.has, [*counts, *hours])):
            gone = _("A colleague has deleted a day, sitting or seating that you changed.")
            raise Objection(gone)
        wanted = {place[:2]: sheet.hours(place[:2]) for place in counts}
        wanted |= {place: edit.wanted for place, edit in hours.items()}
        refuse_if([*_hours_objections(sheet, hours), *_count_objections(sheet, counts, wanted)])
        rows = _write_hours(sheet, wanted)
        _write_counts(sheet, rows, counts)
        _forget_unserved([row.pk for row in rows.values()])


def _hours_objections(sheet: Sheet, hours: Mapping[Place, Edit[Hours]]) -> Iterator[Objection]:
    for place, edit in hours.items():
        if edit.clashes_with(present := sheet.hours(place)):
            message = (
                _("A colleague has just closed %(place)s. Save again to replace their edit.")
                if present.closed
                else _(
                    "A colleague has just set %(place)s to %(hours)s. "
                    "Save again to replace their edit."
                )
            )
            span = f"{present.starts:%H:%M}–{present.ends:%H:%M}"
            yield Objection(
                message % {"place": sheet.name(place), "hours": span}, place, stale=True
            )


def _count_objections(
    sheet: Sheet, counts: Mapping[Place, Edit[Count]], hours: Mapping[Place, Hours]
) -> Iterator[Objection]:
    for place, edit in counts.items():
        present, stale = sheet.count(place), False
        if hours[place[:2]].closed and edit.wanted.tables:
            message = _("%(place)s is closed. Open it before you give it tables.")
        elif edit.wanted.kept_back > edit.wanted.tables:
            message = _("%(place)s cannot keep back more tables than it has.")
        elif stale := edit.clashes_with(present):
            message = _(
                "A colleague has just set %(place)s to %(tables)d, with %(kept_back)d kept back. "
                "Save again to replace their edit."
            )
        else:
            continue
        facts = {"place": sheet.name(place), **present._asdict()}
        yield Objection(message % facts, place, stale=stale)


def _write_hours(sheet: Sheet, wanted: Mapping[Place, Hours]) -> dict[Place, DaySitting]:
    rows = {}
    for place, hours in wanted.items():
        usual = sheet.sittings[place[1]]
        own = (hours.starts, hours.ends) != (usual.starts, usual.ends)
        rows[place] = DaySitting(
            pk=sheet.served[place].pk if place in sheet.served else None,
            day_id=place[0],
            sitting_id=place[1],
            starts=hours.starts if own else None,
            ends=hours.ends if own else None,
            closed=hours.closed,
            closed_reason=hours.reason if hours.closed else "",
            closed_reason_zh=hours.reason_zh if hours.closed else "",
        )
    DaySitting.objects.bulk_create(
        rows.values(),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["starts", "ends", "closed", "closed_reason", "closed_reason_zh"],
    )
    return rows


def _write_counts(
    sheet: Sheet, rows: Mapping[Place, DaySitting], counts: Mapping[Place, Edit[Count]]
) -> None:
    slots = []
    for when, row in rows.items():
        for seating_id in sheet.seatings:
            place = (*when, seating_id)
            count = counts[place].wanted if place in counts else sheet.count(place)
            slots.append(Slot(day_sitting=row, seating_id=seating_id, **count._asdict()))
    Slot.objects.bulk_create(
        slots,
        update_conflicts=True,
        unique_fields=["day_sitting", "seating"],
        update_fields=["tables", "kept_back"],
    )


def _forget_unserved(ids: list[int]) -> None:
    """With no tables and nothing to say or remember, a sitting is simply not held that day."""
    waited_for = Slot.objects.filter(Q(tables__gt=0) | Q(waiting__isnull=False))
    bare = DaySitting.objects.filter(pk__in=ids, closed=False, starts=None, reservations=None)
    bare.exclude(pk__in=waited_for.values("day_sitting")).delete()
