"""The rows of the owner's grid: each day's hours, and each slot's tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from booking.editing.cells import Place, Sheet
from booking.editing.objections import Objection
from booking.stock.availability import Level, levels
from cms.owner.forms.grid import hours_json, place_key
from festivals.catalog import Catalog
from festivals.models import Day
from festivals.refusals import Refusal
from festivals.text import date_text


class Row(NamedTuple):
    day: Day
    date: str
    hours: list[dict[str, Any]]
    cells: list[dict[str, Any]]


class GridRows:
    """`typed` is what a refused form sent, which is shown again in place of what is stored."""

    def __init__(
        self, catalog: Catalog, typed: Mapping[str, Any], objections: Sequence[Refusal]
    ) -> None:
        self.sheet, self.levels, self.typed = Sheet(catalog), levels(catalog), typed
        self.open = [pk for pk, slot in catalog.slots.items() if not slot.day_sitting.closed]
        placed = [each for each in objections if isinstance(each, Objection)]
        self.faulty = {each.place for each in placed}
        self.stale = {each.place for each in placed if each.stale}
        self.sittings, self.seatings = self.sheet.sittings.values(), self.sheet.seatings.values()

    def rows(self) -> Iterator[Row]:
        for day in self.sheet.days.values():
            whens = [(day.pk, pk) for pk in self.sheet.sittings]
            cells = [(*when, pk) for when in whens for pk in self.sheet.seatings]
            yield Row(
                day,
                date_text(day.date).for_staff(),
                list(map(self._hours, whens)),
                list(map(self._cell, cells)),
            )

    def totals(self) -> dict[str, int]:
        counted = [level for pk in self.open if (level := self.levels.get(pk))]
        return {
            "tables": sum(level.tables for level in counted),
            "sold": sum(level.used - level.held for level in counted),
            "held": sum(level.held for level in counted),
            "left": sum(level.left(staff=True) for level in counted),
        }

    def _common(self, place: Place, stored: str) -> dict[str, Any]:
        key = place_key(place)
        seen = stored if place in self.stale else self.typed.get(f"seen-{key}", stored)
        return {"key": key, "sitting": place[1], "seen": seen, "faulty": place in self.faulty}

    def _hours(self, place: Place) -> dict[str, Any]:
        stored = hours_json(self.sheet.hours(place))
        value = self.typed.get(f"hours-{place_key(place)}", stored)
        return self._common(place, stored) | {"value": value}

    def _cell(self, place: Place) -> dict[str, Any]:
        count, slot, key = self.sheet.count(place), self.sheet.slots.get(place), place_key(place)
        return self._common(place, f"{count.tables},{count.kept_back}") | {
            "label": "d-{0} s-{1} c-{1}-{2}".format(*place),  # the ids of its headings
            "tables": self.typed.get(f"tables-{key}", count.tables or ""),
            "kept": self.typed.get(f"kept-{key}", count.kept_back or ""),
            **_describe(self.levels.get(slot.pk) if slot else None),
        }


def _describe(level: Level | None) -> dict[str, Any]:
    if not (level and level.tables):
        return {}
    left = level.left(staff=True)
    lines = [
        _("%(count)d left") % {"count": left},
        _("%(sold)d sold, %(held)d held") % {"sold": level.used - level.held, "held": level.held},
        *([_("%(count)d kept back") % {"count": level.kept_back}] if level.kept_back else []),
    ]
    return {"lines": lines, "state": "full" if not left else "selling" if level.used else "unsold"}
