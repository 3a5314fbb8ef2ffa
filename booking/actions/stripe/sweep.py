"""Catching up with a Stripe account, for whatever no webhook told of or a restore forgot."""

import datetime as dt
from collections import defaultdict
from contextlib import suppress

from django.db.models import QuerySet
from django.utils.timezone import now

from booking.actions.stripe.lost_pages import read_payments
from booking.actions.stripe.reversals import record_reversals
from booking.models import Checkout, LedgerEntry
from booking.payments.stripe import accounts, gateway
from booking.payments.stripe.backoff import stripe_job
from booking.payments.stripe.facts import DisputeState, RefundState
from tenants.jobs.kinds import Lane
from tenants.jobs.queue import enqueue, jobs_of
from tenants.models import Job, StripeAccount

# A refund can be pending for 45 days, and a dispute take three months to decide.
LOOK_BACK = dt.timedelta(days=120)
# A cardholder's time to dispute runs from the dinner, which may be months after the deposit.
WATCH_FOR = dt.timedelta(days=365)
# A newer page may be one whose row is about to be written.
JUST_OPENED = dt.timedelta(minutes=1)


@stripe_job("stripe.sweep", Lane.LONG, seconds=900)
def sweep_account(*, account: str) -> None:
    row = StripeAccount.objects.get(account_id=account)
    accounts.refresh(row)
    _read_books(account, since=now() - LOOK_BACK, opened_before=now() - JUST_OPENED)
    used = Checkout.objects.filter(account=account, expires_at__gt=now() - WATCH_FOR)
    paid = _payments(account).filter(at__gt=now() - WATCH_FOR)
    if row.current and accounts.is_under_review(row):
        accounts.plan_sweep(account, accounts.SOON)
    elif row.current or used.exists() or paid.exists():
        accounts.plan_sweep(account)


@stripe_job("stripe.refresh_account", Lane.MONEY, seconds=90)
def refresh_account(*, account: str) -> None:
    accounts.refresh(StripeAccount.objects.get(account_id=account))


def plan_catch_up(account: str) -> None:
    """The database has gone back in time, and Stripe has not."""
    enqueue(catch_up, account=account, restored=now().isoformat())


@stripe_job("stripe.catch_up", Lane.MONEY, seconds=900)
def catch_up(*, account: str, restored: str) -> None:
    moment = dt.datetime.fromisoformat(restored)
    _read_books(account, since=moment - WATCH_FOR, opened_before=moment)
    accounts.plan_sweep(account, accounts.SOON)


def is_catching_up(account: str) -> bool:
    """Until it ends, nobody knows who has paid."""
    return jobs_of(catch_up).filter(state=Job.State.PENDING, arguments__account=account).exists()


def _read_books(account: str, *, since: dt.datetime, opened_before: dt.datetime) -> None:
    refunds: dict[str, list[RefundState]] = defaultdict(list)
    disputes: dict[str, list[DisputeState]] = defaultdict(list)
    with suppress(gateway.StripeRefused):  # it has shut the platform out, which its screen says
        read_payments(account, since=since, opened_before=opened_before)
        for refund in gateway.list_refunds(account, since=since):
            refunds[refund.payment_intent].append(refund)
        for dispute in gateway.list_disputes(account, since=since):
            disputes[dispute.payment_intent].append(dispute)
    for payment in _payments(account).filter(stripe_id__in=[*refunds, *disputes]):
        record_reversals(payment, refunds[payment.stripe_id], disputes[payment.stripe_id])


def _payments(account: str) -> QuerySet[LedgerEntry]:
    return LedgerEntry.objects.filter(account=account, kind=LedgerEntry.Kind.PAYMENT)
