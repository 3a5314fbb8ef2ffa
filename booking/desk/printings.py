"""What the chef's sheet said when it was last printed, and what has changed since."""

import datetime as dt
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from django.utils.timezone import now

from booking.desk.kitchen import NOTHING, Amount, Sheet
from booking.desk.models import Printing
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.text import Text

Snapshot = dict[str, Any]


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
    """What a later sheet is compared with, as JSON. A sitting's amounts are one string."""
    amounts, requests, titles = {}, {}, set(sheet.add_ons)
    for pk, service in sheet.services.items():
        titles.update(service.sets)
        lines = (*service.sets.items(), *service.add_ons.items())
        amounts[str(pk)] = " ".join(
            [f"{_code(title)}:{n}:{guests}" for title, (n, guests, _) in lines]
        )
        requests[str(pk)] = {request.reference: request.digest for request in service.requests}
    named = {_code(title): title for title in titles}
    return {"titles": named, "amounts": amounts, "requests": requests}


@lru_cache(maxsize=1024)
def _code(title: Text) -> str:
    return blake2b(repr(tuple(title)).encode(), digest_size=5).hexdigest()


def _amounts(snapshot: Snapshot, sitting: str) -> dict[Text, Amount]:
    lines = (line.split(":") for line in snapshot["amounts"].get(sitting, "").split())
    return {
        Text(*snapshot["titles"][code]): Amount(int(n), int(guests)) for code, n, guests in lines
    }


def _moved(printed: Snapshot, shown: Snapshot, sitting: str) -> list[tuple[Text, Amount, Amount]]:
    if printed["amounts"].get(sitting) == shown["amounts"][sitting]:
        return []
    old, new = _amounts(printed, sitting), _amounts(shown, sitting)
    pairs = ((title, old.get(title, NOTHING), new.get(title, NOTHING)) for title in new | old)
    return [(title, was, present) for title, was, present in pairs if was != present]


def changes_since_printing(
    catalog: Catalog, date: dt.date | None, sheet: Sheet, shown: Snapshot
) -> Changes | None:
    """None if it was never printed. Marks the sheet's requests that are new or different."""
    printing = Printing.objects.filter(festival=catalog.festival, date=date).first()
    if printing is None:
        return None
    printed, changes = printing.snapshot, Changes(printing.at, [])
    for pk, service in sheet.services.items():
        amounts = _moved(printed, shown, str(pk))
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
