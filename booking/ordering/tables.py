"""Seating a party: how many tables, which set on each, and the seatings' limits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from heapq import nsmallest

from booking.actors import Actor
from booking.ordering.choices import one_of
from booking.ordering.inputs import invalid
from booking.ordering.orders import MOST_TABLES, Order
from booking.ordering.quotes import PricedTable, is_a_la_carte
from festivals.catalog import Catalog
from festivals.models import Day, DaySitting, Seating, Slot
from festivals.refusals import Code, Refusal
from festivals.sets import A_LA_CARTE, ServedSet
from festivals.text import Text, listed

_ONE_OR_THE_OTHER = Text(
    "One booking has set menus or is à la carte. For both, book twice.",
    "一笔预订只可选套餐或单点，两者皆要请分开预订。",
)


def seats(served: ServedSet | None, seating: Seating) -> int:
    return served.seats(seating.max_guests) if served else seating.max_guests


def fewest_tables(party_size: int, served: ServedSet | None, seating: Seating) -> int:
    return -(-party_size // seats(served, seating))


def spread(party_size: int, tables: int) -> list[int]:
    """The guests at each table, as evenly as they go."""
    each, spare = divmod(party_size, tables)
    return [each + (n < spare) for n in range(tables)]


def require_children_fit(children: int, guests: int) -> None:
    if children > guests:
        raise invalid(
            "children",
            "Children count as guests, so there cannot be more of them than guests.",
            "儿童计入总人数，不能多于总人数。",
        )


def with_children(tables: Sequence[PricedTable], children: int) -> tuple[PricedTable, ...]:
    """They are counted, evenly, at the tables that have a child's price, and then at the rest."""
    require_children_fit(children, sum(table.guests for table in tables))
    priced = [bool(table.served and table.served.child_price is not None) for table in tables]
    places = ((not priced[n], seat, n) for n, at in enumerate(tables) for seat in range(at.guests))
    seated = Counter(n for *_, n in nsmallest(children, places))
    return tuple(replace(table, children=seated[n]) for n, table in enumerate(tables))


def too_many_tables(catalog: Catalog, field: str, most: int) -> Refusal:
    if most >= MOST_TABLES:
        return invalid(field, "One booking takes at most {n} tables.", "最多{n}桌。", n=most)
    return invalid(
        field,
        "An online booking takes at most {n} tables. For more, please call {phone}.",
        "网上最多可订{n}桌，更多请致电 {phone}。",
        n=most,
        phone=catalog.phone,
    )


def served_on(catalog: Catalog, set_id: str, day: Day) -> ServedSet:
    menu = one_of(catalog.sets, set_id, "setId")
    if served := catalog.served(menu.key, day.date):
        return served
    message = Text("{set} is not served on {day}.", "{day}不供应{set}。")
    raise Refusal(Code.MENU_NOT_OFFERED, message.fill(set=menu.title, day=day.title), field="setId")


def _a_la_carte(order: Order) -> Order:
    plan, key = order.table_plan, A_LA_CARTE.key
    if {order.set_id, *(wish.set_id for wish in plan or ())} - {None, key}:
        raise invalid("alaCarte", *_ONE_OR_THE_OTHER)
    plan = plan and [wish.model_copy(update={"set_id": key}) for wish in plan]
    return order.model_copy(update={"set_id": key, "table_plan": plan})


class Arrangement:
    """Lays out one order. `kept` are a reservation's tables that may keep their price."""

    def __init__(
        self,
        catalog: Catalog,
        day_sitting: DaySitting,
        actor: Actor,
        kept: Sequence[PricedTable] = (),
    ) -> None:
        self.catalog, self.day_sitting, self.actor = catalog, day_sitting, actor
        self.kept = [table.served for table in kept if table.served and table.served.menu_id]
        here = {slot.pk for slot in catalog.slots_of(day_sitting).values()}
        # A party that is à la carte at this sitting stays so, though the owner has stopped it.
        self.has_it = is_a_la_carte([table for table in kept if table.slot_id in here])

    def tables(self, order: Order, *, most: int) -> tuple[PricedTable, ...]:
        if order.a_la_carte:
            order = _a_la_carte(order)
        if order.table_plan is None:
            return self._alike(order, most)
        if len(order.table_plan) > most:
            raise too_many_tables(self.catalog, "tablePlan", most)
        if sum(wish.guests for wish in order.table_plan) != order.party_size:
            raise invalid(
                "partySize",
                "The guests at the tables must add up to the size of the party.",
                "各桌人数之和须等于总人数。",
            )
        if len({wish.set_id is None for wish in order.table_plan}) > 1:
            raise invalid("tablePlan", "Choose a set for every table.", "请为每一桌选择套餐。")
        if len({wish.set_id == A_LA_CARTE.key for wish in order.table_plan}) > 1:
            raise invalid("tablePlan", *_ONE_OR_THE_OTHER)
        return tuple(
            self._table(
                self._slot(wish.seating_type or order.seating_type), wish.set_id, wish.guests
            )
            for wish in order.table_plan
        )

    def _alike(self, order: Order, most: int) -> tuple[PricedTable, ...]:
        slot = self._slot(order.seating_type)
        fewest = fewest_tables(order.party_size, self._served(order.set_id), slot.seating)
        count = order.tables or fewest
        if fewest > most or count > most:
            raise too_many_tables(self.catalog, "partySize" if fewest > most else "tables", most)
        if count > order.party_size or (count < fewest and not self.actor.override):
            raise invalid(
                "tables",
                "This party takes from {fewest} to {most} tables.",
                "这个人数须订{fewest}至{most}桌。",
                fewest=fewest,
                most=min(most, order.party_size),
            )
        return tuple(self._table(slot, order.set_id, n) for n in spread(order.party_size, count))

    def _table(self, slot: Slot, set_id: str | None, guests: int) -> PricedTable:
        served = self._served(set_id)
        if served in self.kept:
            self.kept.remove(served)
        if guests > (100 if self.actor.override else seats(served, slot.seating)):
            raise invalid(
                "tablePlan",
                "With this set, a table in {seating} takes at most {n} guests.",
                "此套餐在{seating}每桌最多{n}位。",
                seating=slot.seating.title,
                n=seats(served, slot.seating),
            )
        return PricedTable(slot.pk, slot.seating.key, served, guests)

    def _slot(self, key: str | None) -> Slot:
        if key is None:
            raise invalid("seatingType", "Choose a seating.", "请选择座位。")
        seating = one_of(self.catalog.seatings, key, "seatingType")
        slot = self.catalog.slots_of(self.day_sitting).get(seating.key)
        if slot is None or not slot.tables:
            raise _not_allowed(
                seating, "{seating} is not open at this sitting.", "{seating}此时段不开放。"
            )
        return slot

    def _served(self, set_id: str | None) -> ServedSet | None:
        if set_id is None:
            if self.catalog.festival.menu_later or self.actor.staff:
                return None
            raise invalid("setId", "Choose a set menu.", "请选择套餐。")
        for served in self.kept:
            if served.key.casefold() == set_id.casefold():
                return served
        day = self.day_sitting.day
        if set_id == A_LA_CARTE.key:
            return self._a_la_carte()
        if self.actor.override:
            key = one_of(self.catalog.menus, set_id, "setId").key
            return self.catalog.served(key, day.date) or self.catalog.served(key)
        return served_on(self.catalog, set_id, day)

    def _a_la_carte(self) -> ServedSet:
        when = self.day_sitting
        if self.catalog.served_at(A_LA_CARTE.key, when) or self.actor.override or self.has_it:
            return A_LA_CARTE
        message = Text(
            "There are no à la carte tables at {sitting} on {day}.", "{day}{sitting}不设单点。"
        ).fill(sitting=when.sitting.title, day=when.day.title)
        raise Refusal(Code.MENU_NOT_OFFERED, message, field="alaCarte")


def check_limits(catalog: Catalog, tables: Sequence[PricedTable], extras: Decimal) -> None:
    """The owner's limits on each set and seating. `extras` count toward a minimum spend."""
    for served in {table.set_id: table.served for table in tables}.values():
        guests = sum(table.guests for table in tables if served and table.set_id == served.key)
        if served and served.per_head and guests < served.size:
            message = Text("{set} is for {n} or more guests.", "{set}须{n}位起。")
            raise Refusal(
                Code.MENU_NOT_OFFERED,
                message.fill(set=served.title, n=served.size),
                field="partySize",
            )
    for key in dict.fromkeys(table.seating for table in tables):
        there = [table for table in tables if table.seating == key]
        _check_seating(catalog, catalog.seatings[key], there, extras)


def check_access(catalog: Catalog, tables: Sequence[PricedTable]) -> None:
    for table in tables:
        if (seating := catalog.seatings[table.seating]).has_steps:
            raise _not_allowed(
                seating,
                "{seating} has steps, so a wheelchair cannot reach it.",
                "{seating}有台阶，轮椅无法进入。",
            )


def check_set(catalog: Catalog, seating: Seating, set_id: str) -> None:
    if seating.takes(set_id):
        return
    menus = [catalog.menus[key] for key in seating.only_sets if key in catalog.menus]
    if sets := listed(Text(f"{menu.name} ({menu.key})", menu.name_zh) for menu in menus):
        raise _not_allowed(
            seating, "{seating} is sold only with {n}.", "{seating}只限{n}。", n=sets
        )
    raise _not_allowed(seating, "{seating} is not on sale.", "{seating}暂不开放预订。")


def _check_seating(
    catalog: Catalog, seating: Seating, tables: list[PricedTable], extras: Decimal
) -> None:
    def refuse(en: str, zh: str, n: object) -> Refusal:
        return _not_allowed(seating, en, zh, n=n)

    guests = sum(table.guests for table in tables)
    chosen = [table for table in tables if table.served]
    for table in chosen:
        check_set(catalog, seating, str(table.set_id))
    if min(table.guests for table in tables) < seating.min_guests:
        raise refuse(
            "A table in {seating} takes {n} or more guests.",
            "{seating}每桌至少{n}位。",
            seating.min_guests,
        )
    if guests < (seating.min_party or 0):
        raise refuse(
            "{seating} is for {n} or more guests.", "{seating}须{n}位起。", seating.min_party
        )
    if seating.max_party and guests > seating.max_party:
        raise refuse(
            "{seating} takes at most {n} guests.", "{seating}最多{n}位。", seating.max_party
        )
    if len(tables) < (seating.min_tables or 0):
        raise refuse(
            "{seating} is for {n} or more tables.", "{seating}须{n}桌起。", seating.min_tables
        )
    spend = sum((table.amount for table in tables), extras)
    if chosen and seating.min_spend and spend < seating.min_spend:
        raise refuse(
            "{seating} has a minimum spend of {n}, before service and tax.",
            "{seating}最低消费{n}（未含服务费及税）。",
            catalog.money(seating.min_spend),
        )


def _not_allowed(seating: Seating, en: str, zh: str, **values: object) -> Refusal:
    message = Text(en, zh).fill(seating=seating.title, **values)
    return Refusal(Code.SEATING_NOT_ALLOWED, message, field="seatingType")
