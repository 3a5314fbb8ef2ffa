"""The tool list: each tool's input model, flattened, with the restaurant's own choices as enums."""

from collections.abc import Iterator
from functools import cache
from typing import Any, get_args, get_type_hints

from pydantic_core import to_json

from booking.ordering.choices import meal_of
from booking.planning.listings import CURRENCIES
from festivals.catalog import Catalog
from tenants.versions import per_version
from webmcp.tool import EVERY_VIEW, Output, Tool
from webmcp.tools import PLATFORM_TOOLS, TOOLS

Json = dict[str, Any]

MOST_BYTES_A_VIEW = 7200  # 8 kB, even when a client writes it out with spaces

_KEPT = ("type", "description", "enum", "required", "additionalProperties")
_HINTS = {
    "setId": "See searchSetMenus.",
    "date": "{first} to {last}",
    "sitting": "See checkAvailability.",
    "seatingType": "See getRestaurantInfo.",
    "id": "See getRestaurantInfo.",
    "item": "See searchTakeaway.",
    "window": "See searchTakeaway.",
}
_TAKE_A_MEAL = ("planBanquet", "checkAvailability")
_OF_TAKEAWAY = ("window", "items", "deliverTo")


@per_version
def tool_list(catalog: Catalog) -> list[Json]:
    """An unpublished festival offers only the tools for reservations already made."""
    published = catalog.festival.published
    tools = [tool for tool in TOOLS.values() if published or not (tool.public and tool.run)]
    unsold = {"tables": catalog.takeaway_only, "takeaway": not catalog.sells_takeaway}
    unsold["waitlist"] = catalog.takeaway_only or not catalog.festival.waitlist
    entries = [entry_of(tool) for tool in tools if not unsold.get(tool.sells)]
    choices = _choices(catalog) if published else {}
    takeaway_days = sorted({str(w.day.date) for w in catalog.windows.values() if not w.closed})
    for entry in entries:
        own = choices | ({"date": takeaway_days} if entry["views"] == ["takeaway"] else {})
        if own and entry["name"] in _TAKE_A_MEAL:
            meals = map(meal_of, catalog.sittings.values())
            own["sitting"] = list(dict.fromkeys([*catalog.sittings, *meals]))
        for name in () if catalog.windows else _OF_TAKEAWAY:
            entry["inputSchema"].get("properties", {}).pop(name, None)
        for name, schema in _fields(entry["inputSchema"]):
            if own.get(name):
                schema["enum"] = own[name]
    for view in EVERY_VIEW:
        _shrink([entry for entry in entries if view in entry["views"]])
    return entries


def _shrink(entries: list[Json]) -> None:
    """While a view's list is too long, say where to find its longest choices instead."""
    # Among equals, openView and a table plan lose theirs first.
    fields = [field for entry in entries for field in _fields(entry["inputSchema"])][::-1]
    enums = [(name, schema) for name, schema in fields if name in _HINTS and "enum" in schema]
    for name, schema in sorted(enums, key=lambda field: -len(to_json(field[1]["enum"]))):
        if len(to_json(entries)) <= MOST_BYTES_A_VIEW:
            return
        choices = schema.pop("enum")
        schema["description"] = _HINTS[name].format(first=choices[0], last=choices[-1])


def _choices(catalog: Catalog) -> dict[str, list[str]]:
    return {
        "setId": list(catalog.menus),
        "date": [date.isoformat() for date in catalog.days],
        "sitting": list(catalog.sittings),
        "seatingType": list(catalog.seatings),
        "id": list(catalog.add_ons),
        "item": list(catalog.takeaway),
        "window": sorted(
            {each.sitting.key for each in catalog.windows.values() if not each.closed}
        ),
    }


@cache
def platform_tool_list() -> list[Json]:
    entries = [entry_of(tool) for tool in PLATFORM_TOOLS.values()]
    for entry in entries:
        entry["inputSchema"]["properties"]["currency"]["enum"] = CURRENCIES
    return entries


def output_schema(tool: Tool) -> Json:
    """Of a result, a further page of one, or a refusal: some clients check those too."""
    returns = get_type_hints(tool.run)["return"]
    properties: Json = {}
    shapes = []
    for model in (*(get_args(returns) or [returns]), _Refused):
        shape = _schema_of(model.model_json_schema(mode="serialization"))
        properties |= shape["properties"]
        shapes.append({"required": [name for name in shape["required"] if name not in tool.long]})
    if tool.long:
        properties |= {"nextOffset": {"type": "integer"}, "more": {"type": "string"}}
    properties = {"ok": {"type": "boolean"}} | properties
    return {"type": "object", "properties": properties, "required": ["ok"], "anyOf": shapes}


class _Error(Output):
    code: str
    message: str
    field: str | None
    alternatives: list[dict[str, Any]] | None
    next: str


class _Refused(Output):
    error: _Error


def _schema_of(generated: Json) -> Json:
    schema = _flat(generated, generated.get("$defs", {}))
    schema.pop("description", None)
    return schema


def entry_of(tool: Tool) -> Json:
    schema = _schema_of(tool.takes.model_json_schema())
    if required := [*schema.get("required", []), *tool.required]:
        schema["required"] = required
    reads = not tool.writes and tool.name != "openView"
    annotations = {"readOnlyHint": reads, "untrustedContentHint": True}
    return {
        "name": tool.name,
        "description": tool.description,
        "inputSchema": schema,
        "annotations": annotations | ({"consequentialHint": True} if tool.writes else {}),
        "views": list(tool.views),
    }


def _flat(schema: Json, definitions: Json) -> Json:
    """Without references, formats, titles, or null as a way to leave a field out."""
    schema = schema | next((one for one in schema.get("anyOf", ()) if one != {"type": "null"}), {})
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], {}) | schema
    flat = {key: schema[key] for key in _KEPT if key in schema}
    if schema.get("maxLength", 0) >= 300:
        flat["maxLength"] = schema["maxLength"]
    if schema.get("minimum"):
        flat["minimum"] = schema["minimum"]
    if "items" in schema:
        flat["items"] = _flat(schema["items"], definitions)
    if "properties" in schema:
        members = schema["properties"].items()
        flat["properties"] = {name: _flat(each, definitions) for name, each in members}
        optional = {name for name, each in members if {"type": "null"} in each.get("anyOf", ())}
        if "required" in flat:
            flat["required"] = [name for name in flat["required"] if name not in optional]
    return flat


def _fields(schema: Json) -> Iterator[tuple[str, Json]]:
    """The top level's fields, and then those of its lists' items."""
    properties = schema.get("properties", {})
    yield from properties.items()
    for outer, each in properties.items():
        for name, inner in _fields(each.get("items", {})):
            yield "item" if (outer, name) == ("items", "id") else name, inner
