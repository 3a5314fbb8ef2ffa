"""The booking screen's fields, read into an order and filled from one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest
from typing import Annotated, Any, TypeVar

from django.http import QueryDict
from pydantic import Field

from booking.ordering.inputs import Input, Line, invalid, parse, parse_form
from booking.ordering.orders import Change, Order, Wishes
from booking.ordering.quotes import PricedExtra
from booking.ordering.staff_lines import MOST_LINES, Amount, StaffLine
from festivals.catalog import Catalog
from festivals.models import DaySitting

MENU_LATER = "-"  # no set's code can be this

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

    @property
    def sitting(self) -> DaySitting | None:
        when = self.data.get("when")
        return next((s for pk, s in self.catalog.day_sittings.items() if str(pk) == when), None)

    @property
    def plan(self) -> list[tuple[str, ...]]:
        return [row for row in self._rows("planSet", "planGuests", "planSeating") if row[1]]

    @property
    def lines(self) -> list[tuple[str, ...]]:
        return [row for row in self._rows("lineText", "lineAmount", "lineBasis") if any(row[:2])]

    def decisions(self) -> Decisions:
        names = ("description", "amount", "basis")
        lines = [_given(zip(names, row, strict=True)) for row in self.lines]
        sums = {name: self._typed(name) for name in ("reason", "price", "amount")}
        return parse_form(Decisions, sums | {"lines": lines})

    def wishes(self, model: type[Wanted]) -> Wanted:
        """Every field is given, so that in a change an emptied one is cleared."""
        if self.sitting is None:
            raise invalid("when", "Choose a day and sitting.", "请选择日期和时段。")
        values = {
            "date": self.sitting.day.date,
            "sitting": self.sitting.sitting.key,
            "addOns": [
                {"id": name.removeprefix("addOn-"), "quantity": self._typed(name) or 0}
                for name in self.data
                if name.startswith("addOn-") and (model is Change or self._typed(name))
            ],
            "dietary": self.data.getlist("dietary"),
            "notes": self._typed("notes"),
            "infants": self._typed("infants") or 0,
            "babyChairs": self._typed("babyChairs") or 0,
            "wheelchair": "wheelchair" in self.data,
        }
        tables = self._planned_tables() if self.plan else self._like_tables()
        return parse(model, values | tables, strict=False)

    def _like_tables(self) -> dict[str, Any]:
        set_id = self._typed("setId")
        if not set_id:
            raise invalid("setId", "Choose a set menu.", "请选择套餐。")
        values = _given(
            (name, self._typed(name)) for name in ("partySize", "tables", "seatingType")
        )
        if "partySize" not in values:
            menu = self.catalog.menus.get(set_id)
            if menu is None or menu.per_head:
                raise invalid("partySize", "How many are coming?", "请填写人数。")
            values["partySize"] = menu.size * (parse_form(Wishes, values).tables or 1)
        return values if set_id == MENU_LATER else values | {"setId": set_id}

    def _planned_tables(self) -> dict[str, Any]:
        plan = [
            {"setId": None if key == MENU_LATER else key, "guests": guests, "seatingType": seating}
            for key, guests, seating in self.plan
        ]
        read = parse_form(Wishes, {"tablePlan": plan}).table_plan or []
        return {"tablePlan": plan, "partySize": sum(table.guests for table in read)}

    def _typed(self, name: str) -> str:
        return str(self.data.get(name, "")).strip()

    def _rows(self, *names: str) -> list[tuple[str, ...]]:
        columns = ([value.strip() for value in self.data.getlist(name)] for name in names)
        return list(zip_longest(*columns, fillvalue=""))


def _given(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    return {name: value for name, value in pairs if value}


def filled_from(
    order: Order, sitting_id: int, lines: Sequence[PricedExtra] = (), **more: object
) -> QueryDict:
    """The fields as someone would have filled them for this order."""
    plan = order.table_plan or []
    differ = len({(table.set_id, table.seating_type) for table in plan}) > 1
    first = plan[0] if plan else order
    values: dict[str, Any] = {
        "when": sitting_id,
        "setId": first.set_id or MENU_LATER,
        "seatingType": first.seating_type or order.seating_type,
        "partySize": order.party_size,
        "dietary": list(order.dietary),
        "notes": order.notes,
        "infants": order.infants,
        "babyChairs": order.baby_chairs,
        "wheelchair": order.wheelchair,
        "planSet": [table.set_id or MENU_LATER for table in plan if differ],
        "planGuests": [table.guests for table in plan if differ],
        "planSeating": [table.seating_type for table in plan if differ],
        "lineText": [str(line.title) for line in lines],
        "lineAmount": [Decimal(line.amount) for line in lines],
        "lineBasis": [line.basis for line in lines],
        **{f"addOn-{wish.id}": wish.quantity for wish in order.add_ons},
        **more,
    }
    data = QueryDict(mutable=True)
    for name, value in values.items():
        if value:
            data.setlist(name, [str(v) for v in (value if isinstance(value, list) else [value])])
    return data
