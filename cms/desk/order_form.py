"""The booking screen's fields, read into an order and filled from one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import Annotated, Any, TypeVar

from django.http import QueryDict
from pydantic import Field

from booking.actions.look_elsewhere import Opening, nearest_time, openings
from booking.actors import Actor
from booking.models import Reservation
from booking.ordering.amendments import takeaway_of
from booking.ordering.discounts import once_each
from booking.ordering.inputs import Input, Line, invalid, parse_form
from booking.ordering.orders import AnyOrder, Change, Order, TakeawayOrder, Wishes
from booking.ordering.quotes import PricedExtra, Quote
from booking.ordering.staff_lines import MOST_LINES, Amount, StaffLine
from booking.stock import purchases
from cms import takeaway_fields
from cms.order_fields import MENU_LATER, as_booked, fill, given, plan_of, read, tables_now
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.refusals import Refusal
from festivals.sisters import sisters_of

_LINE_FIELDS = ("lineText", "lineAmount", "lineBasis")

Wanted = TypeVar("Wanted", Order, Change)


class Decisions(Input):
    """What staff decide about a booking or a cancellation, beside the order itself."""

    reason: Line = ""
    price: Amount | None = None
    amount: Amount | None = None
    refund: Amount | None = None
    lines: Annotated[list[StaffLine], Field(max_length=MOST_LINES)] = []


@dataclass(frozen=True)
class OrderForm:
    catalog: Catalog
    data: QueryDict

    is_takeaway = False

    @property
    def sitting(self) -> DaySitting | None:
        when = self.data.get("when")
        return next((s for pk, s in self.catalog.day_sittings.items() if str(pk) == when), None)

    @property
    def plan(self) -> list[dict[str, str]]:
        return plan_of(self.data)

    @property
    def lines(self) -> list[tuple[str, ...]]:
        return [row for row in self._rows(*_LINE_FIELDS) if any(row[:2])]

    def decisions(self) -> Decisions:
        names = ("description", "amount", "basis")
        lines = [given(dict(zip(names, row, strict=True)), *names) for row in self.lines]
        sums = {name: self._typed(name) for name in ("reason", "price", "amount")}
        return parse_form(Decisions, sums | {"lines": lines})

    def wishes(self, model: type[Wanted]) -> Wanted:
        if self.sitting is None:
            raise invalid("when", "Choose a day and sitting.", "请选择日期和时段。")
        fields = self._with_party()
        fill(fields, {"date": self.sitting.day.date, "sitting": self.sitting.sitting.key})
        return read(model, fields)

    def order(self) -> AnyOrder:
        return self.wishes(Order)

    def change(self) -> Change:
        return self.wishes(Change)

    def tables_now(self, bought: Quote | None) -> list[dict[str, Any]]:
        try:
            rows = tables_now(self.catalog, self._with_party(), bought)
        except Refusal:
            return []
        return [row | {"setId": row.get("setId") or MENU_LATER} for row in rows]

    def sisters(self, actor: Actor) -> list[tuple[Catalog, Opening | None]]:
        """Each other outlet, and what it could do for this order so far."""
        sisters, found = sisters_of(self.catalog), []
        with suppress(Refusal):  # it is still being typed
            if sisters and not self.is_takeaway:
                found = openings(self.catalog, self.wishes(Order), actor=actor)
        return [(each, next((x for x in found if x.catalog is each), None)) for each in sisters]

    def at(self, sister: Catalog) -> OrderForm:
        """All that was typed, on the same day at another outlet."""
        data, when = self.data.copy(), self.sitting and nearest_time(sister, self.sitting)
        data["when"] = str(when.pk) if when else ""
        return OrderForm(sister, data)

    def with_tables(self, count: int) -> OrderForm:
        data = self._with_party()
        data["tables"] = str(count)
        return OrderForm(self.catalog, data)

    def _with_party(self) -> QueryDict:
        """A clerk may leave out the guests, who are then as many as the sets are for."""
        fields = self.data.copy()
        if self.plan:
            return fields
        if not self._typed("setId"):
            raise invalid("setId", "Choose a set menu.", "请选择套餐。")
        if not self._typed("partySize"):
            menu = self.catalog.menus.get(self._typed("setId"))
            if menu is None or menu.per_head:
                raise invalid("partySize", "How many are coming?", "请填写人数。")
            tables = parse_form(Wishes, given(fields, "tables")).tables
            fields["partySize"] = str(menu.size * (tables or 1))
        return fields

    def _typed(self, name: str) -> str:
        return str(self.data.get(name, "")).strip()

    def _rows(self, *names: str) -> list[tuple[str, ...]]:
        columns = ([value.strip() for value in self.data.getlist(name)] for name in names)
        return list(zip_longest(*columns, fillvalue=""))


class TakeawayForm(OrderForm):
    is_takeaway = True

    @property
    def sitting(self) -> DaySitting | None:
        return takeaway_fields.chosen_window(self.catalog, self.data)

    def order(self) -> AnyOrder:
        return takeaway_fields.read(TakeawayOrder, self.data)

    def change(self) -> Change:
        return takeaway_fields.read(Change, self.data)


def new_form(catalog: Catalog, data: QueryDict) -> OrderForm:
    takeaway = catalog.takeaway_only or "takeaway" in data
    return (TakeawayForm if takeaway else OrderForm)(catalog, data)


def form_as_booked(reservation: Reservation) -> OrderForm:
    catalog, revision = reservation.catalog, reservation.revision
    quote = purchases.bought(reservation)
    if not quote.is_takeaway:
        wishes, when = as_booked(catalog, quote), quote.day_sitting_id
        return OrderForm(catalog, filled_from(wishes, when, quote.staff_lines, revision=revision))
    data = filled_from({}, 0, quote.staff_lines, revision=revision)
    takeaway_fields.fill(data, takeaway_of(catalog, quote).as_json())
    return TakeawayForm(catalog, data)


def filled_from(
    wishes: Mapping[str, Any], sitting_id: int, lines: Sequence[PricedExtra] = (), **more: object
) -> QueryDict:
    """The fields as someone would have filled them for these wishes."""
    data = QueryDict(mutable=True)
    first = wishes.get("tablePlan", [{}])[0]  # stands for them all, if the rows are removed
    fill(
        data, {"setId": MENU_LATER} | first | {name: wish for name, wish in wishes.items() if wish}
    )
    data.update({name: str(value) for name, value in {"when": sitting_id, **more}.items()})
    for line in once_each(lines):
        for name, value in zip(_LINE_FIELDS, line.as_typed, strict=True):
            data.appendlist(name, value)
    return data
