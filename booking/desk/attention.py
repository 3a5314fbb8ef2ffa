"""Everything that waits for a person, most urgent first."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.timezone import now

from booking.desk.to_send import listed, to_send
from booking.messages.notices import STUCK_ATTEMPTS
from booking.models import (
    Checkout,
    Refund,
    Reply,
    Reservation,
    Status,
    StrayPayment,
    Task,
    TransferReceipt,
    WhatsAppAccount,
)
from booking.payments.account import Account, accounts_of
from booking.payments.ledger import due
from booking.stock.crowding import crowds
from tenants.context import current_restaurant
from tenants.jobs.kinds import Lane
from tenants.jobs.queue import retry
from tenants.jobs.running import LONGEST_RETRY
from tenants.models import Job

KINDS = (
    "receipt",
    Task.Kind.DISPUTE,
    "refundFailed",
    "refundByHand",
    "refundStuck",
    "refundShort",
    "strayPayment",
    Task.Kind.LATE_PAYMENT,
    Task.Kind.REFUNDED,
    "crowd",
    "overdue",
    "whatsappRefused",
    "reply",
    "toSend",
    Task.Kind.TELL_GUEST,
    "mail",
    Task.Kind.BOUNCED,
    Task.Kind.MENU_OVERDUE,
    "refundPending",
)
MOST_OF_A_KIND = 200  # the oldest; the rest appear as these are dealt with
STUCK_AFTER = dt.timedelta(hours=1)


@dataclass(frozen=True)
class Matter:
    kind: str
    reservation: Reservation | None
    since: dt.datetime
    subject: Any = None  # the receipt, refund, payment, task or job


def needs_attention(only: Reservation | None = None) -> list[Matter]:
    """The restaurant's matters, or one reservation's, in a fixed number of queries."""
    theirs = Q(reservation=only) if only else Q()
    found = [*_receipts(theirs), *_refunds(theirs), *_tasks(theirs), *_overdue(only), *_jobs(only)]
    found += [*_replies(theirs), *_unsent(only)]
    found += () if only else _strays()
    if not only:
        found += [Matter("crowd", None, crowd.since, crowd) for crowd in crowds()]
    return sorted(found, key=lambda matter: (KINDS.index(matter.kind), matter.since))


def _receipts(theirs: Q) -> Iterator[Matter]:
    waiting = TransferReceipt.objects.filter(theirs, state=TransferReceipt.State.WAITING)
    for receipt in waiting.select_related("reservation")[:MOST_OF_A_KIND]:
        yield Matter("receipt", receipt.reservation, receipt.sent_at, receipt)


def _refunds(theirs: Q) -> Iterator[Matter]:
    unsent = Q(by_hand=True) | ~Q(pending="") | Q(created_at__lt=now() - STUCK_AFTER)
    owed = Refund.objects.filter(theirs, unsent, state=Refund.State.OWED)
    owed = owed.order_by("-by_hand", "created_at")  # or pending ones could crowd those out
    for refund in owed.select_related("reservation", "payment")[:MOST_OF_A_KIND]:
        kind = "refundByHand" if refund.by_hand else "refundStuck"
        kind = "refundFailed" if refund.failure else kind
        if refund.pending:
            kind = "refundShort" if refund.pending == "insufficient_funds" else "refundPending"
        yield Matter(kind, refund.reservation, refund.created_at, refund)


def _strays() -> Iterator[Matter]:
    for stray in StrayPayment.objects.filter(done_at=None).order_by("paid_at")[:MOST_OF_A_KIND]:
        yield Matter("strayPayment", None, stray.paid_at, stray)


def _replies(theirs: Q) -> Iterator[Matter]:
    unread = Reply.objects.filter(theirs, done_at=None).select_related("reservation")
    for reply in unread[:MOST_OF_A_KIND]:
        yield Matter("reply", reply.reservation, reply.at, reply)


def _unsent(only: Reservation | None) -> Iterator[Matter]:
    """They have a list of their own, so the restaurant's matters only point to it."""
    if only:
        for task in to_send(listed().filter(reservation=only)):
            yield Matter(task.kind, only, task.created_at, task)
        return
    if first := to_send():
        yield Matter("toSend", None, min(task.created_at for task in first), listed().count())
    for account in WhatsAppAccount.objects.filter(state=WhatsAppAccount.State.REFUSED):
        yield Matter("whatsappRefused", None, account.checked_at or now(), account)


def _tasks(theirs: Q) -> Iterator[Matter]:
    undone = Task.objects.filter(theirs, done_at=None).select_related("reservation").order_by("id")
    undone = undone.exclude(kind=Task.Kind.TELL_GUEST)
    calls = Q(kind=Task.Kind.BOUNCED)  # an old book's addresses must not crowd out a dispute
    tasks = [*undone.filter(calls)[:MOST_OF_A_KIND], *undone.exclude(calls)[:MOST_OF_A_KIND]]
    accounts, overtaken = accounts_of([task.reservation for task in tasks]), []
    for task in tasks:
        if _still_matters(task, accounts[task.reservation_id]):
            yield Matter(task.kind, task.reservation, task.created_at, task)
        else:
            overtaken.append(task.pk)
    Task.objects.filter(pk__in=overtaken).update(done_at=now())


def _still_matters(task: Task, account: Account) -> bool:
    reservation = task.reservation
    match task.kind:
        case Task.Kind.BOUNCED:
            dropped = not (reservation.upcoming or reservation.confirmed_at)
            return task.note == reservation.email != "" and not dropped
        case Task.Kind.MENU_OVERDUE:
            return reservation.upcoming and not reservation.menu_chosen
        case Task.Kind.REFUNDED:
            return bool(due(reservation, account.balance))
    return True


def _overdue(only: Reservation | None) -> Iterator[Matter]:
    held = Reservation.objects.filter(status=Status.HELD, lapses=False, hold_until__lte=now())
    held = held.exclude(transfer_receipts__state=TransferReceipt.State.WAITING)
    with_bank = Checkout.objects.filter(is_open=True, processing=True)
    held = held.exclude(pk__in=with_bank.values("reservation"))
    for each in (held.filter(pk=only.pk) if only else held).order_by("hold_until")[:MOST_OF_A_KIND]:
        yield Matter("overdue", each, each.hold_until or now())


def troubled_jobs() -> QuerySet[Job]:
    """Mail that has failed or keeps failing."""
    failed, mail = Q(state=Job.State.FAILED), Q(lane=Lane.MESSAGES)
    failing = Q(
        state=Job.State.PENDING, attempts__gte=STUCK_ATTEMPTS, due__lte=now() + LONGEST_RETRY
    )
    ours = Job.objects.filter(restaurant_id=current_restaurant().pk)
    return ours.filter(mail & (failed | failing))


def _jobs(only: Reservation | None) -> Iterator[Matter]:
    wanted = troubled_jobs().filter(arguments__reservation_id=only.pk) if only else troubled_jobs()
    jobs = list(wanted.order_by("id")[:MOST_OF_A_KIND])
    whose = Reservation.objects.in_bulk([job.arguments.get("reservation_id", 0) for job in jobs])
    for job in jobs:
        reservation = whose.get(job.arguments.get("reservation_id"))
        yield Matter("mail", reservation, job.finished_at or now(), job)


def finish_task(task: Task | StrayPayment) -> None:
    type(task).objects.filter(pk=task.pk, done_at=None).update(done_at=now())


@transaction.atomic
def send_again(jobs: QuerySet[Job]) -> None:
    jobs.filter(state=Job.State.PENDING).update(due=now())
    retry(jobs)


def give_up(jobs: QuerySet[Job]) -> None:
    jobs.update(state=Job.State.DONE, finished_at=now())
