"""Catching up with a Stripe account, for the refunds and disputes whose webhooks never came."""

import datetime as dt
from collections import defaultdict

from django.utils.timezone import now

from booking.actions.stripe.reversals import record_reversals
from booking.models import LedgerEntry
from booking.payments.stripe import accounts, gateway
from booking.payments.stripe.backoff import stripe_job
from booking.payments.stripe.facts import DisputeState, RefundState
from tenants.jobs.kinds import Lane
from tenants.jobs.queue import enqueue_once
from tenants.models import StripeAccount

EVERY, SOON = dt.timedelta(hours=6), dt.timedelta(minutes=10)
# A refund can fail for a month, and a dispute take three to decide.
LOOK_BACK = dt.timedelta(days=120)
# A cardholder's time to dispute runs from the dinner, which may be months after the deposit.
WATCH_FOR = dt.timedelta(days=365)


def plan_sweep(account: str, wait: dt.timedelta = EVERY) -> None:
    enqueue_once(sweep_account, due=now() + wait, account=account)


@stripe_job("stripe.sweep", Lane.LONG, seconds=900)
def sweep_account(*, account: str) -> None:
    row = StripeAccount.objects.get(account_id=account)
    accounts.refresh(row)
    if row.details.get("unreachable"):
        return
    payments = LedgerEntry.objects.filter(account=account, kind=LedgerEntry.Kind.PAYMENT)
    if payments.filter(at__gt=now() - WATCH_FOR).exists():
        refunds: dict[str, list[RefundState]] = defaultdict(list)
        disputes: dict[str, list[DisputeState]] = defaultdict(list)
        for refund in gateway.list_refunds(account, since=now() - LOOK_BACK):
            refunds[refund.payment_intent].append(refund)
        for dispute in gateway.list_disputes(account, since=now() - LOOK_BACK):
            disputes[dispute.payment_intent].append(dispute)
        for payment in payments.filter(stripe_id__in=[*refunds, *disputes]):
            record_reversals(payment, refunds[payment.stripe_id], disputes[payment.stripe_id])
        plan_sweep(account)
    if row.current and accounts.is_under_review(row):
        plan_sweep(account, SOON)
