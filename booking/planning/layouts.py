"""Every way in which the rules let a party sit with one set. Free tables are counted apart."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from booking.ordering.offers import Basket, best_saving
from booking.ordering.quotes import PricedTable
from booking.ordering.tables import check_limits, fewest_tables, spread, too_many_tables
from booking.stock.offers import public_offers
from festivals.catalog import Catalog
from festivals.models import Seating
from festivals.offers import OfferRule
from festivals.prices import ZERO, bill
from festivals.refusals import Refusal
from festivals.sets import A_LA_CARTE, ServedSet
from tenants.versions import per_version


@dataclass(frozen=True)
class Layout:
    served: ServedSet
    dates: frozenset[dt.date]  # on which the set has this price
    seating: Seating
    tables: int
    misfit: int  # extra chairs, or places paid for and left empty
    total: Decimal
    discount: Decimal = ZERO  # already off the total, by an offer that is for everyone


def layouts(catalog: Catalog, party_size: int) -> list[Layout]:
    """The closest fit in size comes first, then the cheapest. Totals are those of this moment."""
    return layouts_with(catalog, party_size, public_offers(catalog))


@per_version
def layouts_with(catalog: Catalog, party_size: int, offers: tuple[OfferRule, ...]) -> list[Layout]:
    require_online_size(catalog, party_size)
    found = [
        layout
        for served, dates in _served_sets(catalog).items()
        for seating in catalog.seatings.values()
        if seating.takes(served.key)
        for layout in _worth_offering(catalog, party_size, served, dates, seating)
    ]
    if rules := [rule for rule in offers if rule.automatic]:
        found = [each for plain in found for each in _discounted(catalog, party_size, plain, rules)]
    return sorted(found, key=lambda each: (each.misfit, each.total, each.tables, each.seating.pk))


def require_online_size(catalog: Catalog, party_size: int) -> None:
    most = catalog.festival.max_online_tables
    if party_size > most * max((s.max_guests for s in catalog.seatings.values()), default=100):
        raise too_many_tables(catalog, "partySize", most)


def a_la_carte_layouts(catalog: Catalog, party_size: int) -> Iterator[Layout]:
    """They have no price to compare, and so are not among `layouts`."""
    for seating in catalog.seatings.values():
        yield from _worth_offering(catalog, party_size, A_LA_CARTE, frozenset(), seating)


def _discounted(
    catalog: Catalog, party_size: int, layout: Layout, rules: list[OfferRule]
) -> Iterator[Layout]:
    """Once for each group of its dates that the same offers are for."""
    groups: dict[tuple[OfferRule, ...], set[dt.date]] = {}
    for date in sorted(layout.dates):
        groups.setdefault(tuple(r for r in rules if date not in r.excluded_dates), set()).add(date)
    guests = spread(party_size, layout.tables)
    basket = Basket(catalog, None, [PricedTable(0, "", layout.served, n) for n in guests])
    for open_then, dates in groups.items():
        saving = best_saving(basket, open_then)
        discount = saving.discount if saving else ZERO
        yield replace(layout, dates=frozenset(dates), total=basket.total(saving), discount=discount)


@per_version
def _served_sets(catalog: Catalog) -> dict[ServedSet, frozenset[dt.date]]:
    dates: dict[ServedSet, set[dt.date]] = {}
    for key in catalog.menus:
        for date in catalog.days:
            if served := catalog.served(key, date):
                dates.setdefault(served, set()).add(date)
    return {served: frozenset(each) for served, each in dates.items()}


def _worth_offering(
    catalog: Catalog,
    party_size: int,
    served: ServedSet,
    dates: frozenset[dt.date],
    seating: Seating,
) -> Iterator[Layout]:
    most = min(party_size, catalog.festival.max_online_tables)
    for count in range(fewest_tables(party_size, served, seating), most + 1):
        tables = [PricedTable(0, seating.key, served, n) for n in spread(party_size, count)]
        try:
            check_limits(catalog, tables, ZERO)
        except Refusal:
            continue
        total = bill(
            [(table.amount, served.basis) for table in tables], catalog.profile.rates
        ).total
        spare = 0 if served.per_head else count * served.size - party_size
        yield Layout(served, dates, seating, count, abs(spare), total)
        if spare >= 0:
            return  # one more table would fit worse, cost more and be harder to find
