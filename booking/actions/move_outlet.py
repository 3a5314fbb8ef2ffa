"""Moving a booking to a sister outlet, with its reference, links and money.

It takes that outlet's prices, and keeps its own deposit and refund terms.
"""

from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.utils.timezone import now

from booking.actions.change import follow_up
from booking.actions.offer_tables import offer_free_tables
from booking.actions.staleness import require_as_agreed, require_revision
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.models import Reservation
from booking.ordering.amendments import order_of, takeaway_of
from booking.ordering.inputs import invalid
from booking.ordering.orders import AnyOrder
from booking.ordering.pricing import quote
from booking.ordering.quotes import Proposal, Quote
from booking.payments.account import account_of
from booking.payments.refunds import owe_refund
from booking.stock.claims import claims_for, take
from booking.stock.locking import lock_rows, lock_stock, lock_with_stock
from booking.stock.offers import Supply
from booking.stock.purchases import bought, copy_figures, replace_rows
from festivals.catalog import Catalog, catalog_of
from festivals.models import DaySitting
from festivals.prices import ZERO
from festivals.refusals import Code, Refusal
from festivals.text import Text


@dataclass(frozen=True)
class Destination:
    festival_id: int
    day_sitting_id: int
    set_id: str = ""  # by default, each table's own
    seating: str = ""  # likewise


def propose_move(reservation: Reservation, to: Destination, *, actor: Actor) -> Proposal:
    if not reservation.upcoming:
        raise reservation.refuse_as_it_stands()
    there, before = catalog_of(to.festival_id), bought(reservation)
    when = there.times.get(to.day_sitting_id)
    same = there.outlet == reservation.catalog.outlet
    if same or when is None or when.is_window != before.is_takeaway:
        raise invalid("", "Choose a time at another outlet.", "请选择其他分店的时段。")
    order = _order(reservation.catalog, before, when, to)
    priced = {"actor": actor, "staff_lines": before.staff_lines, "shortage": Supply(there).shortage}
    after = _quoted(there, order, priced)
    claims_for(there, after, actor=actor)
    after = replace(
        after,
        terms=replace(after.terms, refund_tiers=before.terms.refund_tiers),
        deposit=min(before.deposit, after.total) if after.bill_known else before.deposit,
    )
    if after.is_takeaway and before.deposit:  # which is paid in full
        after = replace(after, deposit=after.total)
    account, warnings = account_of(reservation), after.warnings
    if before.offer and not after.offer:
        lost = Text("{offer} does not apply at this outlet.", "{offer}不适用于此分店。")
        warnings += (lost.fill(offer=before.offer.title),)
    return Proposal(
        after,
        due=max(ZERO, after.deposit - account.credit - account.incoming),
        refund=max(ZERO, account.credit - after.total) if after.bill_known else ZERO,
        paid=account.credit,
        warnings=warnings,
    )


def _order(here: Catalog, before: Quote, when: DaySitting, to: Destination) -> AnyOrder:
    date, key = when.day.date, when.sitting.key
    if before.is_takeaway:
        return takeaway_of(here, before).model_copy(update={"date": date, "window": key})
    order = order_of(here, before)
    chosen = {"set_id": to.set_id, "seating_type": to.seating}
    chosen = {name: value for name, value in chosen.items() if value}
    plan = [wish.model_copy(update=chosen) for wish in order.table_plan or ()]
    return order.model_copy(update={"date": date, "sitting": key, "table_plan": plan, **chosen})


def _quoted(there: Catalog, order: AnyOrder, how: dict[str, Any]) -> Quote:
    """With the guest's code or chosen offer, if that outlet has it too."""
    try:
        return quote(there, order, **how)
    except Refusal as refusal:
        if refusal.code != Code.OFFER_NOT_VALID:
            raise
    return quote(there, order.model_copy(update={"code": "", "offer_id": ""}), **how)


@transaction.atomic
def move_outlet(
    reservation: Reservation, to: Destination, *, agreed: Proposal, revision: int, actor: Actor
) -> Reservation:
    before, after = bought(reservation), agreed.quote
    lock_rows("festivals_slot", before.slot_ids | after.slot_ids)
    both = {reservation.festival_id: before, to.festival_id: after}
    for festival_id, each in sorted(both.items()):
        lock_stock(festival_id, slots=(), add_ons=each.add_on_ids, offers=[each.offer_id])
    reservation = lock_with_stock(reservation.pk)
    require_revision(reservation, revision)
    here, there = reservation.catalog, catalog_of(to.festival_id)
    require_as_agreed(there, propose_move(reservation, to, actor=actor), agreed)

    reservation.festival_id = to.festival_id
    reservation.revision += 1
    reservation.told_at = now()
    copy_figures(reservation, after)
    reservation.save()
    replace_rows(reservation, after)
    take(reservation, after, actor=actor)
    totals = f"{here.money(before.total)} → {there.money(after.total)}"
    note = f"{here.outlet.name} → {there.outlet.name}; {after.starts_at:%Y-%m-%d %H:%M}; {totals}"
    reservation.record("changed", by=actor, note=note)
    owe_refund(reservation, agreed.refund)
    review_checkout(reservation)
    where = Text(
        "Your booking is now at {outlet}: {address}.", "您的预订已改到{outlet}：{address}。"
    )
    told = where.fill(outlet=there.outlet.title, address=there.outlet.address_text)
    follow_up(reservation, agreed, actor, told)
    offer_free_tables(here, before.slot_ids)
    return reservation
