"""Money that staff handle themselves: cash, transfers, refunds by hand, and the till."""

from decimal import Decimal
from uuid import UUID

from django.db import transaction
from django.utils.timezone import now

from booking.actors import Actor
from booking.inputs import invalid
from booking.locking import lock_with_stock
from booking.mail.notices import Notice, tell_guest
from booking.models import LedgerEntry, Method, Refund, Reservation, Status
from booking.payments.ledger import balance, enter_against, give_up_forfeit, left_of
from booking.payments.receive import receive
from booking.payments.refunds import owe_from, owe_refund
from booking.payments.settle import review_checkout
from festivals.prices import ZERO, cents
from festivals.refusals import Code, Refusal
from festivals.text import Text

LARGEST_PAYMENT = Decimal(1_000_000)

DONE_ALREADY = Text("Someone has dealt with this already.", "此事项已有人处理。")


@transaction.atomic
def record_payment(
    *,
    reservation_id: int,
    amount: Decimal,
    method: str,
    actor: Actor,
    note: str = "",
    paid_before: Decimal | None = None,
) -> Reservation:
    """Enter cash or a transfer, and confirm the hold if that makes up its deposit.

    `paid_before` is the sum that the screen showed, so that a form sent twice counts once.
    """
    reservation = lock_with_stock(reservation_id)
    money = balance(reservation)
    if reservation.status == Status.CANCELLED or reservation.settled_at:
        raise invalid("", "This bill is closed.", "此账单已结束。")
    if paid_before is not None and paid_before != money.paid:
        message = Text(
            "A payment has just come in. Check it first.", "刚有一笔付款入账，请先核对。"
        )
        raise Refusal(Code.STALE_REVIEW, message)
    _require_by_hand(method)
    most = reservation.total - money.credit if reservation.menu_chosen else LARGEST_PAYMENT
    require_sum(reservation, amount, most)
    payment = LedgerEntry(method=method, amount=amount, note=note)
    if not receive(reservation, payment, actor=actor, wanted=True):
        message = Text(
            "The hold has ended and its table is gone. Make a new booking.",
            "留位已过期，该桌已售出。请重新预订。",
        )
        raise Refusal(Code.SOLD_OUT, message)
    review_checkout(reservation)
    return reservation


@transaction.atomic
def void_payment(payment: LedgerEntry, *, actor: Actor) -> None:
    """Take back cash or a transfer that was recorded by mistake. The table stays booked."""
    reservation = lock_with_stock(payment.reservation_id)
    _require_reason(actor)
    _require_by_hand(payment.method)
    if payment.kind != LedgerEntry.Kind.PAYMENT or payment.reversals.exists():
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    payment.refunds.update(state=Refund.State.REPLACED)
    enter_against(
        payment, LedgerEntry.Kind.VOID, amount=left_of(payment), by=actor.name, note=actor.override
    )
    give_up_forfeit(reservation)
    review_checkout(reservation)


@transaction.atomic
def give_refund(
    *, reservation_id: int, amount: Decimal, actor: Actor, kept_before: Decimal | None = None
) -> None:
    """Refund more than the terms do, without cancelling. A manager gives a reason."""
    reservation = lock_with_stock(reservation_id)
    money = balance(reservation)
    _require_reason(actor)
    if kept_before is not None and kept_before != money.kept:
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    require_sum(reservation, amount, money.kept)
    # What was forfeited goes first. The rest moves to the till, and is not asked for again.
    forgiven = min(amount, reservation.forfeited)
    reservation.forfeited -= forgiven
    if reservation.upcoming and reservation.hold_until is None:
        surplus = max(ZERO, money.credit - reservation.deposit)
        reservation.deposit -= max(ZERO, amount - forgiven - surplus)
    reservation.save(update_fields=["forfeited", "deposit"])
    owe_refund(reservation, amount)
    reservation.record("refundGiven", by=actor, note=reservation.catalog.money(amount))
    tell_guest(reservation, Notice.REFUND)


@transaction.atomic
def mark_refunded(refund_id: UUID, *, method: str, actor: Actor) -> None:
    """Staff have handed back, or transferred, a refund that was owed."""
    _require_by_hand(method)
    refund = _close(refund_id, Refund.State.MADE)
    fields = {"amount": refund.amount, "method": method, "account": "", "by": actor.name}
    enter_against(refund.payment, LedgerEntry.Kind.REFUND, **fields)


@transaction.atomic
def retry_refund(refund_id: UUID) -> None:
    """Send a failed refund to Stripe again, under a new key: the old one replays its failure."""
    refund = _close(refund_id, Refund.State.REPLACED)
    owe_from(refund.payment, refund.amount)


@transaction.atomic
def settle_at_till(*, reservation_id: int, actor: Actor, settled: bool = True) -> None:
    """The rest of the bill is the till's own business, so the ledger does not hold it."""
    reservation = lock_with_stock(reservation_id)
    if settled and reservation.status not in (Status.CONFIRMED, Status.SEATED):
        raise invalid(
            "", "Only a confirmed or seated party has a bill.", "只有已确认或已入座的预订才能结账。"
        )
    if settled != bool(reservation.settled_at):
        reservation.settled_at = now() if settled else None
        reservation.save(update_fields=["settled_at"])
        reservation.record("settled" if settled else "unsettled", by=actor)
        review_checkout(reservation)


def require_sum(reservation: Reservation, amount: Decimal, most: Decimal) -> None:
    if most <= 0:
        raise invalid("amount", "Nothing is left on this bill.", "此账单已无余额。")
    if not (amount.is_finite() and 0 < amount <= most and amount == cents(amount)):
        raise invalid(
            "amount",
            "Give a sum in whole cents, above zero and at most {most}.",
            "金额须大于零，不超过{most}，最多两位小数。",
            most=reservation.catalog.money(most),
        )


def _close(refund_id: UUID, state: Refund.State) -> Refund:
    refund = Refund.objects.select_related("payment").get(pk=refund_id)
    lock_with_stock(refund.reservation_id)
    waiting = Refund.objects.filter(pk=refund_id, state=Refund.State.OWED, by_hand=True)
    if not waiting.update(state=state):
        raise Refusal(Code.STALE_REVIEW, DONE_ALREADY)
    return refund


def _require_by_hand(method: str) -> None:
    if method not in (Method.CASH, Method.TRANSFER):
        raise invalid("method", "Choose cash or transfer.", "请选择现金或转账。")


def _require_reason(actor: Actor) -> None:
    if not actor.override:
        raise invalid("reason", "Give a reason.", "请说明原因。")
