"""From one row's cells to a priced booking."""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from booking.actors import Actor, Channel
from booking.models import Status
from booking.ordering.inputs import Email, Input, Line, Name, parse
from booking.ordering.orders import AnyOrder, Contact, Order, TakeawayOrder
from booking.ordering.pricing import quote
from booking.ordering.quotes import LineKind, PricedExtra, Quote
from booking.payments.ledger import Balance
from booking.spreadsheets.columns import COLUMNS
from booking.spreadsheets.names import Names
from booking.spreadsheets.reader.cells import folded, is_nothing, read_amount, read_count, read_tick
from booking.spreadsheets.reader.phones import read_phones
from booking.spreadsheets.reader.problems import Place, Question, Unreadable
from booking.spreadsheets.reading import SUMS, Row
from festivals.catalog import Catalog
from festivals.prices import ZERO
from festivals.refusals import Refusal
from festivals.text import Text

ENDED = (Status.CANCELLED, Status.EXPIRED)

_ADJUSTMENT = Text("Price agreed in the book", "订位簿议定价格")
_TABLE = re.compile(r"(?P<set>\S+) ?[×x] ?(?P<guests>\d+)(?: (?P<seating>.+))?")
_ADD_ON = re.compile(r"(?:(\d+) ?[×x*] ?)?(.+?)(?: ?[×x*] ?(\d+))?")
_LINE = re.compile(r"(.+) = (-?\d{1,9}\.\d\d) (\+\+|\+|nett)")
_IN_TABLES = re.compile(r"tables?$|[桌席围]$")
_COLUMN_OF = {
    "partySize": "guests",
    "babyChairs": "baby_chairs",
    "addOns": "add_ons",
    "setId": "set",
    "seatingType": "seating",
    "tablePlan": "plan",
    "window": "sitting",
    "deliverTo": "deliver_to",
}
_OF_TABLES = ("guests", "set", "tables", "plan", "add_ons", "dietary")


class _Texts(Input):
    name: Name
    email: Email | None = None
    override: Line = ""


@dataclass(frozen=True)
class Entry:
    row: Row
    number: int  # its turn in the book
    filled: set[str]  # the columns of which it says something
    reference: str
    status: Status
    contact: Contact
    order: AnyOrder
    money: Balance
    total: Decimal | None
    override: str
    priced: Quote | Refusal  # a broken rule matters only if the row turns out to be new or moved

    @property
    def place(self) -> Place:
        return self.row.place

    @property
    def is_takeaway(self) -> bool:
        return isinstance(self.order, TakeawayOrder)

    @property
    def sitting(self) -> str:
        """The key of its sitting or window."""
        return self.order.window if isinstance(self.order, TakeawayOrder) else self.order.sitting

    def as_json(self) -> dict[str, Any]:
        order = self.order
        if isinstance(order, TakeawayOrder):
            own = order.model_dump(by_alias=True, include={"window", "items", "deliver_to"})
        else:
            own = {"sitting": order.sitting, "seatingType": order.seating_type}
            own |= {"setId": order.set_id, "partySize": order.party_size}
        return {
            "date": order.date.isoformat(),
            **own,
            "name": self.contact.name,
            "phone": self.contact.phone,
            "paid": str(self.money.paid),
            "notes": order.notes,
        } | ({} if self.status == Status.CONFIRMED else {"status": str(self.status)})


def fault_in(field: str, why: str) -> Unreadable:
    """Names the column, given it or the field of an order that it fills."""
    fault, column = Unreadable("%(why)s", why=why), _COLUMN_OF.get(field, field)
    fault.column = column if column in COLUMNS else ""
    return fault


class RowCells:
    """Reads a row's cells, and keeps each fault with its column so that all are told at once."""

    def __init__(self, row: Row) -> None:
        self.cells = {c: x for c, x in row.cells.items() if c == "notes" or not is_nothing(x)}
        self.faults: list[Unreadable] = []

    def read[Value](self, column: str, reader: Callable[[str], Value]) -> Value | None:
        try:
            return reader(self.cells[column]) if column in self.cells else None
        except Unreadable as fault:
            fault.column = column
            self.faults.append(fault)
            return None

    def each[Value](self, column: str, reader: Callable[[str], Value]) -> list[Value]:
        return self.read(column, lambda cell: list(map(reader, _listed(cell)))) or []

    def yes_or_no(self, column: str) -> bool:
        return bool(self.read(column, _yes_or_no))

    def require_sound(self) -> None:
        if self.faults:
            raise ExceptionGroup("cells", self.faults)


def read_entry(names: Names, row: Row, number: int) -> Entry:
    """Raises `Unreadable`, or a group of them."""
    catalog, read = names.catalog, RowCells(row)
    cells, country = read.cells, catalog.restaurant.country
    if "date" not in cells:
        raise fault_in("date", _("It has no date."))
    date = read.read("date", names.date)
    status = Status(read.read("status", lambda x: names.key("status", x)) or Status.CONFIRMED)
    phone, others = read.read("phone", lambda x: read_phones(x, country, names.answers)) or ("", "")
    sums = {x: read.read(x, lambda cell: read_amount(cell, catalog.currency)) for x in SUMS}
    lines = read.read("lines", _lines) or []
    takeaway = "items" in cells
    wishes = (_takeaway if takeaway else _wishes)(names, read, date) if date else {}
    read.require_sound()
    if "is_paid" in row.layout.positions and not _is_paid(names, cells, sums["paid"]):
        sums["paid"] = ZERO
    name = " ".join(filter(None, (cells.get("name"), cells.get("surname")))) or None
    try:
        typed = {"name": name, "email": cells.get("email"), "override": cells.get("override")}
        texts = parse(_Texts, typed)
        wishes["notes"] = f"{cells.get('notes', '')}\n{others}"
        order: AnyOrder = parse(TakeawayOrder, wishes) if takeaway else parse(Order, wishes)
    except Refusal as refusal:
        raise fault_in(refusal.field, refusal.message.for_staff()) from None
    total = sums.pop("total")
    money = Balance(**{column: amount or ZERO for column, amount in sums.items()})
    money = replace(money, refunded=money.refunded + money.disputed)  # as the ledger counts it
    if money.refunded + money.owed + money.forfeited > money.paid:
        raise fault_in("paid", _("More is refunded or forfeited than was paid."))
    # What has ended takes no table, so no rule need be kept.
    actor = Actor(Channel.IMPORT, override=texts.override or ("ended" if status in ENDED else ""))
    implied = {
        "name": True,
        "guests": not takeaway,
        "tables": wishes.get("tables"),
        "notes": order.notes,
    }
    return Entry(
        row,
        number,
        {*cells, *(column for column, value in implied.items() if value)},
        cells.get("reference", ""),
        status,
        Contact(texts.name, phone, texts.email or ""),
        order,
        money,
        total,
        texts.override,
        _priced(catalog, order, actor, lines, total),
    )


def _is_paid(names: Names, cells: dict[str, str], amount: Decimal | None) -> bool:
    """For a book with the deposit in one column, and whether it has come in another."""
    cell = cells.get("is_paid", "")
    if (tick := read_tick(cell)) and not amount:
        raise fault_in("paid", _("It is marked as paid, but has no sum."))
    if tick is not None or not amount:
        return bool(tick)
    text = _("Has a deposit been paid where it is marked “%(value)s”?") % {"value": cell[:60]}
    options = {"yes": _("Yes"), "no": _("No")}
    question = Question("is_paid", cell or "empty", text, options, scope=names.scope)
    return names.answers.ask(question) == "yes"


def _takeaway(names: Names, read: RowCells, date: dt.date) -> dict[str, Any]:
    window = read.read("sitting", partial(names.key, "window", date=date))
    if "sitting" not in read.cells:
        that_day = list(names.catalog.windows_on(date))
        if len(that_day) != 1:
            read.faults.append(fault_in("sitting", _("It has no time or sitting.")))
        window = next(iter(that_day), None)
    mixed = _("A takeaway order cannot have this. Use a row for tables, or the notes.")
    read.faults += [fault_in(column, mixed) for column in _OF_TABLES if column in read.cells]
    return {
        "date": date,
        "window": window,
        "items": read.each("items", lambda text: _add_on(names, text, "items")),
        "deliverTo": read.cells.get("deliver_to", ""),
    }


def _wishes(names: Names, read: RowCells, date: dt.date) -> dict[str, Any]:
    keys = {
        column: read.read(column, partial(names.key, column, date=date))
        for column in ("sitting", "seating", "set")
    }
    if "sitting" not in read.cells:
        that_day = [key for key, each in names.catalog.sittings_on(date).items() if not each.closed]
        if len(that_day) != 1:
            read.faults.append(fault_in("sitting", _("It has no time or sitting.")))
        keys["sitting"] = next(iter(that_day), None)
    guests, tables = party_of(names.catalog, read, keys["set"])
    return {
        "date": date,
        "sitting": keys["sitting"],
        "setId": keys["set"],
        "seatingType": keys["seating"] or next(iter(names.catalog.seatings), None),
        "partySize": guests,
        "tables": tables,
        "tablePlan": read.each("plan", lambda text: _table(names, text, date)) or None,
        "addOns": read.each("add_ons", lambda text: _add_on(names, text)),
        "dietary": read.each("dietary", lambda text: names.key("dietary", text)),
        "children": read.read("children", read_count),
        "infants": read.read("infants", read_count),
        "babyChairs": read.read("baby_chairs", read_count),
        "wheelchair": read.yes_or_no("wheelchair"),
    }


def party_of(
    catalog: Catalog, read: RowCells, set_id: str | None, *, usual_size: int = 0
) -> tuple[int | None, int | None]:
    """Guests and tables. A head count may be written as “2 tables”."""
    guests, tables = read.read("guests", read_count), read.read("tables", _table_count)
    in_tables = _IN_TABLES.search(folded(read.cells.get("guests", "")))
    if in_tables and tables not in (None, guests):
        read.faults.append(
            fault_in("guests", _("The number of tables is given twice, and differs."))
        )
    elif in_tables:
        guests, tables = None, guests
    served = catalog.served(set_id or "")
    if guests is None and tables and served and not served.per_head:
        guests = tables * served.size
    elif guests is None and tables and usual_size:
        guests = tables * usual_size
    elif guests is None and tables and not read.faults:
        why = _("It gives tables, and no set says how many sit at each. Give the number of guests.")
        read.faults.append(fault_in("guests", why))
    more = read.read("more_guests", lambda cell: sum(map(read_count, cell.splitlines())))
    return guests and guests + (more or 0), tables


def _table_count(cell: str) -> int:
    if re.search("pax|guest|[位人]", folded(cell)):
        raise Unreadable(_("“%(value)s” is not a number of tables."), value=cell)
    return read_count(cell)


def _yes_or_no(cell: str) -> bool:
    if (tick := read_tick(cell)) is None:
        raise Unreadable(_("“%(value)s” is not yes or no."), value=cell)
    return tick


def _listed(cell: str) -> list[str]:
    parts = re.split("[;,；，、\n]", cell)
    return [" ".join(part.split())[:200] for part in parts if part.strip()]


def _table(names: Names, text: str, date: dt.date) -> dict[str, Any]:
    if not (match := _TABLE.fullmatch(text)):
        raise Unreadable(_("Write each table like 10a × 10 mainHall, not “%(value)s”."), value=text)
    return {
        "setId": None if match["set"] == "?" else names.key("set", match["set"], date),
        "guests": int(match["guests"]),
        "seatingType": match["seating"] and names.key("seating", match["seating"]),
    }


def _add_on(names: Names, text: str, column: str = "add_ons") -> dict[str, Any]:
    match = _ADD_ON.fullmatch(text)
    assert match
    return {"id": names.key(column, match[2]), "quantity": int(match[1] or match[3] or 1)}


def _lines(cell: str) -> list[PricedExtra]:
    lines = []
    for text in cell.splitlines():
        if not (match := _LINE.fullmatch(text.strip())) or "\0" in text:
            message = _("Write each bill line like Discount = -50.00 nett, not “%(value)s”.")
            raise Unreadable(message, value=text)
        lines.append(PricedExtra(Text(match[1][:120]), Decimal(match[2]), match[3]))
    return lines


def _priced(
    catalog: Catalog, order: AnyOrder, actor: Actor, lines: list[PricedExtra], total: Decimal | None
) -> Quote | Refusal:
    try:
        priced = quote(catalog, order, actor=actor, staff_lines=lines)
        if difference := ZERO if total is None else total - priced.total:
            lines = [*lines, PricedExtra(_ADJUSTMENT, difference, "nett", kind=LineKind.DISCOUNT)]
            return quote(catalog, order, actor=actor, staff_lines=lines)
    except Refusal as refusal:
        return refusal
    return priced
