"""Between a takeaway order and the flat fields of the guest's and the desk's forms."""

from collections.abc import Mapping
from typing import Any

from django.http import QueryDict

from booking.ordering.inputs import Model, invalid, parse
from booking.ordering.quotes import Quote
from cms.order_fields import OFFER_FIELDS, add_ons_of, offers_of
from festivals.catalog import Catalog
from festivals.models import AddOn, DaySitting

ITEM = "item."
_TEXTS = ("deliverTo", "notes")


def when_of(window: DaySitting) -> str:
    return f"{window.day.date}/{window.sitting.key}"


def chosen_window(catalog: Catalog, fields: QueryDict) -> DaySitting | None:
    when = fields.get("when")
    return next((each for each in catalog.windows.values() if when_of(each) == when), None)


def fill(fields: QueryDict, wishes: Mapping[str, Any]) -> None:
    """Write wishes, as the tools spell them, into the fields. What they leave out stays."""
    date, _, window = fields.get("when", "").partition("/")
    fields["when"] = f"{wishes.get('date', date)}/{wishes.get('window', window)}"
    for wish in wishes.get("items", ()):
        fields[ITEM + wish["id"]] = str(wish["quantity"] or "")
    for name in wishes.keys() & {*_TEXTS, *OFFER_FIELDS}:
        fields[name] = wishes[name]


def read(model: type[Model], fields: QueryDict) -> Model:
    """The fields as a TakeawayOrder or a Change."""
    date, _, window = fields.get("when", "").partition("/")
    if not (date and window):
        raise invalid("window", "Choose a day and time.", "请选择日期和时段。")
    values = {name: fields.get(name, "") for name in _TEXTS} | offers_of(fields)
    when = {"date": date, "window": window}
    return parse(model, values | when | {"items": add_ons_of(fields, ITEM)}, strict=False)


def items_on_offer(catalog: Catalog, bought: Quote | None) -> list[AddOn]:
    """In a change, what the order has is still listed even if the owner has withdrawn it."""
    items = list(catalog.takeaway.values())
    ordered = {x.add_on_id for x in bought.extras if x.add_on_id and x.ordered} if bought else set()
    withdrawn = ordered - {item.pk for item in items}
    return [*items, *AddOn.with_takeaway.filter(pk__in=withdrawn)] if withdrawn else items
