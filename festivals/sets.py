"""A set menu as it is served and priced on one day. A reservation keeps its own copy."""

from dataclasses import dataclass
from decimal import Decimal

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

    def seats(self, table_size: int) -> int:
        """The most guests who can share this set at one table."""
        return table_size if self.per_head else min(table_size, self.size + self.extra_chairs)

    def extra_guests(self, guests: int) -> int:
        return 0 if self.per_head else max(0, guests - self.size)

    def amount(self, guests: int) -> Decimal:
        """The price of one table, before service and tax."""
        if self.per_head:
            return self.price * guests
        return self.price + self.extra_guest_price * self.extra_guests(guests)
