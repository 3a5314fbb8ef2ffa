"""Sending a refund, and following what Stripe has refunded or lost on its own side."""

from collections.abc import Sequence
from decimal import Decimal
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from booking.actions.follow_reversal import follow_reversal
from booking.messages.notices import tell_guest
from booking.messages.wording import Notice
from booking.models import LedgerEntry, Refund, Reservation, Task
from booking.payments.account import account_of
from booking.payments.ledger import balance, due, enter_against, give_up_forfeit, left_of
from booking.payments.refunds import owe_from
from booking.payments.stripe import gateway
from booking.payments.stripe.backoff import stripe_job
from booking.payments.stripe.facts import DisputeState, RefundState
from booking.stock.locking import lock_with_stock
from tenants.jobs.kinds import Lane

Kind, State = LedgerEntry.Kind, Refund.State
NEWS = ("won", "lost", "appeal_needs_response")


@stripe_job("stripe.send_refund", Lane.MONEY, seconds=90)
def send_refund(*, refund_id: str) -> None:
    unsent = Refund.objects.filter(pk=refund_id, state=State.OWED, by_hand=False, pending="")
    for refund in unsent.select_related("payment"):
        payment = refund.payment
        try:
            # An earlier attempt, the owner, or a database since restored may have sent it.
            follow_payment(payment)
            if unsent.exists():
                made = gateway.create_refund(
                    payment.account, payment.stripe_id, amount=refund.amount, key=UUID(refund_id)
                )
                record_reversals(payment, [made], [])
        except gateway.StripeRefused as refused:
            with transaction.atomic():
                if unsent.update(by_hand=True, failure=str(refused)):
                    tell_guest(refund.reservation, Notice.REFUND_FAILED)


def follow_payment(payment: LedgerEntry) -> None:
    """Bring the ledger level with what Stripe has refunded or lost of one payment."""
    refunds = gateway.list_refunds(payment.account, payment.stripe_id)
    disputes = gateway.list_disputes(payment.account, payment.stripe_id)
    if refunds or disputes:
        record_reversals(payment, refunds, disputes)


@transaction.atomic
def record_reversals(
    payment: LedgerEntry, refunds: Sequence[RefundState], disputes: Sequence[DisputeState]
) -> None:
    """Each fact is entered once and never taken back, so an old or repeated answer is harmless."""
    reservation = lock_with_stock(payment.reservation_id)
    before = account_of(reservation)
    known = set(payment.reversals.values_list("stripe_id", "kind"))

    def enter_if_new(kind: LedgerEntry.Kind, fact: RefundState | DisputeState) -> bool:
        if (fact.id, kind) in known:
            return False
        enter_against(payment, kind, amount=fact.amount, stripe_id=fact.id)
        return True

    for refund in refunds:
        if (refund.id, Kind.REFUND) not in known:
            _follow_refund(reservation, payment, refund)
        if refund.failed and enter_if_new(Kind.REFUND_FAILED, refund):
            owe_from(payment, refund.amount, failure=refund.reason or "unknown")
    for dispute in disputes:
        opened = dispute.took_money and enter_if_new(Kind.DISPUTE, dispute)
        if dispute.status == "won":
            enter_if_new(Kind.DISPUTE_WON, dispute)
        _tell_staff(reservation, dispute, opened=opened)
    _owe_less(list(payment.refunds.filter(state=State.OWED, pending="")), -left_of(payment))
    give_up_forfeit(reservation)
    follow_reversal(before)


def _tell_staff(reservation: Reservation, dispute: DisputeState, *, opened: bool) -> None:
    """Once when a dispute begins or takes the money, and once for each verdict or appeal."""
    told = reservation.tasks.filter(kind=Task.Kind.DISPUTE, about=dispute.id)
    is_news = not told.filter(note__in=["won", dispute.status]).exists()
    if opened or (is_news and dispute.status in NEWS) or not told.exists():
        Task.open(reservation, Task.Kind.DISPUTE, about=dispute.id)
        told.update(note=dispute.status)


def _follow_refund(reservation: Reservation, payment: LedgerEntry, refund: RefundState) -> None:
    """While it is pending it stays owed. It enters the ledger once Stripe has done with it."""
    owed = reservation.refunds.filter(state=State.OWED)
    row = owed.filter(Q(stripe_id=refund.id) | Q(pk=refund.key or None)).first()
    elsewhere = row is None
    if row is None:
        # It counts toward what is owed, so that nobody is refunded twice.
        unsent = sorted(owed.filter(pending=""), key=lambda each: each.payment_id != payment.pk)
        _owe_less(unsent, refund.amount)
        row = Refund(reservation=reservation, payment=payment, amount=refund.amount)
    row.stripe_id, row.pending, row.by_hand, row.failure = refund.id, refund.pending, False, ""
    if not refund.pending:
        row.state = State.MADE
        enter_against(payment, Kind.REFUND, amount=refund.amount, stripe_id=refund.id)
    if refund.pending or not elsewhere:
        row.save()
    if elsewhere and due(reservation, balance(reservation)):
        Task.open(reservation, Task.Kind.REFUNDED)


def _owe_less(owed: Sequence[Refund], amount: Decimal) -> None:
    """A refund's sum never changes, since its key may be at Stripe: a smaller one replaces it."""
    for refund in owed:
        if amount <= 0:
            return
        refund.state = State.REPLACED
        refund.save(update_fields=["state"])
        if refund.amount > amount:
            owe_from(refund.payment, refund.amount - amount, failure=refund.failure)
        amount -= refund.amount
