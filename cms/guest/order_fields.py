"""Between an order's wishes, as the tools spell them, and the flat fields of the booking form."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from booking.ordering.inputs import Model, invalid, parse
from booking.ordering.orders import MOST_TABLES, Wishes
from festivals.catalog import Catalog

CHOICES = ("setId", "date", "sitting", "partySize", "seatingType")
COUNTS = ("infants", "babyChairs")
PLAN = {"planSet": "setId", "planGuests": "guests", "planSeating": "seatingType"}
ADD_ON = "addOn."


def codes(catalog: Catalog) -> dict[str, dict[str, str]]:
    """The festival's own spelling of each code, by field."""
    return {
        "setId": {key: key for key in catalog.menus},
        "sitting": {key: key for key in catalog.sittings},
        "seatingType": {key: key for key in catalog.seatings},
    }


def fill(fields: QueryDict, wishes: Mapping[str, Any]) -> None:
    """Write wishes into the fields. What they leave out stays."""
    for name in (*CHOICES, *COUNTS, "tables", "notes"):
        if name in wishes:
            fields[name] = str(wishes[name])
    if "setId" in wishes:
        fields.pop("suggested", None)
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


def link_query(catalog: Catalog, fields: QueryDict) -> str:
    """All that sets the price, so that it survives a reload. Notes and needs stay out of it."""
    add_ons = [ADD_ON + key for key in catalog.add_ons]
    pairs = list(_given(fields, *CHOICES, "tables", *add_ons).items())
    pairs += [(name, row[key]) for row in plan_of(fields) for name, key in PLAN.items()]
    return urlencode([(name, value[:40]) for name, value in pairs])


def follow_link(fields: QueryDict, query: QueryDict) -> None:
    """Write a link's choices into the fields."""
    chosen: dict[str, Any] = {"dietary": query.getlist("dietary")} if "dietary" in query else {}
    chosen |= {name: query[name] for name in (*CHOICES, "tables", "wheelchair") if name in query}
    chosen["addOns"] = _add_ons(query)
    if plan := plan_of(query):
        chosen["tablePlan"] = plan
    fill(fields, chosen)


def plan_of(fields: QueryDict) -> list[dict[str, str]]:
    """The rows of a party that chooses table by table."""
    columns = [fields.getlist(name)[: MOST_TABLES + 1] for name in PLAN]
    return [dict(zip(PLAN.values(), row, strict=True)) for row in zip(*columns, strict=False)]


def set_plan(fields: QueryDict, rows: list[dict[str, Any]]) -> None:
    for name, key in PLAN.items():
        fields.setlist(name, [str(row.get(key) or "") for row in rows])


def read(model: type[Model], fields: QueryDict) -> Model:
    """The fields as an Order or a Change. A blank count is none, so that a change can clear it."""
    values = _given(fields, *CHOICES, "tables") | {
        "dietary": fields.getlist("dietary"),
        "notes": fields.get("notes", ""),
        "wheelchair": bool(fields.get("wheelchair")),
        "addOns": _add_ons(fields),
        **{name: fields.get(name, "").strip() or 0 for name in COUNTS},
    }
    if plan := [_given(row, *row) for row in plan_of(fields)]:
        tables = parse(Wishes, {"tablePlan": plan}, strict=False).table_plan or []
        values |= {"setId": None, "seatingType": None, "tables": None, "tablePlan": plan}
        values["partySize"] = sum(table.guests for table in tables)
    return parse(model, values, strict=False)


def decoded(model: type[Model], text: str) -> Model:
    """Wishes that travel whole, as JSON in one field."""
    try:
        return parse(model, json.loads(text))
    except ValueError, RecursionError:
        raise invalid("wishes", "Give a JSON object.", "请提供 JSON 对象。") from None


def _add_ons(fields: QueryDict) -> list[dict[str, Any]]:
    return [
        {"id": name.removeprefix(ADD_ON), "quantity": str(quantity).strip() or 0}
        for name, quantity in fields.items()
        if name.startswith(ADD_ON)
    ]


def _given(fields: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: fields[name] for name in names if fields.get(name, "").strip()}
