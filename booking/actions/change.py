"""Changing a reservation: all or nothing, with the same reference, status and money."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from django.db import transaction
from django.utils.timezone import now

from booking.actions.holds import advance, plan_expiry
from booking.actions.offer_tables import offer_free_tables
from booking.actions.staleness import require_as_agreed, require_revision
from booking.actions.stripe.settle import review_checkout
from booking.actors import Actor
from booking.messages.notices import tell_guest
from booking.messages.reminders import plan_chaser, plan_menu_chasers, plan_reminders
from booking.messages.wording import Notice
from booking.models import Reservation, Status
from booking.ordering.amendments import amended
from booking.ordering.inputs import invalid
from booking.ordering.orders import Change
from booking.ordering.pricing import quote, require_in_time
from booking.ordering.quotes import LineKind, PricedExtra, Proposal, Quote, deposit_under
from booking.payments.account import account_of
from booking.payments.ledger import worth_asking
from booking.payments.refunds import owe_refund
from booking.planning.alternatives import offering_alternatives
from booking.stock.claims import claims_for, take
from booking.stock.limits import SHORT_HOLD, Unpaid, fingerprint, take_turns
from booking.stock.locking import lock_with_stock
from booking.stock.offers import Supply, require_no_unpaid_use
from booking.stock.purchases import bought, copy_figures, replace_rows
from festivals.prices import ZERO, bill, cents, percent_of
from festivals.terms import DepositKind
from festivals.text import Text


def propose_change(
    reservation: Reservation,
    wishes: Change,
    *,
    actor: Actor,
    staff_lines: Sequence[PricedExtra] | None = None,
    price: Decimal | None = None,
    forced: bool = False,
) -> Proposal:
    """Price a change and look at the stock. `staff_lines`, if given, replace the present ones."""
    catalog, before = reservation.catalog, bought(reservation)
    with offering_alternatives(
        catalog, amended(catalog, before, wishes), actor, before, reservation
    ):
        proposal = _priced(
            reservation, before, wishes, actor, staff_lines, price=price, forced=forced
        )
        claims_for(catalog, proposal.quote, actor=actor, replacing=reservation)
    return proposal


def change(
    reservation: Reservation,
    wishes: Change,
    *,
    agreed: Proposal,
    actor: Actor,
    revision: int | None = None,
    note: Text | None = None,
    forced: bool = False,
) -> Reservation:
    """Carry out a proposed change, and mail the guest, with the `note`."""
    catalog, before, after = reservation.catalog, bought(reservation), agreed.quote
    order = amended(catalog, before, wishes)
    with offering_alternatives(catalog, order, actor, before, reservation), transaction.atomic():
        if not actor.staff:
            take_turns(_ip_hash(reservation, actor), reservation.phone)
        reservation = lock_with_stock(
            reservation.pk, slots=after.slot_ids, add_ons=after.add_on_ids, offers=[after.offer_id]
        )
        require_revision(reservation, revision)
        catalog, before = reservation.catalog, bought(reservation)
        staff_lines = after.staff_lines if actor.staff else None
        fresh = _priced(reservation, before, wishes, actor, staff_lines, forced=forced)
        require_as_agreed(catalog, fresh, agreed)
        if not actor.staff:
            offer_free_tables(catalog, after.slot_ids)
            _count_as_unpaid(reservation, fresh, actor)
            if after.offer_id != before.offer_id and not fresh.paid:
                require_no_unpaid_use(catalog, after.offer, reservation.phone)

        reordered = (before.tables, before.extras) != (after.tables, after.extras)
        reservation.revision += 1
        reservation.forfeited += agreed.forfeit
        reservation.told_at = now()
        copy_figures(reservation, after)
        reservation.save()
        if reordered:
            replace_rows(reservation, after)
        take(reservation, after, actor=actor)
        reservation.record("changed", by=actor, note=_difference(reservation, before, after))
        owe_refund(reservation, agreed.refund)
        review_checkout(reservation)
        follow_up(reservation, agreed, actor, note)
        offer_free_tables(catalog, before.slot_ids)
        return reservation


def _ip_hash(reservation: Reservation, actor: Actor) -> str:
    return reservation.ip_hash or fingerprint(actor.address)


def _count_as_unpaid(reservation: Reservation, proposal: Proposal, actor: Actor) -> None:
    """Tables that a guest adds or moves are under the same limits as a new booking's."""
    after = proposal.quote
    growth = len(after.tables) - reservation.table_count
    if after.is_takeaway:
        growth = int(after.total > reservation.total)
    if not growth and after.day_sitting_id == reservation.day_sitting_id:
        return
    ip_hash = _ip_hash(reservation, actor)
    unpaid = Unpaid(ip_hash, own=reservation.pk)
    tables = 0 if 0 < after.deposit <= proposal.paid else max(0, unpaid.own + growth)
    tables = min(tables, after.counts_as)
    if growth > 0 or after.day_sitting_id != reservation.day_sitting_id:
        phone, sitting_id = reservation.phone, after.day_sitting_id
        unpaid.require_room(reservation.catalog, tables, phone=phone, sitting_id=sitting_id)
    reservation.added_tables = tables
    if growth > 0:
        reservation.ip_hash, reservation.added_at = ip_hash, now()
        soon = now() + SHORT_HOLD
        too_long = (reservation.lapses_at or soon) > soon and not reservation.is_invitation
        if too_long and not unpaid.may_hold_long(tables):
            reservation.hold_until, reservation.hold_shortened = soon, True
            plan_expiry(reservation)


def _priced(
    reservation: Reservation,
    before: Quote,
    wishes: Change,
    actor: Actor,
    staff_lines: Sequence[PricedExtra] | None,
    *,
    price: Decimal | None = None,
    forced: bool,
) -> Proposal:
    catalog = reservation.catalog
    if not (reservation.upcoming or (actor.staff and reservation.status == Status.SEATED)):
        raise reservation.refuse_as_it_stands()
    if not actor.staff:
        require_in_time(catalog, before.terms, before.starts_at, field="")
    order = amended(catalog, before, wishes)
    after = quote(
        catalog,
        order,
        actor=actor,
        previous=before,
        staff_lines=staff_lines,
        price=price,
        forced=forced,
        shortage=Supply(catalog, reservation).shortage,
    )
    if after == before:
        raise invalid("", "Nothing would change.", "没有任何更改。")
    if before.menu_chosen and not after.menu_chosen:
        raise invalid("setId", "Choose a set menu.", "请选择套餐。")

    account = account_of(reservation)
    credit = account.credit
    share = ZERO if actor.override else cents(min(credit, before.deposit) * _dropped(before, after))
    forfeit = share - percent_of(share, reservation.refund_percent())
    left = credit - forfeit
    # Nothing goes back that would only have to be paid again as deposit.
    refund = min(share - forfeit, max(ZERO, left - after.deposit))
    if after.bill_known:
        refund = max(refund, left - after.total)
    counted = left - refund + account.incoming
    due = worth_asking(reservation, after.deposit - counted, credit=counted)
    return Proposal(
        after,
        due=due,
        refund=refund,
        forfeit=forfeit,
        paid=credit,
        checking=account.incoming,
        warnings=(*after.warnings, *_harder_terms(reservation, before, after)),
    )


def _harder_terms(reservation: Reservation, before: Quote, after: Quote) -> Iterator[Text]:
    was, asked = (deposit_under(q.terms, after.tables, after.total) for q in (before, after))
    if after.bill_known and after.deposit and asked > was:
        larger = Text("The new day asks a larger deposit: {sum}.", "新日期的订金较高，为{sum}。")
        yield larger.fill(sum=reservation.catalog.money(after.deposit))
    if after.terms.refund_tiers == before.terms.refund_tiers:
        return
    if not (after.deposit or before.deposit):
        return
    today = reservation.refund_percent()
    if after.starts_at > before.starts_at and before.terms.refunding_at_most(today) != before.terms:
        why = Text(
            "Postponing does not improve a refund: if you cancel later, at most {n}% comes back.",
            "延期不会提高退款：日后取消，最多退还{n}%。",
        ).fill(n=today)
    else:
        why = Text("The new day's refunds are stricter.", "新日期的退款条款较严格。")
    yield Text("{why} {terms}", "{why}{terms}").fill(why=why, terms=after.terms.refund_text())


def _dropped(before: Quote, after: Quote) -> Decimal:
    """The part of the deposit that the dropped tables stood for."""
    if before.is_takeaway:
        return _items_dropped(before, after)
    count = len(before.tables) - len(after.tables)
    if count <= 0:
        return ZERO
    by_value = before.bill_known and before.terms.deposit_kind == DepositKind.PERCENT
    given = (extra.amount for extra in before.extras if extra.takes_off or extra.offer_id)
    undiscounted = before.bill.subtotal - sum(given)
    if not by_value or undiscounted <= 0:
        return Decimal(count) / len(before.tables)
    staying, unmatched = Counter(table.set_id for table in after.tables), []
    for table in before.tables:
        staying[table.set_id] -= 1
        if staying[table.set_id] < 0:
            unmatched.append(table.amount)
    worth = sum(unmatched, ZERO) * count / len(unmatched)
    return min(Decimal(1), worth / undiscounted)


def _items_dropped(before: Quote, after: Quote) -> Decimal:
    """By what they cost, less whatever is taken in their place."""

    def worth(quote: Quote, quantities: Counter[str]) -> Decimal:
        prices = {extra.key: extra for extra in quote.extras if extra.ordered}
        charges = (replace(prices[key], quantity=n).charge for key, n in quantities.items())
        return bill(charges, quote.terms.rates).total

    had, has = before.quantities, after.quantities
    lost = worth(before, had - has) - worth(after, has - had)
    if lost <= 0:
        return ZERO
    fees = sum(extra.amount for extra in before.extras if extra.kind == LineKind.DELIVERY)
    return lost / (worth(before, had) + fees)


def follow_up(reservation: Reservation, agreed: Proposal, actor: Actor, note: Text | None) -> None:
    if not advance(reservation, actor=actor) and reservation.status != Status.SEATED:
        tell_guest(reservation, Notice.CHANGED, note=note)
        plan_reminders(reservation)
        plan_menu_chasers(reservation)
    if agreed.due and reservation.hold_until is None:
        plan_chaser(reservation)


def _difference(reservation: Reservation, before: Quote, after: Quote) -> str:
    """For the history, and for a kitchen that wants to know what changed."""
    catalog = reservation.catalog

    def facts(quote: Quote) -> list[str]:
        return [
            f"{quote.starts_at:%Y-%m-%d %H:%M}",
            ", ".join(f"{t.set_id or '?'} × {t.guests} {t.seating}" for t in quote.tables),
            ", ".join(f"{extra.title} × {extra.quantity}" for extra in quote.extras),
            ", ".join(quote.needs.dietary),
            f"Children 儿童 × {quote.needs.children}" if quote.needs.children else "",
            quote.needs.deliver_to,
            catalog.money(quote.total),
        ]

    pairs = zip(facts(before), facts(after), strict=True)
    return "; ".join(f"{old or '–'} → {new or '–'}" for old, new in pairs if old != new)
