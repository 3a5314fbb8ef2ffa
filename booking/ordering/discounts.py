"""Lines that take money off a bill, and how each follows the bill through a change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial

from booking.ordering.inputs import invalid
from booking.ordering.quotes import LineKind, PricedExtra, Quote
from festivals.prices import ZERO, Basis, Charge, Rates, bill, cents, percent_of
from festivals.text import Text

_PRICE_KEPT = Text("Price kept", "维持原价")
_AGREED_PRICE = Text("Agreed price", "议定价")

type Items = Sequence[tuple[str, Charge]]  # what is bought, by the key of each set or add-on


def followed(
    lines: Sequence[PricedExtra], charges: Sequence[Charge], *, tables: Decimal
) -> list[PricedExtra]:
    """Staff's lines, as they apply to a bill of these charges at so many tables.

    A takeaway order has none, and gives the worth of its items in their place.
    """
    whole = [*charges, *(line.charge for line in lines if line.kind == LineKind.REQUEST)]
    found: list[PricedExtra] = []
    for line in once_each(lines):
        if line.percent is not None:
            found += shared_by_price(line, whole, partial(percent_of, percent=line.percent))
        elif line.kind == LineKind.DISCOUNT:
            found.append(_shrunk(line, tables))
        else:
            found.append(line)
    return found


def once_each(lines: Iterable[PricedExtra]) -> Iterator[PricedExtra]:
    """A percentage is one line to staff, however many it is shared out as."""
    seen = set()
    for line in lines:
        if line.percent is None or line.as_typed not in seen:
            yield line
        seen.add(line.as_typed)


def require_nothing_new(lines: Sequence[PricedExtra], had: Sequence[PricedExtra]) -> None:
    """For whoever has given no manager's reason."""

    def discounts(among: Sequence[PricedExtra]) -> Counter[tuple[str, str, str]]:
        return Counter(line.as_typed for line in once_each(among) if line.kind == LineKind.DISCOUNT)

    if discounts(lines) - discounts(had):
        raise invalid(
            "reason",
            "Only a manager can take money off a bill, and gives a reason.",
            "只有经理可以减价，并须说明原因。",
        )


def agreed_price(
    charges: Sequence[Charge], subtotal: Decimal, *, tables: Decimal
) -> list[PricedExtra]:
    """The line that brings a bill to `subtotal`, before service and tax."""
    difference = subtotal - _total(charges)
    line = PricedExtra(_AGREED_PRICE, difference, charges[0].basis, kind=LineKind.DISCOUNT)
    return [_shrunk(line, tables)] if difference else []


def prices_still_kept(previous: Quote, items: Items) -> list[PricedExtra]:
    """On the same day, a kept price lasts for as much of its set or add-on as is left."""
    return [
        _shrunk(line, worth)
        for line in previous.extras
        if line.kind == LineKind.KEPT_PRICE and (worth := _worth(items, line.key))
    ]


def prices_to_keep(previous: Quote, items: Items, rates: Rates) -> list[PricedExtra]:
    """The lines that spare a party a dearer day which it did not ask for."""
    kept = [(line.key, line.charge) for line in previous.extras if line.kind == LineKind.KEPT_PRICE]
    before = [*previous.items, *kept]

    def dearer(key: str) -> bool:
        return bill(_of(items, key), rates).total > bill(_of(before, key), rates).total

    if not dearer(""):
        return []
    rise: dict[tuple[str, str, Decimal | None], Decimal] = defaultdict(Decimal)
    for things, sign in ((items, 1), (before, -1)):
        for key, charge in things:
            rise[key, charge.basis, charge.tax_rate] += sign * charge.amount
    return [
        PricedExtra(
            _PRICE_KEPT,
            -amount,
            basis,
            key=key,
            kind=LineKind.KEPT_PRICE,
            tax_rate=tax_rate,
            given_for=_worth(items, key),
        )
        for (key, basis, tax_rate), amount in rise.items()
        if amount and dearer(key)
    ]


def _of(items: Items, key: str) -> list[Charge]:
    """With no key, all of them."""
    return [charge for each, charge in items if key in ("", each)]


def _worth(items: Items, key: str) -> Decimal:
    return _total(_of(items, key))


def _total(charges: Iterable[Charge]) -> Decimal:
    return sum((charge.amount for charge in charges), ZERO)


def _shrunk(line: PricedExtra, left: Decimal) -> PricedExtra:
    """A sum shrinks with what it was given for, and never grows."""
    if not line.given_for:
        return replace(line, given_for=left)
    if left >= line.given_for:
        return line
    return replace(line, price=cents(line.price * left / line.given_for), given_for=left)


def shared_by_price(
    line: PricedExtra, whole: Sequence[Charge], off: Callable[[Decimal], Decimal]
) -> list[PricedExtra]:
    """Rounded once, and shared over the parts that bear different service or tax.

    `off` gives what comes off so much of the whole, in cents.
    """
    parts: dict[tuple[str, Decimal | None], Decimal] = defaultdict(Decimal)
    for charge in whole:
        parts[charge.basis, charge.tax_rate] += charge.amount
    shares, so_far = [], ZERO
    for (basis, tax_rate), amount in parts.items():
        share = off(so_far + amount) - off(so_far)
        shares.append(replace(line, price=-share, basis=basis, tax_rate=tax_rate))
        so_far += amount
    return shares or [replace(line, price=ZERO, basis=Basis.NETT.value, tax_rate=None)]
