"""The nearest choices that would work, for a refusal to offer."""

import datetime as dt
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from booking.actors import Actor
from booking.models import Reservation
from booking.ordering.orders import AnyOrder, Order
from booking.ordering.pricing import quote
from booking.ordering.quotes import Quote
from booking.stock.availability import Tally, bookable_sittings
from booking.stock.claims import claims_for
from booking.stock.offers import Supply
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.refusals import Code, Refusal
from festivals.sets import set_as_wish

MOST = 3
_ABOUT_THE_SET = (Code.SEATING_NOT_ALLOWED, Code.MENU_NOT_OFFERED)
_AVOIDABLE = (*_ABOUT_THE_SET, Code.SOLD_OUT, Code.SITTING_CLOSED, Code.TOO_LATE)


@contextmanager
def offering_alternatives(
    catalog: Catalog,
    order: AnyOrder,
    actor: Actor,
    previous: Quote | None = None,
    own: Reservation | None = None,
) -> Iterator[None]:
    """Add alternatives to a refusal raised inside. Keep this outside the lock."""
    try:
        yield
    except Refusal as refusal:
        avoidable = refusal.code in _AVOIDABLE and refusal.field not in ("", "addOns")
        if avoidable and isinstance(order, Order):
            search = _Search(catalog, order, actor, previous, own)
            refusal.alternatives = search.nearest(other_sets=refusal.code in _ABOUT_THE_SET)
        raise


def nearest_sittings(catalog: Catalog, date: dt.date, key: str | None) -> list[DaySitting]:
    """The bookable ones: that day's first, and then by how far they are from that sitting."""
    starts = catalog.sittings[key].starts if key in catalog.sittings else dt.time(12)
    wanted = dt.datetime.combine(date, starts, catalog.outlet.zone)
    return sorted(
        bookable_sittings(catalog),
        key=lambda each: (each.day.date != date, abs(each.starts_at - wanted)),
    )


class _Search:
    def __init__(
        self,
        catalog: Catalog,
        order: Order,
        actor: Actor,
        previous: Quote | None,
        own: Reservation | None,
    ) -> None:
        self.catalog, self.actor, self.previous = catalog, actor, previous
        self.order, self.own, self.shortage = order, own, cache(Supply(catalog, own).shortage)
        self.tally = Tally(catalog)

    def nearest(self, *, other_sets: bool) -> list[dict[str, Any]]:
        sittings = nearest_sittings(self.catalog, self.order.date, self.order.sitting)
        found: list[dict[str, Any]] = []
        for n, day_sitting in enumerate(self.tally.each(sittings)):
            if other_sets and not n:
                found += self._first(self._other_sets(day_sitting))
            found += [one for one in self._first(self._seatings(day_sitting)) if one not in found]
            if len(found) >= MOST:
                break
        return found[:MOST]

    def _at(self, day_sitting: DaySitting, **changes: Any) -> Order:
        when = {"date": day_sitting.day.date, "sitting": day_sitting.sitting.key}
        return self.order.model_copy(update=when | changes)

    def _seatings(self, day_sitting: DaySitting) -> Iterator[Order]:
        slots = self.catalog.slots_of(day_sitting)
        plan = self.order.table_plan
        plan = plan and [wish.model_copy(update={"seating_type": None}) for wish in plan]
        for key in sorted(slots, key=lambda key: key != self.order.seating_type):
            if self.tally.left(day_sitting, key, staff=self.actor.staff):
                yield self._at(day_sitting, seating_type=key, table_plan=plan)

    def _other_sets(self, day_sitting: DaySitting) -> Iterator[Order]:
        size, needs = self.order.party_size, set(self.order.dietary)
        menus = [menu for menu in self.catalog.menus.values() if needs <= set(menu.dietary)]
        for menu in sorted(menus, key=lambda menu: abs(menu.size - size)):
            yield self._at(
                day_sitting, set_id=menu.key, a_la_carte=False, table_plan=None, tables=None
            )

    def _first(self, orders: Iterable[Order]) -> list[dict[str, Any]]:
        for order in orders:
            try:
                priced = quote(
                    self.catalog,
                    order,
                    actor=self.actor,
                    previous=self.previous,
                    shortage=self.shortage,
                )
                claims_for(
                    self.catalog,
                    priced,
                    actor=self.actor,
                    replacing=self.own,
                    counted=self.tally.levels,
                )
            except Refusal:
                continue
            sets = {table.set_id for table in priced.tables}
            choice = {
                **set_as_wish(sets.pop() if len(sets) == 1 else None),
                "date": order.date.isoformat(),
                "sitting": order.sitting,
                "seatingType": priced.tables[0].seating,
                "total": str(priced.total),
            }
            return [{name: value for name, value in choice.items() if value}]
        return []
