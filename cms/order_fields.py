"""Between an order's wishes and the flat fields of the guest's and the desk's forms.

A new wish is mapped here once, in `fill` and in `read`, and both forms then carry it.
"""

from collections.abc import Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from django.http import QueryDict

from booking.ordering.amendments import amended_tables, order_of
from booking.ordering.inputs import Model, invalid, parse
from booking.ordering.orders import MOST_TABLES, Change, Wishes
from booking.ordering.quotes import Quote
from booking.ordering.table_plans import table_by_table
from festivals.catalog import Catalog
from festivals.refusals import Refusal
from festivals.sets import A_LA_CARTE

CHOICES = ("setId", "date", "sitting", "partySize", "seatingType")
COUNTS = ("children", "infants", "babyChairs")
OFFER_FIELDS = ("code", "offerId")
PLAN = {"planSet": "setId", "planGuests": "guests", "planSeating": "seatingType"}
ADD_ON = "addOn."
MENU_LATER = "-"  # for a form on which a blank set means "not chosen yet"; no code can be this


def fill(fields: QueryDict, wishes: Mapping[str, Any]) -> None:
    """Write wishes, as the tools spell them, into the fields. What they leave out stays."""
    if wishes.get("alaCarte"):
        wishes = {**wishes, "setId": A_LA_CARTE.key}
    for name in (*CHOICES, *COUNTS, *OFFER_FIELDS, "tables", "notes"):
        if name in wishes:
            fields[name] = str(wishes[name])
    if "dietary" in wishes:
        fields.setlist("dietary", wishes["dietary"])
    if "wheelchair" in wishes:
        fields["wheelchair"] = "on" if wishes["wheelchair"] else ""
    for wish in wishes.get("addOns", ()):
        fields[ADD_ON + wish["id"]] = str(wish["quantity"])
    if "tablePlan" in wishes:
        seating = {"seatingType": fields.get("seatingType", "")}
        set_plan(fields, [seating | table for table in wishes["tablePlan"]])
    elif plan := plan_of(fields):
        everywhere = {name: wishes[name] for name in ("setId", "seatingType") if name in wishes}
        set_plan(fields, [] if "partySize" in wishes else [row | everywhere for row in plan])


def read(model: type[Model], fields: QueryDict) -> Model:
    """The fields as an Order or a Change. A blank count is none, so that a change can clear it."""
    values = given(fields, "date", "sitting") | {
        "dietary": fields.getlist("dietary"),
        "notes": fields.get("notes", ""),
        "wheelchair": bool(fields.get("wheelchair")),
        "addOns": add_ons_of(fields),
        **{name: fields.get(name, "").strip() or 0 for name in COUNTS},
    }
    return parse(model, values | offers_of(fields) | _tables(fields), strict=False)


def offers_of(fields: QueryDict) -> dict[str, Any]:
    """A form that has no such field leaves a booking's offer as it is."""
    return {name: fields[name] for name in OFFER_FIELDS if name in fields}


def _tables(fields: QueryDict) -> dict[str, Any]:
    plan = [_chosen(row, *row) for row in plan_of(fields)]
    if not plan:
        return _chosen(fields, "setId", "partySize", "seatingType", "tables")
    for n, row in enumerate(plan, 1):
        if "guests" not in row:
            raise invalid("tablePlan", "How many sit at table {n}?", "第{n}桌有几位？", n=n)
    tables = parse(Wishes, {"tablePlan": plan}, strict=False).table_plan or []
    return {"tablePlan": plan, "partySize": sum(table.guests for table in tables)}


def as_booked(catalog: Catalog, bought: Quote) -> dict[str, Any]:
    """The wishes with which a form for a change opens. Tables that are alike are not listed."""
    wishes = order_of(catalog, bought).as_json()
    del wishes["tables"]
    if len({(table.set_id, table.seating) for table in bought.tables}) == 1:
        del wishes["tablePlan"]
    return wishes


def tables_now(catalog: Catalog, fields: QueryDict, bought: Quote | None) -> list[dict[str, Any]]:
    """The rows with which a table-by-table plan starts, whether or not the form has a price yet."""
    with suppress(Refusal):
        wishes = parse(Change, _tables(fields), strict=False)
        order = amended_tables(catalog, bought, wishes) if bought else wishes
        if plan := table_by_table(catalog, order):
            return [table.model_dump(by_alias=True) for table in plan]
    return [given(fields, "setId", "seatingType") | {"guests": fields.get("partySize", "")}]


def plan_of(fields: QueryDict) -> list[dict[str, str]]:
    """The rows of a party that chooses table by table."""
    columns = [fields.getlist(name)[: MOST_TABLES + 1] for name in PLAN]
    rows = zip_longest(*columns, fillvalue="")
    return [dict(zip(PLAN.values(), row, strict=True)) for row in rows]


def set_plan(fields: QueryDict, rows: list[dict[str, Any]]) -> None:
    for name, key in PLAN.items():
        fields.setlist(name, [str(row.get(key) or "") for row in rows])


def add_ons_of(fields: QueryDict, prefix: str = ADD_ON) -> list[dict[str, Any]]:
    return [
        {"id": name.removeprefix(prefix), "quantity": str(quantity).strip() or 0}
        for name, quantity in fields.items()
        if name.startswith(prefix)
    ]


def given(fields: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: fields[name] for name in names if fields.get(name, "").strip()}


def _chosen(fields: Mapping[str, Any], *names: str) -> dict[str, Any]:
    values = given(fields, *names)
    if values.get("setId") == MENU_LATER:
        del values["setId"]
    return values
