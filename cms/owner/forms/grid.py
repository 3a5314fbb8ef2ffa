"""Reading the grid's form. The browser sends only what was changed, each with what was there.

`seen-<place>` comes with `hours-<place>`, or with `tables-<place>` and `kept-<place>`.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from booking.editing.cells import MOST_TABLES, Count, Edit, Hours, Place, Sheet
from booking.editing.objections import Objection
from cms.owner.forms.fields import Time, whole_number

_SEEN = re.compile(r"seen-([0-9]{1,18}(?:-[0-9]{1,18}){1,2})")


class HoursForm(forms.Form):
    starts = Time(label=_("Starts"))
    ends = Time(label=_("Ends"))
    closed = forms.BooleanField(label=_("Closed on this day"), required=False)
    reason = forms.CharField(label=_("Reason in English"), max_length=120, required=False)
    reason_zh = forms.CharField(label=_("Reason in Chinese"), max_length=60, required=False)


def place_key(place: Place) -> str:
    return "-".join(map(str, place))


def hours_json(hours: Hours) -> str:
    times = {"starts": f"{hours.starts:%H:%M}", "ends": f"{hours.ends:%H:%M}"}
    return json.dumps(hours._asdict() | times, ensure_ascii=False, separators=(",", ":"))


def read_hours(sent: str) -> Hours | None:
    try:
        values = {name: str(value) for name, value in dict(json.loads(sent)).items()}
    except TypeError, ValueError, RecursionError:
        return None
    form = HoursForm(values)
    return Hours(**form.cleaned_data) if form.is_valid() else None


def _read_count(tables: str, kept: str) -> Count | None:
    numbers: list[Any] = [whole_number(each.strip() or 0, MOST_TABLES) for each in (tables, kept)]
    return None if None in numbers else Count(*numbers)


class GridForm:
    def __init__(self, data: Mapping[str, Any], sheet: Sheet) -> None:
        self.counts: dict[Place, Edit[Count]] = {}
        self.hours: dict[Place, Edit[Hours]] = {}
        self.objections: list[Objection] = []
        for match in filter(None, map(_SEEN.fullmatch, data)):
            key, seen = match[1], data[match[0]]
            place = tuple(map(int, key.split("-")))
            was: Any
            wanted: Any
            if len(place) == 2:
                was, wanted = read_hours(seen), read_hours(data.get(f"hours-{key}", ""))
                edits: Any = self.hours
                problem = _("%(place)s needs a start, an end, and at most a short reason.")
            else:
                was = _read_count(*seen.partition(",")[::2])
                wanted = _read_count(data.get(f"tables-{key}", ""), data.get(f"kept-{key}", ""))
                edits = self.counts
                problem = _("%(place)s needs a whole number of tables, from 0 to 999.")
            if was and wanted:
                edits[place] = Edit(was, wanted)
            elif sheet.has(place):
                self.objections.append(Objection(problem % {"place": sheet.name(place)}, place))
