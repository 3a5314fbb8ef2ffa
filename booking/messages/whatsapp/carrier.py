"""Handing one message to WhatsApp, within its limits and at most once. Call it from a job.

WhatsApp has no way to know a repeat. So a message is tried again only if it surely was not taken.
One that got no answer waits for WhatsApp's report, and without one counts as not sent.
"""

import datetime as dt
import time

from django.db import transaction
from django.utils.timezone import now

from booking.messages.channels import Guest, takes_whatsapp
from booking.messages.records import Aside, report, whose
from booking.messages.whatsapp import gateway, phones
from booking.messages.whatsapp.account import APPROVED, check, line_of, stop_using
from booking.messages.whatsapp.gateway import Line, Refused, Unanswered, Unavailable
from booking.messages.whatsapp.templates import Parcel, Template
from booking.messages.wording import Notice
from booking.models import Message, Reservation, WhatsAppAccount
from tenants.jobs.connections import without_connection
from tenants.jobs.kinds import Lane, Later
from tenants.jobs.queue import enqueue_once
from tenants.jobs.running import current_job

State, Why = Message.State, Message.Why

GAP = dt.timedelta(seconds=1 / 20)  # the pace of the slowest kind of number
REST = dt.timedelta(seconds=10)  # after trouble, so that a queue does not hang message by message
FOR_A_REPORT = dt.timedelta(minutes=2)
PATIENCE = {Lane.WHATSAPP: dt.timedelta(minutes=1), Lane.WHATSAPP_BULK: dt.timedelta(minutes=5)}
BULK_SHARE = 0.9  # of the day's phones. The rest is kept for guests who are waiting
FOR_ROOM, ROOM_LOOK = dt.timedelta(days=3), dt.timedelta(hours=1)
_FIRST_WAIT = dt.timedelta(seconds=1)


class _Withheld(Exception):
    def __init__(self, why: Message.Why) -> None:
        self.why = why


class _NotYet(Exception):
    """WhatsApp is not asked this time."""


def carry(guest: Guest, what: Notice | Aside, parcel: Parcel, *, note: str = "") -> None:
    """It ends as sent, or left to another channel. Until then it raises `Later`."""
    fields = {"what": what, "channel": Message.Channel.WHATSAPP, "to": guest.phone, "note": note}
    message, _ = Message.objects.get_or_create(
        key=current_job().uuid, defaults=fields | whose(guest) | {"state": State.WAITING}
    )
    if message.state == State.SENDING:
        if now() < message.at + FOR_A_REPORT:
            raise Later(message.at + FOR_A_REPORT)
        report(message.key, State.FAILED, why=Why.UNANSWERED)
    elif message.state == State.WAITING:
        try:
            _send(message, parcel, *_take_turn(message, guest, parcel.template))
        except _Withheld as withheld:
            report(message.key, State.FAILED, why=withheld.why)
        except _NotYet:
            _try_later(message)


def drop() -> None:
    """Events have overtaken the running job's message."""
    ours = Message.objects.filter(key=current_job().uuid)
    ours.filter(state=State.WAITING).delete()
    ours.filter(state=State.SENDING).update(state=State.FAILED, why=Why.UNANSWERED)


def _take_turn(
    message: Message, guest: Guest, template: Template
) -> tuple[WhatsAppAccount, Line, dt.datetime]:
    """Mark it as handed over, and give the moment for that. The lock keeps counts true."""
    if phones.has_stopped(guest.phone):
        raise _Withheld(Why.STOPPED)
    account = WhatsAppAccount.objects.first()
    if not (account and takes_whatsapp(guest)):
        raise _Withheld(Why.DISCONNECTED)
    if not (line := line_of(account)):
        stop_using(account, "")
        raise _Withheld(Why.DISCONNECTED)
    _require_ready(account, template)
    rationed = not phones.is_guests_own(guest)
    with transaction.atomic():
        locked = WhatsAppAccount.objects.filter(pk=account.pk).select_for_update()
        if not (next_turn := locked.values_list("next_turn", flat=True).first()):
            raise _NotYet  # other details have just been entered
        if rationed and phones.has_had_its_share(guest.phone):
            raise _Withheld(Why.RATIONED)
        _require_room(account, message, guest)
        turn = max(now(), next_turn)
        handed = {"state": State.SENDING, "at": turn, "to": guest.phone, "rationed": rationed}
        if not Message.objects.filter(pk=message.pk, state=State.WAITING).update(**handed):
            raise Later(now() + FOR_A_REPORT)  # a worker that was thought dead has it
        locked.update(next_turn=turn + GAP)
    message.to = guest.phone
    return account, line, turn


def _require_ready(account: WhatsAppAccount, template: Template) -> None:
    if template.name not in account.templates:  # just connected, or an upgrade has reworded it
        if account.state == account.State.CONNECTED:
            enqueue_once(check)
        raise _NotYet
    if account.templates[template.name][0] != APPROVED:
        raise _Withheld(Why.NOT_APPROVED)
    if account.failed_at and now() < account.failed_at + REST:
        raise _NotYet


def _require_room(account: WhatsAppAccount, message: Message, guest: Guest) -> None:
    """WhatsApp lets a business write to only so many phones in a day."""
    if account.daily_limit is None:
        return
    bulk, today = current_job().lane == Lane.WHATSAPP_BULK, phones.handed_over_today()
    most = account.daily_limit * (BULK_SHARE if bulk else 1)
    if today.count() < most or today.values("to").distinct().count() < most:
        return
    if today.filter(to=guest.phone).exists():
        return
    if bulk and isinstance(guest, Reservation):
        # The guest keeps at least half of the time that they had to act on it.
        left = (guest.hold_until or guest.when.starts_at) - message.at
        if now() + ROOM_LOOK < message.at + min(FOR_ROOM, abs(left) / 2):
            raise Later(now() + ROOM_LOOK)
    raise _Withheld(Why.DAILY_LIMIT)


def _send(
    message: Message, parcel: Parcel, account: WhatsAppAccount, line: Line, turn: dt.datetime
) -> None:
    with without_connection():
        time.sleep(max(0, (turn - now()).total_seconds()))
    try:
        gateway.send(line, parcel, to=message.to, key=str(message.key))
    except Unavailable as trouble:
        if trouble.for_all:
            WhatsAppAccount.objects.filter(pk=account.pk).update(failed_at=now())
        if isinstance(trouble, Unanswered):
            raise Later(turn + FOR_A_REPORT) from None
        Message.objects.filter(pk=message.pk, state=State.SENDING).update(state=State.WAITING)
        raise _NotYet from None
    except Refused as refused:
        if refused.of_the_account:
            stop_using(account, str(refused))
        elif refused.of_the_template:
            enqueue_once(check)
        raise _Withheld(Why.REFUSED) from None
    report(message.key, State.SENT)


def _try_later(message: Message) -> None:
    """Each wait is as long as all before it, until patience runs out."""
    since = message.failing_since or now()
    end = since + PATIENCE[Lane(current_job().lane)]
    if now() >= end:
        return report(message.key, State.FAILED, why=Why.DOWN)
    Message.objects.filter(pk=message.pk).update(failing_since=since)
    raise Later(min(end, now() + max(_FIRST_WAIT, now() - since)))
