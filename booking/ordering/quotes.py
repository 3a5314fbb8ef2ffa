"""An order once it is priced: what a review shows, and a reservation keeps."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from festivals.dietary import DIETARY_TEXT
from festivals.models import AddOn
from festivals.offers import OfferRule
from festivals.prices import ZERO, Bill, Charge
from festivals.sets import A_LA_CARTE, ServedSet
from festivals.terms import Terms
from festivals.text import Text, listed

NO_MENU = Text("Menu to be chosen", "菜单待选")


@dataclass(frozen=True)
class PricedTable:
    slot_id: int
    seating: str
    served: ServedSet | None  # none until a menu is chosen
    guests: int
    children: int = 0  # among them

    @property
    def set_id(self) -> str | None:
        return self.served.key if self.served else None

    @property
    def amount(self) -> Decimal:
        return self.served.amount(self.guests, self.children) if self.served else ZERO


class LineKind(StrEnum):
    ADD_ON = "addOn"  # or a takeaway item
    DELIVERY = "delivery"
    REQUEST = "request"  # to the kitchen, such as a swapped dish
    DISCOUNT = "discount"  # or an agreed price, which may be above the menu's
    OFFER = "offer"
    KEPT_PRICE = "keptPrice"  # after the restaurant moved the party to a dearer day


@dataclass(frozen=True)
class PricedExtra:
    """A line of the bill that is not a table's set."""

    title: Text
    price: Decimal
    basis: str
    quantity: int = 1
    add_on_id: int | None = None
    key: str = ""  # its add-on's or, for a kept price, that of what it keeps the price of
    kind: str = ""  # a LineKind; by default, the one that its add-on or its price implies
    tax_rate: Decimal | None = None  # its own, in place of the restaurant's
    percent: Decimal | None = None  # of the bill, for a discount that follows it
    given_for: Decimal = ZERO  # a discount's tables, or the worth of what a kept price is for
    offer_id: int | None = None  # of an offer's own line, and of an add-on that it brought

    @classmethod
    def of(cls, item: AddOn, quantity: int) -> PricedExtra:
        sold = item.title, item.price, item.basis, quantity, item.pk, item.key
        return cls(*sold, tax_rate=item.tax_rate)

    def __post_init__(self) -> None:
        if not self.kind:
            typed = LineKind.DISCOUNT if self.price < 0 else LineKind.REQUEST
            object.__setattr__(self, "kind", LineKind.ADD_ON if self.add_on_id else typed)

    @property
    def amount(self) -> Decimal:
        return self.price * self.quantity

    @property
    def charge(self) -> Charge:
        return Charge(self.amount, self.basis, self.tax_rate)

    @property
    def takes_off(self) -> bool:
        return self.kind in (LineKind.DISCOUNT, LineKind.OFFER, LineKind.KEPT_PRICE)

    @property
    def ordered(self) -> bool:
        """An add-on or item that the guest asked for, and so not an offer's gift."""
        return bool(self.add_on_id) and not self.offer_id

    @property
    def as_typed(self) -> tuple[str, str, str]:
        """The description, amount and basis that staff would enter for it."""
        if self.percent is None:
            return str(self.title), f"{self.amount:.2f}", self.basis
        return str(self.title), f"-{self.percent.normalize():f}%", ""


def items_of(
    tables: Sequence[PricedTable], extras: Sequence[PricedExtra]
) -> list[tuple[str, Charge]]:
    """The sets and add-ons, each with its key."""
    sets = [(t.served.key, Charge(t.amount, t.served.basis)) for t in tables if t.served]
    return sets + [(extra.key, extra.charge) for extra in extras if extra.ordered]


def is_a_la_carte(tables: Sequence[PricedTable]) -> bool:
    return any(table.set_id == A_LA_CARTE.key for table in tables)


def deposit_under(terms: Terms, tables: Sequence[PricedTable], total: Decimal) -> Decimal:
    count, guests = len(tables), sum(table.guests for table in tables)
    if terms.a_la_carte and is_a_la_carte(tables):
        return terms.a_la_carte.amount(tables=count, guests=guests)
    chosen = all(table.served for table in tables)
    return terms.deposit(total=total, tables=count, guests=guests, menu_chosen=chosen)


@dataclass(frozen=True)
class Needs:
    dietary: tuple[str, ...] = ()
    notes: str = ""
    infants: int = 0
    baby_chairs: int = 0
    wheelchair: bool = False
    deliver_to: str = ""
    children: int = 0

    @property
    def said(self) -> list[Text]:
        """All but the notes, as the page, the mail and the door list put them."""
        counts = {
            Text("Children", "儿童"): self.children,
            Text("Infants", "婴儿"): self.infants,
            Text("Baby chairs", "婴儿椅"): self.baby_chairs,
        }
        said = [DIETARY_TEXT[tag] for tag in self.dietary]
        said += [Text(f"{en} × {n}", f"{zh} × {n}") for (en, zh), n in counts.items() if n]
        return said + [Text("Wheelchair access", "轮椅通道")] * self.wheelchair


@dataclass(frozen=True)
class BillLine:
    title: Text
    quantity: int
    amount: Decimal
    takes_off: bool = False  # a discount, and so nothing that was ordered


@dataclass(frozen=True)
class Quote:
    day_sitting_id: int  # for takeaway, its window's
    starts_at: dt.datetime
    tables: tuple[PricedTable, ...]
    extras: tuple[PricedExtra, ...]
    needs: Needs
    terms: Terms
    bill: Bill
    deposit: Decimal
    warnings: tuple[Text, ...] = field(default=(), compare=False)  # from pricing it; not kept
    booked_at: dt.datetime | None = field(default=None, compare=False)  # if it is a booking's

    @property
    def total(self) -> Decimal:
        return self.bill.total

    @property
    def is_takeaway(self) -> bool:
        return not self.tables

    @property
    def counts_as(self) -> int:
        """In tables, for the limits on what is unpaid."""
        return len(self.tables) or 1

    @property
    def party_size(self) -> int:
        return sum(table.guests for table in self.tables)

    @property
    def menu_chosen(self) -> bool:
        return all(table.served for table in self.tables)

    @property
    def a_la_carte(self) -> bool:
        return is_a_la_carte(self.tables)

    @property
    def bill_known(self) -> bool:
        """Whether `total` is all that there is to pay, so that more than it is a surplus."""
        return self.menu_chosen and not self.a_la_carte

    @property
    def offer(self) -> OfferRule | None:
        """The one that applies."""
        ids = {extra.offer_id for extra in self.extras}
        return next((rule for rule in self.terms.offers if rule.offer_id in ids), None)

    @property
    def offer_id(self) -> int | None:
        return self.offer.offer_id if self.offer else None

    @property
    def discount(self) -> Decimal:
        """What its offer takes off, before service and tax."""
        return ZERO - sum(extra.amount for extra in self.extras if extra.kind == LineKind.OFFER)

    @property
    def slot_ids(self) -> set[int]:
        return {table.slot_id for table in self.tables}

    @property
    def add_on_ids(self) -> set[int]:
        return {extra.add_on_id for extra in self.extras if extra.add_on_id}

    @property
    def quantities(self) -> Counter[str]:
        """Of each add-on or takeaway item, by its key."""
        found: Counter[str] = Counter()
        for extra in self.extras:
            if extra.ordered:
                found[extra.key] += extra.quantity
        return found

    @property
    def staff_lines(self) -> list[PricedExtra]:
        return [e for e in self.extras if e.kind in (LineKind.REQUEST, LineKind.DISCOUNT)]

    @property
    def items(self) -> list[tuple[str, Charge]]:
        return items_of(self.tables, self.extras)

    @property
    def sets_text(self) -> Text:
        titles = dict.fromkeys(table.served.title for table in self.tables if table.served)
        return listed(titles) or NO_MENU

    @property
    def lines(self) -> list[BillLine]:
        """The bill before service and tax, with like things on one line."""
        counts: dict[tuple[Text, Decimal], int] = {}

        def add(title: Text, price: Decimal, quantity: int) -> None:
            if quantity:
                counts[title, price] = counts.get((title, price), 0) + quantity

        for table in self.tables:
            if (served := table.served) and served != A_LA_CARTE:
                heads = table.guests if served.per_head else 1
                children = 0 if served.child_price is None else table.children
                add(served.title, served.price, heads - children)
                child = Text("{set}, child", "{set}（儿童）").fill(set=served.title)
                add(child, served.child_price or ZERO, children)
                chairs = Text("Extra guest ({set})", "{set}加位").fill(set=served.title)
                add(chairs, served.extra_guest_price, served.extra_guests(table.guests))
        taken_off: dict[Text, Decimal] = {}
        for extra in self.extras:
            if extra.takes_off:
                taken_off[extra.title] = taken_off.get(extra.title, ZERO) + extra.amount
            else:
                add(extra.title, extra.price, extra.quantity)
        lines = [BillLine(title, n, price * n) for (title, price), n in counts.items()]
        return lines + [
            BillLine(title, 1, amount, takes_off=True) for title, amount in taken_off.items()
        ]


@dataclass(frozen=True)
class Proposal:
    """A quote, and what agreeing to it does to the guest's money."""

    quote: Quote
    due: Decimal = ZERO  # to pay now
    refund: Decimal = ZERO
    forfeit: Decimal = ZERO  # paid already, and neither refunded nor counted toward the bill
    paid: Decimal = field(default=ZERO, compare=False)  # before a change; shown, not agreed to
    checking: Decimal = field(default=ZERO, compare=False)  # likewise
    warnings: tuple[Text, ...] = ()  # what the sums alone would hide
    refund_waits: bool = False  # on a receipt, a bank or a dispute, as the warnings say

    @classmethod
    def to_book(cls, quote: Quote) -> Proposal:
        return cls(quote, due=quote.deposit, warnings=quote.warnings)
