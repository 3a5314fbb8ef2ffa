"""Which reservation each row is, if any. No two rows are ever the same reservation."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from django.db.models import Case, F, Sum, When

from booking.actors import Channel
from booking.models import LedgerEntry, Method, Status
from booking.spreadsheets.entries import ENDED, Entry
from booking.spreadsheets.facts import (
    Facts,
    Known,
    Marker,
    Marks,
    alike,
    facts_of_record,
    facts_of_row,
    identity,
)
from booking.spreadsheets.models import ImportedRow
from booking.spreadsheets.reader.cells import bare
from booking.spreadsheets.records import records
from festivals.catalog import Catalog
from festivals.prices import ZERO

KEEP, UPDATE = "keep", "update"

# The answers that staff may give for all rows at once, by how sure it is that this is the guest.
Trust = frozenset[str]
SURE, SAME_TABLE, UNSURE = Trust({KEEP, UPDATE}), Trust({KEEP}), Trust()

_WHOSE = ("name", "phone", "date")
_MOST_TRIED = 20  # of the reservations that share a key, so that matching stays linear


@dataclass
class Line:
    """A row, and the reservation that it has been found to be."""

    entry: Entry
    facts: Facts
    marks: Marks
    key: str
    known: Known | None = None
    trust: Trust = UNSURE
    changes: list[str] = field(default_factory=list)


def known_reservations(catalog: Catalog) -> list[Known]:
    theirs = {"reservation__festival": catalog.festival}
    links = {each.reservation_id: each for each in ImportedRow.objects.filter(**theirs)}
    paid = Case(When(kind="payment", then=F("amount")), When(kind="void", then=-F("amount")))
    entries = LedgerEntry.objects.filter(method=Method.EARLIER, **theirs).order_by()
    earlier = dict(entries.values_list("reservation").annotate(sum=Sum(paid)))
    return [
        Known(each, facts_of_record(catalog, each), links.get(pk), earlier.get(pk) or ZERO)
        for each in records(catalog)
        for pk in [each.reservation.pk]
    ]


def matched(catalog: Catalog, entries: list[Entry], known: list[Known]) -> list[Line]:
    marker = Marker()
    lines = [
        Line(entry, facts, marker.all(facts), identity(entry, catalog))
        for entry in entries
        for facts in [facts_of_row(entry)]
    ]
    for alike_lines, alike_known in _by_kind(lines, known):
        _Matcher(alike_lines, alike_known, marker).match()
    return lines


def absent(lines: list[Line], known: list[Known]) -> Iterator[Known]:
    """Those that a book had, if this is that book again and has them no longer."""
    here = {line.known.reservation.pk for line in lines if line.known}
    for alike_lines, alike_known in _by_kind(lines, known):
        if _is_a_book_again(alike_lines):
            yield from (
                x for x in alike_known if x.link and not x.ended and x.reservation.pk not in here
            )


def _by_kind(lines: list[Line], known: list[Known]) -> Iterator[tuple[list[Line], list[Known]]]:
    """A family's takeaway is never its table, changed, and each may have a book of its own."""
    for takeaway in (False, True):
        yield (
            [each for each in lines if each.entry.is_takeaway == takeaway],
            [each for each in known if each.reservation.is_takeaway == takeaway],
        )


def _is_a_book_again(lines: list[Line]) -> bool:
    return any(line.known and line.known.link for line in lines)


class _Matcher:
    """Every row is tried on strong evidence before any is tried on weaker."""

    def __init__(self, lines: list[Line], known: list[Known], marker: Marker) -> None:
        self.lines, self.free = lines, {each.reservation.pk: each for each in known}
        self.present = {
            pk: marker.all({fact: each.facts[fact] for fact in (*_WHOSE, "status")})
            for pk, each in self.free.items()
        }
        self.refs_hold = self._refs_hold()

    def match(self) -> None:
        self._pair(lambda x: [bare(x.reservation.reference)], lambda x: bare(x.entry.reference))
        self._pair(lambda x: [frozenset(x.said.items())], lambda x: frozenset(x.marks.items()))
        if self.refs_hold:
            for facts in (_WHOSE, ("phone",), ("name",)):
                self._by("reference", *facts)
        self._by(*_WHOSE, "status")
        self._by(*_WHOSE)
        self._pair(
            lambda x: [x.link.key] if x.link and not x.said else [], lambda x: x.key, _by_name
        )
        self._by("phone", "date", judge=_by_name)
        self._by("name", "phone", judge=_moved)
        self._by("name", "date", judge=_renumbered)
        if _is_a_book_again(self.lines):
            for weak in (["reference"], ["phone"], ["name"], ["date", "guests", "set", "paid"]):
                self._by(*weak, judge=lambda _line, known: UNSURE if known.link else None)

    def _refs_hold(self) -> bool:
        """Not if the book's own references are running numbers, and have passed to others."""
        owners = {x.said["reference"]: x.said for x in self.free.values() if "reference" in x.said}
        return all(
            any(line.marks.get(fact, "") == said.get(fact) for fact in ("name", "phone"))
            for line in self.lines
            if (said := owners.get(line.marks.get("reference", "")))
        )

    def _by(self, *facts: str, judge: Callable[[Line, Known], Trust | None] | None = None) -> None:
        """Pair on these facts: as the book last had them, or else as they are now."""
        # Beside a name and a sitting, having no phone is something in common.
        needed = {"reference", "phone"} & set(facts) - (
            {"phone"} if {*_WHOSE} <= {*facts} else set()
        )

        def key(marks: Marks) -> object:
            return all(map(marks.get, needed)) and tuple(marks.get(fact, "") for fact in facts)

        def trust(line: Line, known: Known) -> Trust | None:
            own, theirs = line.marks.get("reference"), known.said.get("reference")
            if self.refs_hold and own and theirs and own != theirs:
                # Another Mr Tan, or the same with his reference retyped.
                return UNSURE if {*_WHOSE} <= {*facts} and line.entry.contact.phone else None
            return judge(line, known) if judge else SURE

        self._pair(lambda x: [key(x.said)] if x.said else [], lambda x: key(x.marks), trust)
        self._pair(lambda x: [key(self.present[x.reservation.pk])], lambda x: key(x.marks), trust)

    def _pair(
        self,
        keys_of: Callable[[Known], list[object]],
        key_of: Callable[[Line], object],
        judge: Callable[[Line, Known], Trust | None] | None = None,
    ) -> None:
        waiting: dict[object, deque[Known]] = defaultdict(deque)
        for known in self.free.values():
            for key in filter(None, keys_of(known)):
                waiting[key].append(known)
        for line in self.lines if waiting else ():
            if line.known or not (queue := waiting.get(key_of(line))):
                continue
            for n, known in enumerate(islice(queue, _MOST_TRIED)):
                if judge and _has_lapsed(known) and line.entry.status not in ENDED:
                    continue
                if (trust := judge(line, known) if judge else SURE) is not None:
                    line.known, line.trust = known, trust
                    del queue[n], self.free[known.reservation.pk]
                    break


def _has_lapsed(known: Known) -> bool:
    """A guest who let an online hold go, and then rang."""
    return not known.link and known.reservation.current_status == Status.EXPIRED


def _from_a_book(known: Known) -> bool:
    return bool(known.said) or known.reservation.channel == Channel.IMPORT


def _by_name(line: Line, known: Known) -> Trust:
    """With another name, it may be a second family on one phone."""
    return SURE if alike(line.entry.contact.name, known.reservation.name) else SAME_TABLE


def _moved(_line: Line, known: Known) -> Trust | None:
    """A family that booked one day online may have rung for another."""
    return SURE if _from_a_book(known) else None if known.ended else UNSURE


def _renumbered(line: Line, known: Known) -> Trust | None:
    """Many are called Mr Tan, so an online one is this one only if a phone is missing or close."""
    if _from_a_book(known):
        return SURE
    ours, theirs = line.entry.contact.phone, known.reservation.phone
    slips = sum(a != b for a, b in zip(ours, theirs, strict=False))
    return UNSURE if slips <= 2 and not known.ended else None
