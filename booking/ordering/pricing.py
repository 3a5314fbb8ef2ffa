"""Pricing an order by the festival's rules. Nothing here asks the database, so stock is apart."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from django.utils.timezone import now

from booking.actors import GUEST, Actor, Channel
from booking.ordering import discounts, takeaway
from booking.ordering.choices import one_of, require_open, sitting_of
from booking.ordering.inputs import invalid
from booking.ordering.offers import Basket, Deal, Shortage, deal_for, no_shortage
from booking.ordering.orders import MOST_TABLES, AddOnWish, AnyOrder, Order, TakeawayOrder
from booking.ordering.quotes import (
    Needs,
    PricedExtra,
    PricedTable,
    Quote,
    deposit_under,
    is_a_la_carte,
    items_of,
)
from booking.ordering.staff_lines import recognised
from booking.ordering.tables import Arrangement, check_access, check_limits, with_children
from festivals.catalog import Catalog
from festivals.models import AddOn, DaySitting
from festivals.prices import ZERO, Charge, bill
from festivals.refusals import Code, Refusal
from festivals.terms import DepositKind, FixedDeposit, Terms
from festivals.text import Text, moment_text

type Goods = tuple[tuple[PricedTable, ...], tuple[PricedExtra, ...], Needs]

A_LA_CARTE_NOTE = Text(
    "You order your dishes at the restaurant, and pay for them there. "
    "Any deposit comes off that bill.",
    "菜肴于到店后点选并结账，如有订金可从账单中扣除。",
)


def quote(
    catalog: Catalog,
    order: AnyOrder,
    *,
    actor: Actor = GUEST,
    previous: Quote | None = None,
    staff_lines: Sequence[PricedExtra] | None = None,
    price: Decimal | None = None,
    forced: bool = False,
    shortage: Shortage = no_shortage,
) -> Quote:
    """Price an order, or refuse it. For a change, `previous` is what was bought before.

    `price` is one that a manager has agreed, before service and tax. A `forced` move is the
    restaurant's own, and costs the party no more. `shortage` says which offers have run out.
    """
    if previous is None:
        require_selling(catalog, actor)
    day_sitting = _when(catalog, order)
    terms = _terms(catalog, day_sitting, actor, previous)
    if not actor.override:
        require_open(day_sitting)
    if not actor.staff:
        require_in_time(catalog, terms, day_sitting.starts_at)

    same_day = previous is not None and previous.starts_at.date() == order.date
    kept = previous if same_day else previous and _off_sale(catalog, previous)
    if isinstance(order, TakeawayOrder):
        tables, extras, needs = _takeaway(catalog, order, kept)
    else:
        tables, extras, needs = _banquet(catalog, order, day_sitting, actor, previous, kept)

    items = items_of(tables, extras)
    kept_prices = []
    if previous and same_day:
        kept_prices = discounts.prices_still_kept(previous, items)
    elif previous and forced:
        kept_prices = discounts.prices_to_keep(previous, items, terms.rates)
    deal = Deal((), [], ())  # a row of the restaurant's own book has the book's price
    if previous or actor.channel != Channel.IMPORT:
        basket = Basket(catalog, order.date, tables, [*extras, *kept_prices])
        deal = deal_for(basket, order, previous, shortage, forced=forced)
    terms = _terms_with(catalog, terms, deal, tables)
    charges = [charge for _, charge in items] + [x.charge for x in (*kept_prices, *deal.lines)]
    size = Decimal(len(tables) or sum(extra.amount for extra in extras))  # a sum shrinks with it
    lines = _staff_lines(staff_lines, previous, charges, size, actor)
    lines += takeaway.delivery(catalog, needs.deliver_to, actor, previous)
    chosen = all(table.served for table in tables)
    if price is not None:
        _require_may_agree(actor, menu_chosen=chosen and not is_a_la_carte(tables))
        so_far = charges + [line.charge for line in lines]
        lines += discounts.agreed_price(so_far, price, tables=size)
    extras = (*extras, *kept_prices, *deal.lines, *lines)
    priced = bill(charges + [line.charge for line in lines], terms.rates)
    if priced.total < 0:
        raise invalid("lines", "The total cannot be below zero.", "总额不能为负数。")
    choosing = previous is not None and not previous.menu_chosen
    if not chosen and not choosing and not actor.staff:
        _require_time_to_choose(terms, day_sitting, previous)
    deposit = deposit_under(terms, tables, priced.total)
    return Quote(
        day_sitting_id=day_sitting.pk,
        starts_at=day_sitting.starts_at,
        tables=tables,
        extras=extras,
        needs=needs,
        terms=terms,
        bill=priced,
        deposit=_less_what_was_waived(deposit, len(tables), previous) if previous else deposit,
        warnings=deal.warnings + (A_LA_CARTE_NOTE,) * is_a_la_carte(tables),
    )


def require_selling(catalog: Catalog, actor: Actor = GUEST) -> None:
    """Refuse unless this festival takes new bookings now."""
    festival = catalog.festival
    if catalog.restaurant.suspended or not (festival.published or actor.staff):
        message = Text(
            "New bookings are not being taken here. Please call {phone}.",
            "这里暂不接受新预订，请致电 {phone}。",
        )
        raise Refusal(Code.NOT_OPEN, message.fill(phone=catalog.phone))
    if not actor.staff and festival.opens_at and now() < festival.opens_at:
        opens = festival.opens_at.astimezone(catalog.outlet.zone)
        message = Text("Booking opens on {when}.", "{when}开始接受预订。")
        raise Refusal(
            Code.NOT_OPEN,
            message.fill(when=moment_text(opens, catalog.outlet.zone)),
            details={"opensAt": opens.isoformat()},
        )


def require_in_time(
    catalog: Catalog, terms: Terms, starts_at: dt.datetime, field: str = "sitting"
) -> None:
    if now() < terms.cutoff(starts_at):
        return
    message = Text(
        "It is too late to book or change this sitting online. Please call {phone}.",
        "此时段的网上预订及更改已截止，请致电 {phone}。",
    )
    if terms.takeaway:
        field = field and "window"
        message = Text(
            "It is too late to order or change this online. {notice} Please call {phone}.",
            "此时段的网上订购及更改已截止。{notice}请致电 {phone}。",
        )
    notice = takeaway.notice_text(terms.cutoff_minutes)
    raise Refusal(Code.TOO_LATE, message.fill(phone=catalog.phone, notice=notice), field=field)


def _when(catalog: Catalog, order: AnyOrder) -> DaySitting:
    if isinstance(order, TakeawayOrder):
        return takeaway.window_of(catalog, order.date, order.window)
    return sitting_of(catalog, order.date, order.sitting)


def _banquet(
    catalog: Catalog,
    order: Order,
    day_sitting: DaySitting,
    actor: Actor,
    previous: Quote | None,
    kept: Quote | None,
) -> Goods:
    tables = _tables(catalog, order, day_sitting, actor, previous, kept)
    tables = with_children(tables, order.children)
    extras = tuple(priced_add_ons(catalog.add_ons, order.add_ons, kept, "addOns"))
    if not actor.override:
        _check(catalog, order, tables, extras, previous)
    dietary = tuple(sorted(set(order.dietary)))
    needs = Needs(dietary, order.notes, order.infants, order.baby_chairs, order.wheelchair)
    return tables, extras, replace(needs, children=order.children)


def _takeaway(catalog: Catalog, order: TakeawayOrder, kept: Quote | None) -> Goods:
    items = tuple(priced_add_ons(catalog.takeaway, order.items, kept, "items"))
    if not items:
        raise invalid("items", "Choose at least one item.", "请至少选择一项。")
    return (), items, Needs(notes=order.notes, deliver_to=order.deliver_to)


def _terms(catalog: Catalog, when: DaySitting, actor: Actor, previous: Quote | None) -> Terms:
    """No move of the guest's own eases their terms. The restaurant's moves leave them alone."""
    if previous is None:
        return catalog.terms_at(when)
    terms = previous.terms
    if actor.override:
        return terms
    if when.starts_at > previous.starts_at:
        today = terms.refund_percent(starts_at=previous.starts_at, at=now())
        terms = terms.refunding_at_most(today)
    if when.day.date != previous.starts_at.date():
        terms = terms.no_kinder_than(catalog.terms_at(when))
    return terms


def _terms_with(catalog: Catalog, terms: Terms, deal: Deal, tables: Sequence[PricedTable]) -> Terms:
    if is_a_la_carte(tables) and terms.a_la_carte is None:
        none = FixedDeposit(DepositKind.NONE.value, ZERO, 1)
        terms = replace(
            terms, a_la_carte=catalog.a_la_carte.deposit if catalog.a_la_carte else none
        )
    return terms if terms.offers == deal.rules else replace(terms, offers=deal.rules)


def _off_sale(catalog: Catalog, previous: Quote) -> Quote:
    """What a party takes to another day at its old price, since there is no other to be had."""
    on_sale = catalog.takeaway if previous.is_takeaway else catalog.add_ons
    return replace(
        previous,
        tables=tuple(table for table in previous.tables if table.set_id not in catalog.menus),
        extras=tuple(extra for extra in previous.extras if extra.key not in on_sale),
    )


def _staff_lines(
    typed: Sequence[PricedExtra] | None,
    previous: Quote | None,
    charges: list[Charge],
    tables: Decimal,
    actor: Actor,
) -> list[PricedExtra]:
    had = previous.staff_lines if previous else []
    carried = discounts.followed(had, charges, tables=tables)
    if typed is None:
        return carried
    lines = discounts.followed(recognised(typed, had), charges, tables=tables)
    if not actor.override and actor.channel != Channel.IMPORT:
        discounts.require_nothing_new(lines, carried)
    return lines


def _require_may_agree(actor: Actor, *, menu_chosen: bool) -> None:
    if not actor.override:
        raise invalid("reason", "Give a reason for this price.", "请说明改价原因。")
    if not menu_chosen:
        raise invalid("price", "Choose a set before setting a price.", "请先选择套餐再定价。")


def _layout(tables: Sequence[PricedTable]) -> list[tuple[str | None, int, str | None]]:
    return [(table.set_id, table.guests, table.seating) for table in tables]


def _tables(
    catalog: Catalog,
    order: Order,
    day_sitting: DaySitting,
    actor: Actor,
    previous: Quote | None,
    kept: Quote | None,
) -> tuple[PricedTable, ...]:
    if previous and previous.day_sitting_id == day_sitting.pk:
        wished = [(w.set_id, w.guests, w.seating_type) for w in order.table_plan or ()]
        same = order.party_size == previous.party_size and order.a_la_carte <= previous.a_la_carte
        if same and wished == _layout(previous.tables):
            return previous.tables
    most = max(catalog.festival.max_online_tables, len(previous.tables) if previous else 0)
    arrangement = Arrangement(catalog, day_sitting, actor, kept.tables if kept else ())
    return arrangement.tables(order, most=MOST_TABLES if actor.staff else most)


def _check(
    catalog: Catalog,
    order: Order,
    tables: tuple[PricedTable, ...],
    add_ons: tuple[PricedExtra, ...],
    previous: Quote | None,
) -> None:
    """A limit set later, or set aside by a manager, does not bind what a change leaves alone."""
    spend = sum((extra.amount for extra in add_ons), ZERO)
    untouched = previous is not None and with_children(previous.tables, 0) == with_children(
        tables, 0
    )
    spent = sum(extra.amount for extra in previous.extras if extra.ordered) if previous else 0
    if not untouched or spend < spent:
        check_limits(catalog, tables, spend)
    if order.wheelchair and not (untouched and previous and previous.needs.wheelchair):
        check_access(catalog, tables)


def priced_add_ons(
    on_sale: Mapping[str, AddOn], wishes: list[AddOnWish], kept: Quote | None, field: str
) -> Iterator[PricedExtra]:
    wished = {wish.id.casefold(): wish.quantity for wish in wishes}
    if len(wished) < len(wishes):
        raise invalid(field, "List each one once.", "每种只可列出一次。")
    for key, quantity in wished.items():
        lines = []
        for old in kept.extras if kept else ():
            if old.ordered and old.key.casefold() == key and quantity:
                lines.append(replace(old, quantity=min(old.quantity, quantity)))
                quantity -= lines[-1].quantity
        if quantity:
            new = PricedExtra.of(one_of(on_sale, key, field), quantity)
            if lines and replace(lines[-1], quantity=quantity) == new:
                new = replace(new, quantity=quantity + lines.pop().quantity)
            lines.append(new)
        yield from lines


def _less_what_was_waived(deposit: Decimal, tables: int, previous: Quote) -> Decimal:
    """What a manager let a party off stays let off. With no deposit, only more tables bring one."""
    usual = deposit_under(previous.terms, previous.tables, previous.total)
    if usual and not previous.deposit and tables <= len(previous.tables):
        return ZERO
    return max(ZERO, deposit - (usual - previous.deposit))


def _require_time_to_choose(terms: Terms, day_sitting: DaySitting, previous: Quote | None) -> None:
    if previous or now() >= terms.menu_deadline(day_sitting.starts_at):
        raise invalid("setId", "Choose a set menu now.", "请现在选择套餐。")
