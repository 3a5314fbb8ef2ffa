"""Lines that staff add to a bill, and those that bring it to a price."""

from collections import defaultdict
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field

from booking.ordering.inputs import Input, Name, invalid, typed_sum
from booking.ordering.quotes import PricedExtra, Quote
from festivals.prices import Basis
from festivals.text import Text

MOST_LINES = 20

Amount = Annotated[
    Decimal, Field(ge=-1_000_000, le=1_000_000, decimal_places=2), BeforeValidator(typed_sum)
]


class StaffLine(Input):
    description: Name
    amount: Amount = Decimal(0)
    basis: Basis = Basis.PLUS_PLUS

    def priced(self) -> PricedExtra:
        return PricedExtra(Text(self.description), self.amount, self.basis.value)


def agreed_price(quote: Quote, subtotal: Decimal) -> list[PricedExtra]:
    """The line that makes a quote come to `subtotal`, before service and tax."""
    offer = quote.tables[0].offer
    if offer is None:
        raise invalid("price", "Choose a set before setting a price.", "请先选择套餐再定价。")
    difference = subtotal - quote.bill.subtotal
    return [PricedExtra(Text("Agreed price 议定价"), difference, offer.basis)] if difference else []


def price_kept(before: Quote, after: Quote) -> list[PricedExtra]:
    """The lines that spare a party a dearer day which it did not ask for."""
    if after.total <= before.total:
        return []
    rise: dict[str, Decimal] = defaultdict(Decimal)
    for quote, sign in ((after, 1), (before, -1)):
        for table in quote.tables:
            if table.offer:
                rise[table.offer.basis] += sign * table.amount
        for extra in quote.extras:
            rise[extra.basis] += sign * extra.amount
    return [PricedExtra(Text("Price kept 维持原价"), -n, basis) for basis, n in rise.items() if n]
