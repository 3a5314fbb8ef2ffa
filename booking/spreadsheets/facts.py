"""A row and a reservation in the same terms, and what the book has changed since it last came."""

import datetime as dt
import re
from dataclasses import dataclass
from decimal import Decimal
from hashlib import blake2b
from typing import Any

from booking.models import Reservation, Status
from booking.ordering.orders import AddOnWish, AnyOrder, TakeawayOrder
from booking.spreadsheets.columns import COLUMNS
from booking.spreadsheets.entries import ENDED, Entry
from booking.spreadsheets.models import ImportedRow
from booking.spreadsheets.names import choices
from booking.spreadsheets.reader.cells import bare
from booking.spreadsheets.reading import SUMS
from booking.spreadsheets.records import Record
from booking.stock.limits import fingerprint
from festivals.catalog import Catalog
from festivals.phones import phone_text
from festivals.prices import ZERO
from festivals.text import date_text
from festivals.typed.names import TITLES

Facts = dict[str, str]  # by column, but that `date` has the sitting too
Marks = dict[str, str]  # the same as keyed hashes, so that no second copy of a guest is kept

# Emptying one of these cells takes back what it said. Any other empty cell says nothing.
_MAY_BE_EMPTIED = {
    "notes",
    "deliver_to",
    "paid",
    "add_ons",
    "dietary",
    "children",
    "infants",
    "baby_chairs",
    "wheelchair",
}
_NOBODYS = {"family", "and", "the"}


@dataclass
class Known:
    """A reservation that a row may be."""

    record: Record
    facts: Facts
    link: ImportedRow | None
    earlier: Decimal  # the part of what it has paid that came from a book

    @property
    def reservation(self) -> Reservation:
        return self.record.reservation

    @property
    def said(self) -> Marks:
        return self.link.said if self.link else {}

    @property
    def ended(self) -> bool:
        return self.facts["status"] == Status.CANCELLED

    def earlier_given(self, paid: Decimal) -> Decimal:
        """The book's sum is all that was paid, so what the desk or Stripe took is part of it."""
        otherwise = self.record.money.paid - self.earlier
        return min(paid, max(self.earlier, paid - otherwise))


class Marker:
    def __init__(self) -> None:
        self.key = fingerprint("book").encode()

    def one(self, fact: str, value: str) -> str:
        text = bare(value) or value if fact in ("name", "reference") else value
        return text and blake2b(text.encode(), key=self.key, digest_size=8).hexdigest()

    def all(self, facts: Facts) -> Marks:
        return {fact: self.one(fact, value) for fact, value in facts.items()}


def identity(entry: Entry, catalog: Catalog) -> str:
    """`ImportedRow.key`, which is all that is known of a row imported before facts were kept."""
    times = catalog.windows_on if entry.is_takeaway else catalog.sittings_on
    when = times(entry.order.date).get(entry.sitting)
    whose = entry.contact.phone or bare(entry.contact.name)
    return fingerprint(f"{whose} {when.pk if when else 0} {entry.status in ENDED}")


def facts_of_row(entry: Entry) -> Facts:
    order = entry.order
    values = {
        **vars(entry.contact),
        **vars(entry.money),
        "refunded": entry.money.refunded - entry.money.disputed,
        "reference": entry.reference,
        **_asked_for(order),
        "lines": entry.row.cells.get("lines"),
        "notes": order.notes,
        "total": entry.total,
    }
    spoken = entry.filled | _MAY_BE_EMPTIED & entry.row.layout.positions.keys()
    facts = _as_text({fact: value for fact, value in values.items() if fact in spoken})
    return facts | _when_and_status(order.date, entry.sitting, entry.status)


def _asked_for(order: AnyOrder) -> dict[str, Any]:
    def listed(wishes: list[AddOnWish]) -> str:
        return "; ".join(f"{x.id} × {x.quantity}" for x in wishes if x.quantity)

    if isinstance(order, TakeawayOrder):
        return {"items": listed(order.items), "deliver_to": order.deliver_to}
    return {
        "guests": order.party_size,
        "set": order.set_id,
        "seating": order.seating_type,
        "tables": order.tables,
        "plan": _plan((x.set_id, x.guests, x.seating_type) for x in order.table_plan or ()),
        "add_ons": listed(order.add_ons),
        "dietary": "; ".join(set(order.dietary)),
        "children": order.children,
        "infants": order.infants,
        "baby_chairs": order.baby_chairs,
        "wheelchair": order.wheelchair and "yes",
    }


def facts_of_record(catalog: Catalog, record: Record) -> Facts:
    cells: dict[str, Any] = record.cells(catalog) | {"plan": _plan(record.tables)}
    status = record.reservation.current_status
    return _as_text({column: cells[column] for column in COLUMNS}) | _when_and_status(
        cells["date"], cells["sitting"], status
    )


def _plan(tables: Any) -> str:
    return "; ".join(f"{set_id or '?'} × {n} {seating}" for set_id, n, seating in tables)


def _as_text(values: dict[str, Any]) -> Facts:
    facts = {fact: str(value) if value else "" for fact, value in values.items()}
    for listed in facts.keys() & {"add_ons", "items", "dietary"}:
        facts[listed] = "; ".join(sorted(facts[listed].split("; ")))
    return facts


def _when_and_status(date: dt.date, sitting: str, status: Status) -> Facts:
    return {"date": f"{date} {sitting}", "status": Status.CANCELLED if status in ENDED else status}


def changes(entry: Entry, facts: Facts, marks: Marks, known: Known, *, by_key: bool) -> list[str]:
    """The facts that differ from the reservation's because the book changed, not the desk.

    `by_key` is whether the row has the `identity` under which the reservation was imported.
    """
    unchanged = {"reference"} | {fact for fact in marks if marks[fact] == known.said.get(fact)}
    if by_key and not known.said:
        unchanged |= {"date", "phone"} | ({"status"} if known.ended else set())
    return [
        fact
        for fact, value in facts.items()
        if fact not in unchanged
        and value != known.facts[fact]
        and _is_news(fact, value, entry, known)
    ]


def _is_news(fact: str, value: str, entry: Entry, known: Known) -> bool:
    present, first_time = known.facts[fact], fact not in known.said
    if fact == "status":
        if known.ended or value == Status.CANCELLED:
            return True
        awaits_only_its_menu = present == Status.HELD and known.reservation.hold_until is None
        further_on = present in (Status.SEATED, Status.NO_SHOW) or awaits_only_its_menu
        unspoken = first_time and "status" not in entry.filled
        return not (unspoken or (further_on and value in (Status.HELD, Status.CONFIRMED)))
    if first_time and fact not in entry.filled:
        return False
    if fact == "paid":
        return known.earlier_given(Decimal(value or 0)) != known.earlier
    if fact == "name":
        return not (alike(value, present) if first_time else bare(value) == bare(present))
    return not (fact == "notes" and first_time and value in present)


def alike(one: str, other: str) -> bool:
    """Whether two names on one phone are likely one guest's, as Mr Tan and Tan Ah Kow are."""

    def words(name: str) -> set[str]:
        found = re.findall(r"\w+", TITLES.sub(" ", name.casefold()))
        # A Chinese name starts with its surname.
        return {word if word.isascii() else word[0] for word in found} - _NOBODYS

    return bare(one) == bare(other) or bool(words(one) & words(other))


def in_words(catalog: Catalog, fact: str, value: str) -> str:
    if fact in SUMS:
        return catalog.money(Decimal(value or ZERO))
    if fact == "date":
        date, sitting = value.split(" ", 1)
        day = date_text(dt.date.fromisoformat(date)).for_staff()
        return f"{day} · {in_words(catalog, 'sitting', sitting)}"
    if fact in ("sitting", "seating", "set", "status"):
        title = choices(catalog, fact).get(value)
        return title.for_staff() if title else value
    return phone_text(value) if fact == "phone" else value
