"""What the chef's sheet said when it was last printed, and what has changed since."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from django.utils.timezone import now

from booking.desk.kitchen import Amount, Sheet
from booking.desk.models import Printing
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.text import Text

Snapshot = dict[str, Any]

_NONE = Amount()


@dataclass(frozen=True)
class Difference:
    sitting: DaySitting
    amounts: list[tuple[Text, Amount, Amount]]  # as printed, and now
    asking: list[str]  # the names of parties with a new or changed request
    withdrawn: list[str]  # by reference, as a printing keeps no names


@dataclass(frozen=True)
class Changes:
    since: dt.datetime
    services: list[Difference]


def snapshot_of(sheet: Sheet) -> Snapshot:
    """What a later sheet is compared with, as JSON. Each title is spelled out once."""
    titles: dict[Text, int] = {}
    amounts = {
        str(pk): [
            [titles.setdefault(title, len(titles)), amount.number, amount.guests]
            for title, amount in (*service.sets.items(), *service.add_ons.items())
        ]
        for pk, service in sheet.services.items()
    }
    requests = {
        str(pk): {request.reference: request.digest for request in service.requests}
        for pk, service in sheet.services.items()
    }
    return {"titles": list(titles), "amounts": amounts, "requests": requests}


def changes_since_printing(catalog: Catalog, date: dt.date | None, sheet: Sheet) -> Changes | None:
    """None if it was never printed. Marks the sheet's requests that are new or different."""
    printing = Printing.objects.filter(festival=catalog.festival, date=date).first()
    if printing is None:
        return None
    printed, changes = printing.snapshot, Changes(printing.at, [])
    titles = [Text(*title) for title in printed["titles"]]
    for pk, service in sheet.services.items():
        old = {titles[n]: (many, guests) for n, many, guests in printed["amounts"].get(str(pk), ())}
        new = service.sets | service.add_ons
        amounts = [
            (title, Amount(*was), present)
            for title in new | old
            if (was := old.get(title, (0, 0))) != (present := new.get(title, _NONE))[:2]
        ]
        asked = printed["requests"].get(str(pk), {}) if sheet.lists_requests else {}
        for request in service.requests:
            request.changed = asked.pop(request.reference, None) != request.digest
        asking = [request.name for request in service.requests if request.changed]
        if amounts or asking or asked:
            changes.services.append(Difference(service.sitting, amounts, asking, list(asked)))
    return changes


def record_printing(catalog: Catalog, date: dt.date | None, snapshot: Snapshot) -> None:
    Printing.objects.update_or_create(
        festival_id=catalog.festival.pk, date=date, defaults={"snapshot": snapshot, "at": now()}
    )
