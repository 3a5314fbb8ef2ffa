"""An order once it is priced: what a review shows, and a reservation keeps."""

import datetime as dt
from dataclasses import dataclass, field
from decimal import Decimal

from festivals.dietary import DIETARY_TEXT
from festivals.offers import SetOffer
from festivals.prices import ZERO, Bill
from festivals.terms import Terms
from festivals.text import Text, listed

NO_MENU = Text("Menu to be chosen", "菜单待选")


@dataclass(frozen=True)
class PricedTable:
    slot_id: int
    seating: str
    offer: SetOffer | None  # none until a menu is chosen
    guests: int

    @property
    def set_id(self) -> str | None:
        return self.offer.key if self.offer else None

    @property
    def amount(self) -> Decimal:
        return self.offer.amount(self.guests) if self.offer else ZERO


@dataclass(frozen=True)
class PricedExtra:
    """An add-on or, without one, a line that staff added."""

    title: Text
    price: Decimal
    basis: str
    quantity: int = 1
    add_on_id: int | None = None
    key: str = ""

    @property
    def amount(self) -> Decimal:
        return self.price * self.quantity


@dataclass(frozen=True)
class Needs:
    dietary: tuple[str, ...] = ()
    notes: str = ""
    infants: int = 0
    baby_chairs: int = 0
    wheelchair: bool = False

    @property
    def said(self) -> list[Text]:
        """All but the notes, as the page, the mail and the door list put them."""
        counts = {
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


@dataclass(frozen=True)
class Quote:
    day_sitting_id: int
    starts_at: dt.datetime
    tables: tuple[PricedTable, ...]
    extras: tuple[PricedExtra, ...]
    needs: Needs
    terms: Terms
    bill: Bill
    deposit: Decimal

    @property
    def total(self) -> Decimal:
        return self.bill.total

    @property
    def party_size(self) -> int:
        return sum(table.guests for table in self.tables)

    @property
    def menu_chosen(self) -> bool:
        return all(table.offer for table in self.tables)

    @property
    def slot_ids(self) -> set[int]:
        return {table.slot_id for table in self.tables}

    @property
    def add_on_ids(self) -> set[int]:
        return {extra.add_on_id for extra in self.extras if extra.add_on_id}

    @property
    def staff_lines(self) -> list[PricedExtra]:
        return [extra for extra in self.extras if not extra.add_on_id]

    @property
    def sets_text(self) -> Text:
        titles = dict.fromkeys(table.offer.title for table in self.tables if table.offer)
        return listed(titles) or NO_MENU

    @property
    def lines(self) -> list[BillLine]:
        """The bill before service and tax, with like things on one line."""
        counts: dict[tuple[Text, Decimal], int] = {}

        def add(title: Text, price: Decimal, quantity: int) -> None:
            if quantity:
                counts[title, price] = counts.get((title, price), 0) + quantity

        for table in self.tables:
            if offer := table.offer:
                add(offer.title, offer.price, table.guests if offer.per_head else 1)
                chairs = Text("Extra guest ({set})", "{set}加位").fill(set=offer.title)
                add(chairs, offer.extra_guest_price, offer.extra_guests(table.guests))
        for extra in self.extras:
            add(extra.title, extra.price, extra.quantity)
        return [BillLine(title, n, price * n) for (title, price), n in counts.items()]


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
