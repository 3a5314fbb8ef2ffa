"""From a party's wishes to the best tables that can be booked now."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from pydantic import Field

from booking.ordering.choices import day_of, one_of
from booking.ordering.inputs import Count, Date, Input, Key, Sum
from booking.ordering.orders import Diets
from booking.ordering.pricing import require_selling
from booking.planning.layouts import Layout, layouts
from booking.stock.availability import Tally, bookable_sittings
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.text import Text

MOST_OPTIONS = 3


class Party(Input):
    party_size: Count
    date: Date | None = None
    sitting: Key | None = None
    max_total: Sum | None = Field(None, description="For the party, with service and tax.")
    dietary: Diets = []
    seating_type: Key | None = None
    wheelchair: bool = False


@dataclass(frozen=True)
class Option:
    layout: Layout
    when: DaySitting

    def as_json(self) -> dict[str, str | int]:
        """With the party's size, this is an order."""
        return {
            "setId": self.layout.served.key,
            "date": self.when.day.date.isoformat(),
            "sitting": self.when.sitting.key,
            "seatingType": self.layout.seating.key,
            "tables": self.layout.tables,
            "total": str(self.layout.total),
        }


@dataclass(frozen=True)
class Compromise:
    """What could be booked without these wishes, which are named as the tools spell them."""

    without: tuple[str, ...]
    option: Option


@dataclass(frozen=True)
class Plan:
    options: list[Option]
    compromises: list[Compromise]  # only when there is no option
    advice: Text


# In the order in which a family would give them up. A wheelchair is never one of them.
_WISHES = {
    "sitting": Text("the sitting", "时段"),
    "seating_type": Text("the seating", "座位"),
    "max_total": Text("the budget", "预算"),
    "date": Text("the day", "日期"),
    "dietary": Text("the dietary needs", "饮食要求"),
}
_AND, _OR = Text(" and ", "和"), Text(" or ", "或")


def plan(catalog: Catalog, party: Party) -> Plan:
    require_selling(catalog)
    search = _Search(catalog, party)
    if options := list(islice(search.options(search.party), MOST_OPTIONS)):
        return Plan(options, [], Text())
    wishes = [name for name in _WISHES if getattr(party, name)]
    # Each wish alone; failing that, ever more of them together.
    ways = [[name] for name in wishes]
    found = [(way, option) for way in ways if (option := search.nearest_without(way))]
    if not found:
        together = (wishes[:n] for n in range(2, len(wishes) + 1))
        works = ((way, option) for way in together if (option := search.nearest_without(way)))
        found = list(islice(works, 1))
    compromises = [Compromise(search.unmet(way, option), option) for way, option in found]
    return Plan([], compromises[:MOST_OPTIONS], _advice(catalog, compromises))


def _advice(catalog: Catalog, compromises: list[Compromise]) -> Text:
    if not compromises:
        return Text(
            "No table for a party of this size can be booked online. Please call {phone}.",
            "网上没有适合这个人数的桌位，请致电 {phone}。",
        ).fill(phone=catalog.phone)
    ways = dict.fromkeys(
        _joined([text for name, text in _WISHES.items() if _alias(name) in way.without], _AND)
        for way in compromises[:MOST_OPTIONS]
    )
    return Text(
        "Nothing meets every wish. Try changing {wishes}.",
        "没有完全符合的桌位，请试试更改{wishes}。",
    ).fill(wishes=_joined(list(ways), _OR))


def _joined(texts: list[Text], word: Text) -> Text:
    return Text(word.en.join(each.en for each in texts), word.zh.join(each.zh for each in texts))


def _alias(name: str) -> str:
    return str(Party.model_fields[name].alias)


class _Search:
    def __init__(self, catalog: Catalog, party: Party) -> None:
        keys = {}
        if party.date:
            day_of(catalog, party.date)
        if party.sitting:
            keys["sitting"] = one_of(catalog.sittings, party.sitting, "sitting").key
        if party.seating_type:
            keys["seating_type"] = one_of(catalog.seatings, party.seating_type, "seatingType").key
        self.catalog, self.party = catalog, party.model_copy(update=keys)
        self.layouts = layouts(catalog, party.party_size)
        self.sittings = bookable_sittings(catalog)
        self.tally = Tally(catalog)

    def options(self, party: Party, *, cheapest: bool = False) -> Iterator[Option]:
        """Best first, and each set once in a slot. Among equals, the nearest to the wished day."""
        sittings = [
            each
            for each in self.sittings
            if party.date in (None, each.day.date) and party.sitting in (None, each.sitting.key)
        ]
        if wished := self.party.date:
            sittings.sort(key=lambda each: abs(each.day.date - wished))
        suitable = [layout for layout in self.layouts if suits(layout, party)]
        if cheapest:
            suitable.sort(key=lambda layout: layout.total)
        given = set()
        for layout in suitable:
            for when in self.tally.with_room(sittings, layout.seating.key, layout.tables):
                choice = (layout.served.key, layout.seating.pk, when.pk)
                if when.day.date in layout.dates and choice not in given:
                    given.add(choice)
                    yield Option(layout, when)

    def nearest_without(self, names: list[str]) -> Option | None:
        dropped = {name: Party.model_fields[name].default for name in names}
        party = self.party.model_copy(update=dropped)
        return next(self.options(party, cheapest="max_total" in names), None)

    def unmet(self, names: list[str], option: Option) -> tuple[str, ...]:
        """Those of the dropped wishes that this option does not happen to meet."""
        party, layout = self.party, option.layout
        met = {
            "sitting": option.when.sitting.key == party.sitting,
            "seating_type": layout.seating.key == party.seating_type,
            "max_total": within(layout.total, party.max_total),
            "date": option.when.day.date == party.date,
            "dietary": set(party.dietary) <= set(layout.served.dietary),
        }
        return tuple(_alias(name) for name in names if not met[name])


def within(total: Decimal, budget: float | None) -> bool:
    return budget is None or total <= Decimal(str(budget))


def suits(layout: Layout, party: Party) -> bool:
    return (
        party.seating_type in (None, layout.seating.key)
        and not (party.wheelchair and layout.seating.has_steps)
        and all(need in layout.served.dietary for need in party.dietary)
        and within(layout.total, party.max_total)
    )
