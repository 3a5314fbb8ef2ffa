"""What reaches the guest's form from outside it: a link, a suggestion or an agent's wishes."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict

from booking.ordering.inputs import Model, invalid, parse
from booking.ordering.table_plans import roomy_tables
from cms.order_fields import ADD_ON, CHOICES, OFFER_FIELDS, PLAN, add_ons_of, fill, given, plan_of
from festivals.catalog import Catalog
from festivals.sets import A_LA_CARTE

_PRICED_BY = (*CHOICES, "tables", "children", *OFFER_FIELDS)
SUGGESTED_FOR = "tablesFor"  # holds the choices for which the number of tables was suggested


def codes(catalog: Catalog) -> dict[str, dict[str, str]]:
    """The festival's own spelling of each code, by field."""
    return {
        "setId": {key: key for key in catalog.sets},
        "sitting": {key: key for key in catalog.sittings},
        "seatingType": {key: key for key in catalog.seatings},
    }


def take_up(catalog: Catalog, fields: QueryDict, wishes: Mapping[str, Any]) -> None:
    """Fill the form with wishes that the guest did not type into it."""
    if "setId" in wishes or wishes.get("alaCarte"):
        fields.pop("suggested", None)
    fill(fields, wishes)
    if "tables" in wishes:
        fields[SUGGESTED_FOR] = _suggestion(fields) if _as_needed(catalog, fields) else ""


def drop_outdated_tables(fields: QueryDict) -> bool:
    """A suggested number of tables goes when the set or the party changes. True if it went."""
    then, present = fields.get(SUGGESTED_FOR, ""), _suggestion(fields)
    if then in ("", present):
        return False
    del fields[SUGGESTED_FOR]
    if untouched := then.rpartition("/")[2] == fields.get("tables"):
        del fields["tables"]
    return untouched


def _suggestion(fields: QueryDict) -> str:
    return "/".join(fields.get(name, "") for name in ("setId", "partySize", "tables"))


def _as_needed(catalog: Catalog, fields: QueryDict) -> bool:
    """More tables than the set calls for are the guest's own wish, and stay."""
    served = catalog.served(fields.get("setId", ""))
    party, tables = fields.get("partySize", "")[:4], fields.get("tables", "")[:4]
    if not (served and party.isdecimal() and tables.isdecimal()):
        return tables == "1"
    return int(tables) <= roomy_tables(int(party), served)


def link_query(catalog: Catalog, fields: QueryDict) -> str:
    """All that sets the price, so that it survives a reload. Notes and needs stay out of it."""
    add_ons = [ADD_ON + key for key in catalog.add_ons]
    pairs = list(given(fields, *_PRICED_BY, *add_ons).items())
    pairs += [(name, row[key]) for row in plan_of(fields) for name, key in PLAN.items()]
    return urlencode([(name, value[:40]) for name, value in pairs])


def follow_link(catalog: Catalog, fields: QueryDict, query: QueryDict) -> None:
    """Write a link's choices into the fields."""
    chosen: dict[str, Any] = {"dietary": query.getlist("dietary")} if "dietary" in query else {}
    chosen |= {name: query[name] for name in (*_PRICED_BY, "wheelchair") if name in query}
    chosen |= {"setId": A_LA_CARTE.key} if "alaCarte" in query else {}
    chosen["addOns"] = add_ons_of(query)
    if plan := plan_of(query):
        chosen["tablePlan"] = plan
    if chosen.get("setId", fields.get("setId")) != fields.get("setId"):
        fields.pop("tables", None)  # an alternative is priced on the tables that its own set needs
    take_up(catalog, fields, chosen)


def decoded(model: type[Model], text: str) -> Model:
    """Wishes that travel whole, as JSON in one field."""
    try:
        return parse(model, json.loads(text))
    except ValueError, RecursionError:
        raise invalid("wishes", "Give a JSON object.", "请提供 JSON 对象。") from None
