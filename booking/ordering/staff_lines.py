"""Lines that staff add to a bill, as they type them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from booking.ordering.inputs import Input, Name, typed_sum
from booking.ordering.quotes import LineKind, PricedExtra
from festivals.prices import Basis
from festivals.text import Text
from festivals.typed import plain

MOST_LINES = 20
_PERCENT_OFF = re.compile(r"[-−–] ?(\d+(?:\.\d+)?) ?%", re.ASCII)

Amount = Annotated[
    Decimal, Field(ge=-1_000_000, le=1_000_000, decimal_places=2), BeforeValidator(typed_sum)
]


Percent = Annotated[Decimal, Field(gt=0, le=100, decimal_places=2)]


class StaffLine(Input):
    description: Name
    amount: Amount = Decimal(0)
    percent: Percent | None = None  # off the whole bill
    basis: Basis = Basis.PLUS_PLUS

    @model_validator(mode="before")
    @classmethod
    def _percent_in_place_of_a_sum(cls, data: Any) -> Any:
        typed = data.get("amount") if isinstance(data, dict) else None
        if not isinstance(typed, str) or "%" not in plain(typed):
            return data
        if not (off := _PERCENT_OFF.fullmatch(plain(typed).strip())):
            why = Text(
                "To take a percentage off, write it like -10%.", "按百分比减价，请写成 -10%。"
            )
            raise PydanticCustomError("refused", "", {"why": why})
        return data | {"amount": Decimal(0), "percent": off[1]}

    def priced(self) -> PricedExtra:
        kind = "" if self.percent is None else LineKind.DISCOUNT
        title, basis = Text(self.description), self.basis.value
        return PricedExtra(title, self.amount, basis, kind=kind, percent=self.percent)


def recognised(typed: Sequence[PricedExtra], had: Sequence[PricedExtra]) -> list[PricedExtra]:
    """A line that comes back from a form as it was shown is still the line that it was."""
    known = {line.as_typed: line for line in had}
    return [known.get(line.as_typed, line) for line in typed]
