"""From a party's wishes to the best tables that can be booked now."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, Literal

from pydantic import Field

from booking.ordering.choices import day_of, one_of, sittings_meant
from booking.ordering.inputs import Count, Date, Input, Key, Some, Sum
from booking.ordering.orders import Diets, Items
from booking.ordering.pricing import priced_add_ons, require_selling
from booking.ordering.tables import require_children_fit
from booking.planning.banquets import Banquet, Diners, banquets, finest_like
from booking.planning.layouts import require_online_size
from booking.stock.availability import Tally, add_ons_left, bookable_sittings
from booking.stock.daily import DailyUse
from booking.stock.offers import public_offers
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.text import Text

MOST_COMPROMISES = 3

Why = Literal["bestFit", "cheapest", "finest"]


class Party(Input):
    party_size: Count
    date: Date | None = None
    sitting: Key | None = None
    max_total: Sum | None = Field(None, description="For the party, with service and tax.")
    dietary: Diets = []
    seating_type: Key | None = None
    wheelchair: bool = False
    children: Some = 0
    add_ons: Items = []


@dataclass(frozen=True)
class Option:
    banquet: Banquet
    when: DaySitting
    why: tuple[Why, ...] = ()
    also_at: tuple[DaySitting, ...] = ()  # that day's other wished sittings that have room

    def as_json(self) -> dict[str, Any]:
        """With the party's size, children and add-ons, this is an order."""
        banquet = self.banquet
        plan = [{"setId": served.key, "guests": guests} for served, guests in banquet.mix]
        return {
            **({"setId": banquet.sets[0].key} if banquet.alike else {"tablePlan": plan}),
            "date": self.when.day.date.isoformat(),
            "sitting": self.when.sitting.key,
            "seatingType": banquet.seating.key,
            "tables": len(plan),
            "total": str(banquet.total),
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
    "add_ons": Text("the add-ons", "加点"),
    "max_total": Text("the budget", "预算"),
    "date": Text("the day", "日期"),
    "dietary": Text("the dietary needs", "饮食要求"),
}
_AND, _OR = Text(" and ", "和"), Text(" or ", "或")


def options_for(catalog: Catalog, party: Party) -> list[Option]:
    """Only those that meet every wish."""
    return _Search(catalog, party).options()


def plan(catalog: Catalog, party: Party) -> Plan:
    search = _Search(catalog, party)
    if options := search.options():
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
    del compromises[MOST_COMPROMISES:]
    return Plan([], compromises, _advice(catalog, compromises))


def _advice(catalog: Catalog, compromises: list[Compromise]) -> Text:
    if not compromises:
        return Text(
            "No seating has tables for a party of this size online. Please call {phone}.",
            "网上没有适合这个人数的桌位，请致电 {phone}。",
        ).fill(phone=catalog.phone)
    ways = dict.fromkeys(
        _joined([text for name, text in _WISHES.items() if _alias(name) in way.without], _AND)
        for way in compromises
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
        require_selling(catalog)
        require_online_size(catalog, party.party_size)
        require_children_fit(party.children, party.party_size)
        if party.date:
            day_of(catalog, party.date)
        if party.seating_type:
            key = one_of(catalog.seatings, party.seating_type, "seatingType").key
            party = party.model_copy(update={"seating_type": key})
        self.catalog, self.party = catalog, party
        self.meant = sittings_meant(catalog, party.sitting)
        self.add_ons = tuple(priced_add_ons(catalog.add_ons, party.add_ons, None, "addOns"))
        self.add_on_days = self._days_with_add_ons()
        self.offers = public_offers(catalog)
        self.bookable = bookable_sittings(catalog)
        self.tally = Tally(catalog)

    def options(self) -> list[Option]:
        """One for each reason. Where reasons agree they share it."""
        suitable, sittings = self._suitable(self.party), self._sittings(self.party)
        if not (fit := self._first_free(suitable, sittings)):
            return []
        cheaper = [each for each in suitable if each.total < fit.banquet.total]
        chosen: dict[Why, Option] = {
            "bestFit": fit,
            "cheapest": self._first_free(_by_total(cheaper), sittings) or fit,
            "finest": Option(finest_like(fit.banquet, budget_of(self.party.max_total)), fit.when),
        }
        return [
            Option(
                option.banquet,
                option.when,
                tuple(why for why, each in chosen.items() if each == option),
                self._also_at(option, sittings),
            )
            for option in dict.fromkeys(chosen.values())
        ]

    def nearest_without(self, names: list[str]) -> Option | None:
        dropped = {name: Party.model_fields[name].default for name in names}
        party = self.party.model_copy(update=dropped)
        suitable, cheapest = self._suitable(party), "max_total" in names
        found = self._first_free(
            _by_total(suitable) if cheapest else suitable, self._sittings(party)
        )
        return found and Option(found.banquet, found.when, ("cheapest" if cheapest else "bestFit",))

    def unmet(self, names: list[str], option: Option) -> tuple[str, ...]:
        """Those of the dropped wishes that this option does not happen to meet."""
        party, banquet = self.party, option.banquet
        met = {
            "sitting": option.when.sitting.key in self.meant,
            "seating_type": banquet.seating.key == party.seating_type,
            "add_ons": False,
            "max_total": within(banquet.total, party.max_total),
            "date": option.when.day.date == party.date,
            "dietary": all(set(party.dietary) <= set(each.dietary) for each in banquet.sets),
        }
        return tuple(_alias(name) for name in names if not met[name])

    def _suitable(self, party: Party) -> list[Banquet]:
        add_ons, budget = self.add_ons if party.add_ons else (), budget_of(party.max_total)
        diners = Diners(party.party_size, party.children, frozenset(party.dietary), add_ons)
        return [
            each
            for each in banquets(self.catalog, diners, self.offers)
            if party.seating_type in (None, each.seating.key)
            and not (party.wheelchair and each.seating.has_steps)
            and (budget is None or each.total <= budget)
        ]

    def _sittings(self, party: Party) -> list[DaySitting]:
        """The nearest to the wished day come first."""
        sittings = [
            each
            for each in self.bookable
            if party.date in (None, each.day.date)
            and (party.sitting is None or each.sitting.key in self.meant)
            and (not party.add_ons or each.day.date in self.add_on_days)
        ]
        if wished := self.party.date:
            sittings.sort(key=lambda each: abs(each.day.date - wished))
        return sittings

    def _first_free(self, ranked: list[Banquet], sittings: list[DaySitting]) -> Option | None:
        for banquet in ranked:
            for when in self.tally.with_room(sittings, banquet.seating.key, len(banquet.mix)):
                if when.day.date in banquet.setting.dates:
                    return Option(banquet, when)
        return None

    def _also_at(self, option: Option, sittings: list[DaySitting]) -> tuple[DaySitting, ...]:
        banquet, when = option.banquet, option.when
        others = [each for each in sittings if each.day is when.day and each is not when]
        return tuple(self.tally.with_room(others, banquet.seating.key, len(banquet.mix)))

    def _days_with_add_ons(self) -> list[dt.date]:
        wanted = {each.add_on_id: each.quantity for each in self.add_ons if each.add_on_id}
        if not wanted:
            return list(self.catalog.days)
        if any(left < wanted[pk] for pk, left in add_ons_left(wanted).items()):
            return []
        capped = wanted.keys() & self.catalog.daily_caps.keys()
        use = DailyUse(self.catalog, self.catalog.days if capped else ())
        return [
            date
            for date in self.catalog.days
            if all((use.portions_left(pk, date) or 0) >= wanted[pk] for pk in capped)
        ]


def _by_total(ranked: Iterable[Banquet]) -> list[Banquet]:
    return sorted(ranked, key=lambda banquet: banquet.total)


def budget_of(max_total: float | None) -> Decimal | None:
    return None if max_total is None else Decimal(str(max_total))


def within(total: Decimal, max_total: float | None) -> bool:
    budget = budget_of(max_total)
    return budget is None or total <= budget
