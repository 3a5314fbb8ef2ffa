"""From one row's cells to a priced booking."""

import datetime as dt
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from booking.actors import Actor, Channel
from booking.models import Status
from booking.ordering.inputs import Email, Input, Line, Name, parse
from booking.ordering.orders import Contact, Order
from booking.ordering.pricing import quote
from booking.ordering.quotes import PricedExtra, Quote
from booking.payments.ledger import Balance
from booking.spreadsheets.cells import is_nothing, plain, read_amount, read_count, read_phones
from booking.spreadsheets.columns import COLUMNS
from booking.spreadsheets.names import Names
from booking.spreadsheets.problems import Place, Unreadable
from festivals.catalog import Catalog
from festivals.prices import ZERO
from festivals.refusals import Refusal
from festivals.text import Text

ENDED = (Status.CANCELLED, Status.EXPIRED)

_ADJUSTMENT = Text("Price agreed in the book", "订位簿议定价格")
_TABLE = re.compile(r"(?P<set>\S+) ?[×x] ?(?P<guests>\d+)(?: (?P<seating>.+))?")
_ADD_ON = re.compile(r"(?:(\d+) ?[×x*] ?)?(.+?)(?: ?[×x*] ?(\d+))?")
_LINE = re.compile(r"(.+) = (-?\d{1,9}\.\d\d) (\+\+|\+|nett)")
_YES = {"yes", "y", "true", "1", "是", "有", "✓", "√"}
_NO = {"no", "n", "false", "0", "否"}
_COLUMN_OF = {"partySize": "guests", "babyChairs": "baby_chairs", "addOns": "add_ons"}


class _Texts(Input):
    name: Name
    email: Email | None = None
    override: Line = ""


@dataclass(frozen=True)
class Entry:
    place: Place
    reference: str
    status: Status
    contact: Contact
    order: Order
    money: Balance
    override: str
    priced: Quote | Refusal  # a broken rule matters only if the row turns out to be new

    def as_json(self) -> dict[str, Any]:
        return summary(self.order, self.contact, self.money.paid, self.status)


def summary(order: Order, contact: Contact, paid: Decimal, status: str) -> dict[str, Any]:
    return {
        "date": order.date.isoformat(),
        "sitting": order.sitting,
        "seatingType": order.seating_type,
        "setId": order.set_id,
        "partySize": order.party_size,
        "name": contact.name,
        "phone": contact.phone,
        "paid": str(paid),
        "notes": order.notes,
    } | ({} if status == Status.CONFIRMED else {"status": str(status)})


def read_entry(names: Names, place: Place, row: dict[str, str]) -> Entry:
    """Raises `Unreadable`, or a group of them when several values are left over."""
    catalog = names.catalog
    row = {
        column: cell for column, cell in row.items() if column == "notes" or not is_nothing(cell)
    }
    if "date" not in row:
        raise Unreadable(_("It has no date."))
    date = names.date(row["date"])
    keys = _keys(names, row, date)
    phone, others = (
        read_phones(row["phone"], catalog.restaurant.country) if "phone" in row else ("", "")
    )
    wishes = _wishes(names, row, date, keys) | {"notes": f"{row.get('notes', '')}\n{others}"}
    try:
        texts = parse(_Texts, {name: row.get(name) for name in _Texts.model_fields})
        order = parse(Order, wishes)
    except Refusal as refusal:
        column = COLUMNS.get(_COLUMN_OF.get(refusal.field, refusal.field))
        heading = column[0].for_staff() if column else refusal.field
        raise Unreadable("%(a)s: %(b)s", a=heading, b=refusal.message.for_staff()) from None
    sums = {
        column: read_amount(row[column], catalog.currency)
        for column in ("paid", "refunded", "owed", "forfeited", "total")
        if column in row
    }
    total, status = sums.pop("total", None), Status(keys.get("status", Status.CONFIRMED))
    money = Balance(**sums)
    if money.refunded + money.owed + money.forfeited > money.paid:
        raise Unreadable(_("More is refunded or forfeited than was paid."))
    # What has ended takes no table, so no rule need be kept.
    actor = Actor(Channel.IMPORT, override=texts.override or ("ended" if status in ENDED else ""))
    priced = _priced(catalog, order, actor, _lines(row.get("lines", "")), total)
    contact = Contact(texts.name, phone, texts.email or "")
    return Entry(
        place, row.get("reference", ""), status, contact, order, money, texts.override, priced
    )


def _keys(names: Names, row: dict[str, str], date: dt.date) -> dict[str, str]:
    keys: dict[str, str] = {}
    leftovers = []
    for column in ("sitting", "seating", "set", "status"):
        try:
            if column in row:
                keys[column] = names.key(column, row[column], date)
        except Unreadable as leftover:
            leftovers.append(leftover)
    if leftovers:
        raise ExceptionGroup("values left over", leftovers)
    if "sitting" not in keys:
        that_day = [key for key, each in names.catalog.sittings_on(date).items() if not each.closed]
        if len(that_day) != 1:
            raise Unreadable(_("It has no time or sitting."))
        keys["sitting"] = that_day[0]
    return keys


def _wishes(
    names: Names, row: dict[str, str], date: dt.date, keys: dict[str, str]
) -> dict[str, Any]:
    counts = {
        column: read_count(row[column])
        for column in ("guests", "tables", "infants", "baby_chairs")
        if column in row
    }
    offer = names.catalog.offer(keys.get("set", ""))
    if "guests" not in counts and "tables" in counts and offer and not offer.per_head:
        counts["guests"] = counts["tables"] * offer.size
    wheelchair = plain(row.get("wheelchair", "no"))
    if wheelchair not in _YES | _NO:
        raise Unreadable(_("“%(value)s” is not yes or no."), value=row["wheelchair"])
    return {
        "date": date,
        "sitting": keys["sitting"],
        "setId": keys.get("set"),
        "seatingType": keys.get("seating") or next(iter(names.catalog.seatings), None),
        "partySize": counts.get("guests"),
        "tables": counts.get("tables"),
        "tablePlan": [_table(names, each, date) for each in _listed(row, "plan")] or None,
        "addOns": [_add_on(names, each) for each in _listed(row, "add_ons")],
        "dietary": [names.key("dietary", each) for each in _listed(row, "dietary")],
        "infants": counts.get("infants"),
        "babyChairs": counts.get("baby_chairs"),
        "wheelchair": wheelchair in _YES,
    }


def _listed(row: dict[str, str], column: str) -> list[str]:
    parts = re.split("[;,；，、\n]", row[column]) if column in row else []
    return [" ".join(part.split())[:200] for part in parts if part.strip()]


def _table(names: Names, text: str, date: dt.date) -> dict[str, Any]:
    if not (match := _TABLE.fullmatch(text)):
        raise Unreadable(_("Write each table like 10a × 10 mainHall, not “%(value)s”."), value=text)
    return {
        "setId": None if match["set"] == "?" else names.key("set", match["set"], date),
        "guests": int(match["guests"]),
        "seatingType": match["seating"] and names.key("seating", match["seating"]),
    }


def _add_on(names: Names, text: str) -> dict[str, Any]:
    match = _ADD_ON.fullmatch(text)
    assert match
    return {"id": names.key("add_ons", match[2]), "quantity": int(match[1] or match[3] or 1)}


def _lines(cell: str) -> list[PricedExtra]:
    lines = []
    for text in cell.splitlines():
        if not (match := _LINE.fullmatch(text.strip())) or "\0" in text:
            message = _("Write each bill line like Discount = -50.00 nett, not “%(value)s”.")
            raise Unreadable(message, value=text)
        lines.append(PricedExtra(Text(match[1][:120]), Decimal(match[2]), match[3]))
    return lines


def _priced(
    catalog: Catalog, order: Order, actor: Actor, lines: list[PricedExtra], total: Decimal | None
) -> Quote | Refusal:
    try:
        priced = quote(catalog, order, actor=actor, staff_lines=lines)
        if difference := ZERO if total is None else total - priced.total:
            lines = [*lines, PricedExtra(_ADJUSTMENT, difference, "nett")]
            return quote(catalog, order, actor=actor, staff_lines=lines)
    except Refusal as refusal:
        return refusal
    return priced
