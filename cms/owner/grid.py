"""The grid's rows. There are over a thousand inputs, which the template engine fills too slowly."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from html import escape
from typing import Any, NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from booking.editing.cells import Place, Sheet
from booking.editing.objections import Objection
from booking.stock.availability import Level, levels
from cms.owner.forms.grid import hours_json, place_key
from festivals.catalog import Catalog
from festivals.models import Day
from festivals.text import date_text

_HOURS = (
    '<td colspan="{span}" class="hours{flag}"><button type="button" id="h-{key}" '
    'aria-labelledby="d-{0} s-{1} h-{key}" aria-haspopup="dialog"></button>'
    '<input type="hidden" name="hours-{key}" value="{value}" data-seen="{seen}"></td>'
)
_CELL = (
    '<td class="cell{flag}" data-place="{key}" data-seen="{seen}">'
    '<input name="tables-{key}" value="{tables}" inputmode="numeric" '
    'aria-labelledby="d-{0} s-{1} c-{1}-{2} is-tables">'
    '<input name="kept-{key}" value="{kept}" inputmode="numeric" '
    'aria-labelledby="d-{0} s-{1} c-{1}-{2} is-kept">{level}</td>'
)


class Row(NamedTuple):
    day: Day
    date: str
    hours: SafeString
    cells: SafeString


class GridRows:
    """`typed` is what a refused form sent, which is shown again in place of what is stored."""

    def __init__(
        self, catalog: Catalog, typed: Mapping[str, Any], objections: Sequence[Objection]
    ) -> None:
        self.sheet, self.levels, self.typed = Sheet(catalog), levels(catalog), typed
        self.faulty = {each.place for each in objections}
        self.stale = {each.place for each in objections if each.stale}
        self.describe = cache(_describe)
        self.sittings, self.seatings = self.sheet.sittings.values(), self.sheet.seatings.values()

    def rows(self) -> Iterator[Row]:
        for day in self.sheet.days.values():
            whens = [(day.pk, pk) for pk in self.sheet.sittings]
            cells = [(*when, pk) for when in whens for pk in self.sheet.seatings]
            yield Row(
                day,
                date_text(day.date).for_staff(),
                SafeString("".join(map(self._hours, whens))),
                SafeString("".join(map(self._cell, cells))),
            )

    def totals(self) -> dict[str, int]:
        counted = self.levels.values()
        return {
            "tables": sum(level.tables for level in counted),
            "sold": sum(level.used - level.held for level in counted),
            "held": sum(level.held for level in counted),
            "left": sum(level.left(staff=True) for level in counted),
        }

    def _common(self, place: Place, stored: str) -> dict[str, str]:
        key = place_key(place)
        seen = stored if place in self.stale else self.typed.get(f"seen-{key}", stored)
        return {"key": key, "seen": escape(seen), "flag": " faulty" * (place in self.faulty)}

    def _hours(self, place: Place) -> str:
        stored = hours_json(self.sheet.hours(place))
        common = self._common(place, stored)
        value = escape(self.typed.get(f"hours-{common['key']}", stored))
        return _HOURS.format(*place, span=len(self.seatings), value=value, **common)

    def _cell(self, place: Place) -> str:
        count, slot = self.sheet.count(place), self.sheet.slots.get(place)
        common = self._common(place, f"{count.tables},{count.kept_back}")
        key = common["key"]
        return _CELL.format(
            *place,
            tables=escape(str(self.typed.get(f"tables-{key}", count.tables or ""))),
            kept=escape(str(self.typed.get(f"kept-{key}", count.kept_back or ""))),
            level=self.describe(self.levels.get(slot.pk) if slot else None),
            **common,
        )


def _describe(level: Level | None) -> str:
    if not (level and level.tables):
        return ""
    left = level.left(staff=True)
    lines = [
        _("%(count)d left") % {"count": left},
        _("%(sold)d sold, %(held)d held") % {"sold": level.used - level.held, "held": level.held},
        *([_("%(count)d kept back") % {"count": level.kept_back}] if level.kept_back else []),
    ]
    state = "full" if not left else "selling" if level.used else "unsold"
    return f'<p class="{state}">{"".join(f"<span>{escape(line)}</span>" for line in lines)}</p>'
