"""Which sets to put on which tables: a knapsack over the guests, solved one table at a time.

It ranks by unrounded prices, and whoever uses a mix prices it properly.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from booking.ordering.tables import spread
from festivals.offers import Benefit, Goods, OfferRule
from festivals.prices import ZERO, Rates, bill
from festivals.sets import ServedSet
from tenants.versions import per_version

type Mix = tuple[tuple[ServedSet, int], ...]  # each table's set and guests

_MILLION = Decimal(1_000_000)


@dataclass(frozen=True)
class Puzzle:
    sets: tuple[ServedSet, ...]
    guests: int
    children: int
    table_sizes: range
    table_counts: range
    least_spend: Decimal
    rates: Rates
    offer: OfferRule | None  # whose prices are used


class _Progress(NamedTuple):
    """All that the tables so far decide about those to come. Each stops at what is asked for."""

    children: int
    spend: Decimal
    tables: int
    has_offer: bool


class _Way(NamedTuple):
    cost: Decimal
    misfit: int
    tables: int
    mix: Mix


class _Step(NamedTuple):
    """A table, or the few that together make up the fewest guests for a set sold per head."""

    served: ServedSet
    guests: int
    amount: Decimal
    rate: Decimal  # what each unit of the amount comes to on the bill
    has_offer: bool
    way: _Way


def misfit(served: ServedSet, guests: int) -> int:
    """Extra chairs, or places paid for and left empty."""
    return 0 if served.per_head else abs(served.size - guests)


@per_version
def best_mixes(puzzle: Puzzle) -> list[Mix]:
    """Each mix that no other beats at once in price, in fit and in its number of tables."""
    # To follow the spend is much more work, and a minimum seldom binds.
    if puzzle.least_spend:
        free = best_mixes(replace(puzzle, least_spend=ZERO))
        if all(_least_spend(mix, puzzle.children) >= puzzle.least_spend for mix in free):
            return free
    return [way.mix for way in _solve(puzzle)]


def _least_spend(mix: Mix, children: int) -> Decimal:
    return sum((served.amount(n, min(n, children)) for served, n in mix), ZERO)


def _solve(puzzle: Puzzle) -> list[_Way]:
    steps, fewest, most = _steps(puzzle), puzzle.table_counts.start, puzzle.table_counts.stop - 1
    largest = puzzle.table_sizes.stop - 1
    reached: list[dict[_Progress, list[_Way]]] = [
        defaultdict(list) for _ in range(puzzle.guests + 1)
    ]
    reached[0][_Progress(0, ZERO, 0, False)].append(_Way(ZERO, 0, 0, ()))
    for seated in range(puzzle.guests):
        for so_far, found in reached[seated].items():
            ways = _unbeaten(found)
            for step in steps:
                if (left := puzzle.guests - seated - step.guests) < 0:
                    break
                served, (cost, unfit, tables, mix) = step.served, step.way
                children, saved = 0, ZERO
                if served.child_price is not None:
                    children = min(step.guests, puzzle.children - so_far.children)
                    saved = (served.price - served.child_price) * children
                then = _Progress(
                    so_far.children + children,
                    min(so_far.spend + step.amount - saved, puzzle.least_spend),
                    min(so_far.tables + tables, fewest),
                    so_far.has_offer or step.has_offer,
                )
                cost, room = cost - saved * step.rate, most - tables + -left // largest
                reached[seated + step.guests][then] += [
                    _Way(way.cost + cost, way.misfit + unfit, way.tables + tables, way.mix + mix)
                    for way in ways
                    if way.tables <= room
                ]
    # Mixes that earn the offer are kept apart, since a sum off the whole is not in their cost.
    ends: dict[bool, list[_Way]] = defaultdict(list)
    for end, ways in reached[-1].items():
        if (end.spend, end.tables) == (puzzle.least_spend, fewest):
            ends[end.has_offer] += ways
    return [way for ways in ends.values() for way in _unbeaten(ways)]


def _unbeaten(ways: Iterable[_Way]) -> list[_Way]:
    kept: list[_Way] = []
    closest: dict[int, int] = {}  # the least misfit of the cheaper ways, by their tables
    for way in sorted(ways, key=lambda way: way[:3]):
        if not any(n <= way.tables and unfit <= way.misfit for n, unfit in closest.items()):
            kept.append(way)
            closest[way.tables] = way.misfit
    return kept


def _steps(puzzle: Puzzle) -> list[_Step]:
    """Those worth taking, fewest guests first."""
    alike: dict[object, list[_Step]] = defaultdict(list)
    for served in puzzle.sets:
        for step in _steps_of(puzzle, served):
            for_children = served if puzzle.children and served.child_price is not None else None
            spend = min(step.amount, puzzle.least_spend)
            alike[step.guests, step.way.tables, spend, step.has_offer, for_children].append(step)
    worthwhile = []
    for steps in alike.values():
        unbeaten = _unbeaten(step.way for step in steps)
        worthwhile += [step for step in steps if step.way in unbeaten]
    return sorted(worthwhile, key=lambda step: step.guests)


def _steps_of(puzzle: Puzzle, served: ServedSet) -> Iterator[_Step]:
    rate, off = bill([(_MILLION, served.basis)], puzzle.rates).total / _MILLION, ZERO
    offer = puzzle.offer
    if offer and (Goods.SETS not in offer.goods or served.menu_id in offer.excluded_sets):
        offer = None
    if offer and offer.benefit == Benefit.PERCENT:
        rate *= 1 - offer.value / 100
    elif offer and offer.per_table and not offer.gift_id:
        off = offer.value
    for guests in _groups(puzzle, served):
        amount, unfit = sum(map(served.amount, guests), ZERO), misfit(served, guests[0])
        cost = max(ZERO, amount - off * len(guests)) * rate
        way = _Way(cost, unfit, len(guests), tuple((served, n) for n in guests))
        yield _Step(served, sum(guests), amount, rate, bool(offer), way)


def _groups(puzzle: Puzzle, served: ServedSet) -> Iterator[list[int]]:
    least, seats = puzzle.table_sizes.start, served.seats(puzzle.table_sizes.stop - 1)
    if not served.per_head:
        yield from ([n] for n in range(least, min(seats, puzzle.guests) + 1))
        return
    # More guests than this always part into two groups that are each large enough.
    for guests in range(served.size, min(2 * served.size + seats, puzzle.guests + 1)):
        most = min(guests // least, puzzle.table_counts.stop - 1)
        yield from (spread(guests, count) for count in range(-(-guests // seats), most + 1))
