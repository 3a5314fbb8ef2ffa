"""The priced ways in which a party can sit together in one seating. Stock is counted apart."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from booking.ordering.offers import Basket, best_saving
from booking.ordering.quotes import PricedExtra, PricedTable
from booking.ordering.tables import check_limits, spread, with_children
from booking.planning.mixes import Mix, Puzzle, best_mixes, misfit
from festivals.catalog import Catalog
from festivals.models import Seating
from festivals.offers import OfferRule
from festivals.prices import ZERO
from festivals.refusals import Refusal
from festivals.sets import ServedSet
from tenants.versions import per_version


@dataclass(frozen=True)
class Diners:
    """What a price depends on, of all that a party wishes."""

    guests: int
    children: int
    dietary: frozenset[str]
    add_ons: tuple[PricedExtra, ...]


@dataclass(frozen=True, eq=False)
class _Setting:
    """A seating, on days that have the same sets, prices and offers."""

    catalog: Catalog
    diners: Diners
    seating: Seating
    dates: frozenset[dt.date]
    sets: tuple[ServedSet, ...]
    offers: tuple[OfferRule, ...]


@dataclass(frozen=True, eq=False)
class Banquet:
    setting: _Setting
    mix: Mix
    misfit: int
    total: Decimal
    discount: Decimal  # already off the total, by an offer that is for everyone

    @property
    def seating(self) -> Seating:
        return self.setting.seating

    @property
    def sets(self) -> list[ServedSet]:
        return list({served.key: served for served, _ in self.mix}.values())

    @property
    def alike(self) -> bool:
        """Whether a set and a number of tables say it all."""
        return len(self.sets) == 1 and self.mix == _evened(self.mix)


@per_version
def banquets(catalog: Catalog, diners: Diners, offers: tuple[OfferRule, ...]) -> list[Banquet]:
    """The closest fit in size comes first, then the cheapest."""
    found = [
        banquet
        for setting in _settings(catalog, diners, offers)
        for mix in dict.fromkeys(_mixes(setting))
        if (banquet := _priced(setting, mix))
    ]
    return sorted(found, key=lambda b: (b.misfit, b.total, len(b.mix), not b.alike, b.seating.pk))


@per_version
def finest_like(banquet: Banquet, budget: Decimal | None) -> Banquet:
    """The dearest sets that fit the same tables as well, judged by their usual prices."""
    setting, usual = banquet.setting, banquet.setting.catalog.sets

    def worth(mix: Mix) -> Decimal:
        return sum((usual[served.key].amount(n) for served, n in mix), ZERO)

    def in_place_of(old: ServedSet) -> list[ServedSet]:
        tables = [n for served, n in banquet.mix if served == old]
        return [
            new
            for new in setting.sets
            if max(tables) <= new.seats(setting.seating.max_guests)
            and all(misfit(new, n) <= misfit(old, n) for n in tables)
        ]

    keys = [served.key for served in banquet.sets]
    mixes = [
        tuple((swaps[keys.index(served.key)], n) for served, n in banquet.mix)
        for swaps in product(*map(in_place_of, banquet.sets))
    ]
    for mix in sorted(mixes, key=worth, reverse=True):
        if worth(mix) <= worth(banquet.mix):
            break
        if (finer := _priced(setting, mix)) and (budget is None or finer.total <= budget):
            return finer
    return banquet


def _settings(
    catalog: Catalog, diners: Diners, offers: tuple[OfferRule, ...]
) -> Iterator[_Setting]:
    keys = [key for key, menu in catalog.menus.items() if diners.dietary <= set(menu.dietary)]
    days: dict[tuple[tuple[ServedSet, ...], tuple[OfferRule, ...]], set[dt.date]] = {}
    for date in catalog.days:
        sets = tuple(served for key in keys if (served := catalog.served(key, date)))
        rules = tuple(rule for rule in offers if rule.automatic and date not in rule.excluded_dates)
        days.setdefault((sets, rules), set()).add(date)
    for ((sets, rules), dates), seating in product(days.items(), catalog.seatings.values()):
        taken = tuple(served for served in sets if seating.takes(served.key))
        yield _Setting(catalog, diners, seating, frozenset(dates), taken, rules)


def _mixes(setting: _Setting) -> Iterator[Mix]:
    """Only one offer ever applies, so the best under each, and under none, hold the best of all."""
    catalog, diners, seating = setting.catalog, setting.diners, setting.seating
    spent = sum(extra.amount for extra in diners.add_ons)
    for offer in (None, *setting.offers):
        least = max(seating.min_spend or ZERO, offer.min_spend if offer else ZERO)
        puzzle = Puzzle(
            sets=setting.sets,
            guests=diners.guests,
            children=diners.children if catalog.prices_children else 0,
            table_sizes=range(seating.min_guests, seating.max_guests + 1),
            table_counts=range(seating.min_tables or 1, catalog.festival.max_online_tables + 1),
            least_spend=max(ZERO, least - spent),
            rates=catalog.profile.rates,
            offer=offer,
        )
        for mix in best_mixes(puzzle):
            yield from (_evened(mix), mix)


def _evened(mix: Mix) -> Mix:
    """With each set's guests spread evenly over its tables, and the larger sets first."""
    guests: dict[ServedSet, list[int]] = {}
    for served, n in sorted(mix, key=lambda table: (-table[0].size, table[0].key)):
        guests.setdefault(served, []).append(n)
    return tuple((served, n) for served, at in guests.items() for n in spread(sum(at), len(at)))


def _priced(setting: _Setting, mix: Mix) -> Banquet | None:
    """As an order would be, or none if the owner's limits refuse it."""
    diners, key = setting.diners, setting.seating.key
    tables = with_children([PricedTable(0, key, served, n) for served, n in mix], diners.children)
    try:
        check_limits(setting.catalog, tables, sum((each.amount for each in diners.add_ons), ZERO))
    except Refusal:
        return None
    basket = Basket(setting.catalog, None, tables, diners.add_ons)
    saving, unfit = best_saving(basket, setting.offers), sum(misfit(*table) for table in mix)
    return Banquet(setting, mix, unfit, basket.total(saving), saving.discount if saving else ZERO)
