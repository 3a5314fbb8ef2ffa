"""From a reservation and a change to the whole order that results."""

from typing import Any

from booking.ordering.inputs import invalid
from booking.ordering.orders import AddOnWish, AnyOrder, Change, Order, TableWish, TakeawayOrder
from booking.ordering.quotes import Quote
from booking.ordering.tables import fewest_tables
from festivals.catalog import Catalog
from festivals.sets import A_LA_CARTE


def order_of(catalog: Catalog, bought: Quote) -> Order:
    """What was bought, as an order that names each table."""
    day_sitting = catalog.day_sittings[bought.day_sitting_id]
    sets = {table.set_id for table in bought.tables}
    seatings = {table.seating for table in bought.tables}
    return Order.model_construct(
        date=day_sitting.day.date,
        sitting=day_sitting.sitting.key,
        party_size=bought.party_size,
        children=bought.needs.children,
        set_id=sets.pop() if len(sets) == 1 else None,
        seating_type=seatings.pop() if len(seatings) == 1 else None,
        tables=len(bought.tables),
        table_plan=[
            TableWish(set_id=table.set_id, guests=table.guests, seating_type=table.seating)
            for table in bought.tables
        ],
        add_ons=_as_wishes(bought),
        dietary=list(bought.needs.dietary),  # type: ignore[arg-type]
        notes=bought.needs.notes,
        infants=bought.needs.infants,
        baby_chairs=bought.needs.baby_chairs,
        wheelchair=bought.needs.wheelchair,
        **_offers_chosen(bought),
    )


def takeaway_of(catalog: Catalog, bought: Quote) -> TakeawayOrder:
    window = catalog.windows[bought.day_sitting_id]
    return TakeawayOrder.model_construct(
        date=window.day.date,
        window=window.sitting.key,
        items=_as_wishes(bought),
        notes=bought.needs.notes,
        deliver_to=bought.needs.deliver_to,
        **_offers_chosen(bought),
    )


def _offers_chosen(bought: Quote) -> dict[str, Any]:
    chosen = [rule for rule in bought.terms.offers if not rule.automatic]
    return {
        "code": next((rule.code for rule in chosen if rule.code), ""),
        "offer_id": next((rule.key for rule in chosen if not rule.code), ""),
    }


def _as_wishes(bought: Quote) -> list[AddOnWish]:
    return [AddOnWish(id=key, quantity=n) for key, n in bought.quantities.items()]


def _merged(before: list[AddOnWish], changed: list[AddOnWish]) -> list[AddOnWish]:
    return list({wish.id.casefold(): wish for wish in (*before, *changed)}.values())


def _news(before: AnyOrder, change: Change) -> dict[str, Any]:
    """The wishes that differ. Tables cannot become takeaway, nor takeaway tables."""
    own, new = type(before).model_fields, {}
    for name, field in Change.model_fields.items():
        if name not in change.model_fields_set or (value := getattr(change, name)) is None:
            continue
        if name not in own and value:
            why = "This booking has no such thing to change.", "此预订没有这一项可更改。"
            raise invalid(field.alias or name, *why)
        if name in own and value != getattr(before, name):
            new[name] = value
    return new


def amended(catalog: Catalog, bought: Quote, change: Change) -> AnyOrder:
    if not bought.is_takeaway:
        return amended_tables(catalog, bought, change)
    before = takeaway_of(catalog, bought)
    items = _merged(before.items, change.items)
    return before.model_copy(update=_news(before, change) | {"items": items})


def amended_tables(catalog: Catalog, bought: Quote, change: Change) -> Order:
    before = order_of(catalog, bought)
    if change.a_la_carte and change.set_id is None:
        change = change.model_copy(update={"set_id": A_LA_CARTE.key})
    leaves = "a_la_carte" in change.model_fields_set and not change.a_la_carte
    if leaves and bought.a_la_carte and not (change.set_id or change.table_plan):
        raise invalid("setId", "Choose a set menu.", "请选择套餐。")
    new = _news(before, change)
    order = before.model_copy(update=new | {"add_ons": _merged(before.add_ons, change.add_ons)})
    if change.table_plan is not None:
        guests = sum(wish.guests for wish in change.table_plan)
        return _planned(order, before, change.table_plan, change.party_size or guests, new)
    if not new.keys() & {"set_id", "party_size", "tables", "seating_type"}:
        return order
    if order.seating_type and (order.set_id or not bought.menu_chosen):
        tables = change.tables or _tables_asked_for(catalog, bought, order)
        return order.model_copy(update={"table_plan": None, "tables": tables})
    if new.keys() & {"party_size", "tables"}:
        raise invalid(
            "tablePlan",
            "These tables differ, so give the set and guests of each one.",
            "各桌不尽相同，请逐桌填写套餐和人数。",
        )
    everywhere = {name: new[name] for name in new.keys() & {"set_id", "seating_type"}}
    plan = [wish.model_copy(update=everywhere) for wish in before.table_plan or ()]
    return order.model_copy(update={"table_plan": plan})


def _planned(
    order: Order, before: Order, plan: list[TableWish], party_size: int, new: dict[str, Any]
) -> Order:
    """A table whose seating is left out stays where the table in its place was."""
    old = [] if "seating_type" in new else [wish.seating_type for wish in before.table_plan or ()]
    seatings = old + [order.seating_type] * len(plan)
    plan = [
        wish.model_copy(update={"seating_type": wish.seating_type or seating})
        for wish, seating in zip(plan, seatings, strict=False)
    ]
    return order.model_copy(update={"table_plan": plan, "party_size": party_size})


def _tables_asked_for(catalog: Catalog, bought: Quote, order: Order) -> int | None:
    """A party that took more tables than it had to keeps them, while they suit it."""
    first, count = bought.tables[0], len(bought.tables)
    if any(table.served != first.served for table in bought.tables):
        return None
    if count <= fewest_tables(bought.party_size, first.served, catalog.seatings[first.seating]):
        return None
    seating = catalog.seatings.get(order.seating_type or "")
    served = catalog.served(order.set_id or "")
    suits = (
        seating and fewest_tables(order.party_size, served, seating) <= count <= order.party_size
    )
    return count if suits else None
