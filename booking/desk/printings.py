"""What the chef's sheet said when it was last printed, and what has changed since."""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from django.utils.timezone import now

from booking.desk.kitchen import NOTHING, Amount, Request, Service, Sheet
from booking.desk.models import Printing
from booking.models import Reservation
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.text import Text

Snapshot = dict[str, Any]


@dataclass(frozen=True)
class Withdrawn:
    """What a party's line on the paper says, and the kitchen should no longer do."""

    reference: str
    name: str
    asked: list[str]


@dataclass(frozen=True)
class Difference:
    sitting: DaySitting
    amounts: list[tuple[Text, Amount, Amount]]  # as printed, and now
    asking: list[str]  # the names of parties with a new or changed request
    withdrawn: list[Withdrawn]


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
    asked = {r.reference: _asked(r) for each in sheet.services.values() for r in each.requests}
    return {"titles": named, "amounts": amounts, "requests": requests, "asked": asked}


def _asked(request: Request) -> list[str]:
    said = [*map(str, request.dietary), *map(str, request.lines), request.notes]
    return [each for each in said if each]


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
        digests = printed["requests"].get(str(pk), {}) if sheet.lists_requests else {}
        for request in service.requests:
            request.changed = digests.get(request.reference) != request.digest
        asking = [request.name for request in service.requests if request.changed]
        withdrawn = _withdrawn(service, digests, printed.get("asked", {}))
        if amounts or asking or withdrawn:
            changes.services.append(Difference(service.sitting, amounts, asking, withdrawn))
    return changes


def _withdrawn(
    service: Service, references: Collection[str], printed: dict[str, list[str]]
) -> list[Withdrawn]:
    """Of the parties that were printed for this sitting, those that now ask for less."""
    standing = {request.reference: _asked(request) for request in service.requests}
    gone = {}
    for reference in references:
        lost = [
            each for each in printed.get(reference, ()) if each not in standing.get(reference, ())
        ]
        if lost or reference not in standing:
            gone[reference] = lost
    names = Reservation.objects.filter(reference__in=gone).values_list("reference", "name")
    return [Withdrawn(reference, name, gone[reference]) for reference, name in sorted(names)]


def forget_requests(references: Collection[str]) -> None:
    """Erase these guests' words from what was printed. Call it in a transaction."""
    theirs = Printing.objects.filter(snapshot__asked__has_any_keys=list(references))
    for printing in theirs.select_for_update() if references else ():
        for reference in references:
            printing.snapshot["asked"].pop(reference, None)
        printing.save(update_fields=["snapshot"])


def record_printing(catalog: Catalog, date: dt.date | None, snapshot: Snapshot) -> None:
    Printing.objects.update_or_create(
        festival_id=catalog.festival.pk, date=date, defaults={"snapshot": snapshot, "at": now()}
    )
