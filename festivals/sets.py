"""A set menu as it is served and priced on one day. A reservation keeps its own copy."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from festivals.prices import ZERO, Basis
from festivals.text import Text


@dataclass(frozen=True)
class ServedSet:
    menu_id: int
    key: str
    title: Text
    per_head: bool
    size: int  # guests at a table or, for a set sold per head, the fewest who may order it
    extra_chairs: int
    price: Decimal
    extra_guest_price: Decimal
    basis: str
    courses: tuple[Text, ...]
    dietary: tuple[str, ...]
    child_price: Decimal | None = None  # only of a set sold per head

    def seats(self, table_size: int) -> int:
        """The most guests who can share this set at one table."""
        return table_size if self.per_head else min(table_size, self.size + self.extra_chairs)

    def extra_guests(self, guests: int) -> int:
        return 0 if self.per_head else max(0, guests - self.size)

    def amount(self, guests: int, children: int = 0) -> Decimal:
        """The price of one table, before service and tax. Its children are among its guests."""
        if self.child_price is not None:
            return self.price * (guests - children) + self.child_price * children
        if self.per_head:
            return self.price * guests
        return self.price + self.extra_guest_price * self.extra_guests(guests)


# To the tables, the grid and the forms, ordering à la carte is a set that has no price yet.
A_LA_CARTE = ServedSet(
    menu_id=0,
    key="à-la-carte",  # which no owner's short code can be
    title=Text("À la carte", "单点"),
    per_head=True,
    size=1,
    extra_chairs=0,
    price=ZERO,
    extra_guest_price=ZERO,
    basis=Basis.NETT.value,
    courses=(),
    dietary=(),
)


def set_as_wish(key: str | None) -> dict[str, Any]:
    """As the tools spell it."""
    return {"alaCarte": True, "setId": None} if key == A_LA_CARTE.key else {"setId": key}
