"""To send: the notices that reached nobody, for the desk to send from its own WhatsApp."""

import datetime as dt
import uuid

from django.db import transaction
from django.db.models import Case, Exists, OuterRef, QuerySet, When
from django.utils.timezone import now

from booking.actors import Actor
from booking.messages.notices import AWAITED, still_true
from booking.messages.whatsapp.by_hand import whatsapp_url
from booking.messages.whatsapp.phones import has_stopped
from booking.messages.wording import Notice
from booking.models import Message, Reply, Reservation, Stop, Task
from booking.payments.account import Account, account_of, accounts_of
from booking.stock.locking import lock_rows
from festivals.refusals import Code, Refusal
from festivals.text import Text

Channel = Message.Channel

ON_A_PAGE, LATELY = 50, 10
_DOUBLE_TAP = dt.timedelta(minutes=1)


def listed() -> QuerySet[Task]:
    return Task.objects.filter(kind=Task.Kind.TELL_GUEST, done_at=None)


def to_send(tasks: QuerySet[Task] | None = None) -> list[Task]:
    """The first page, of guests who are waiting and then the oldest. The overtaken are dropped."""
    stop = Stop.objects.filter(phone=OuterRef("reservation__phone"), stopped=True)
    queue = (listed() if tasks is None else tasks).annotate(stopped=Exists(stop))
    queue = queue.order_by(Case(When(about__in=AWAITED, then=0), default=1), "id")
    while True:
        page = list(queue.select_related("reservation")[:ON_A_PAGE])
        accounts = accounts_of([task.reservation for task in page])
        overtaken = [t.pk for t in page if not _is_due(Notice(t.about), accounts[t.reservation_id])]
        if not overtaken:
            return list(page)
        Task.objects.filter(pk__in=overtaken).update(done_at=now())


def _is_due(notice: Notice, account: Account) -> bool:
    past = notice == Notice.REMINDER and now() >= account.reservation.when.starts_at
    return not past and still_true(notice, account)


def reasons(tasks: list[Task]) -> list[tuple[Task, str]]:
    """Each with why its last message did not go by itself, if one was tried."""
    tried = Message.objects.filter(reservation__in=[task.reservation_id for task in tasks])
    why = {
        (each.reservation_id, each.what): each.get_why_display() or each.get_state_display()
        for each in tried
        if each.is_lost
    }
    return [(task, why.get((task.reservation_id, task.about), "")) for task in tasks]


def sent_lately() -> QuerySet[Message]:
    lately = _by_staff().filter(at__gt=now() - dt.timedelta(days=1))
    return lately.select_related("reservation").order_by("-at")[:LATELY]


def _by_staff() -> QuerySet[Message]:
    return Message.objects.filter(channel__in=[Channel.BY_HAND, Channel.SPOKEN])


@transaction.atomic
def send_by_hand(*, reservation_id: int, notice: Notice, from_list: bool, actor: Actor) -> str:
    """Tick it off, and give the link that opens WhatsApp with its words as they now are."""
    reservation = _locked(reservation_id)
    if not reservation.phone:
        raise Refusal(Code.TOO_LATE, Text("This guest has no phone.", "这位客人没有电话。"))
    if has_stopped(reservation.phone):
        stop = Text("They replied STOP, so call them.", "对方已回复 STOP，请改为致电。")
        raise Refusal(Code.TOO_LATE, stop)
    if not still_true(notice, account_of(reservation)):
        stale = Text(
            "The booking has changed, and this is no longer true.", "订位已有变动，此通知已不适用。"
        )
        raise Refusal(Code.TOO_LATE, stale)
    note = _tick_off(reservation, notice, Channel.BY_HAND, from_list, actor)
    return whatsapp_url(reservation, notice, note=note)


@transaction.atomic
def mark_told(*, reservation_id: int, notice: Notice, actor: Actor) -> None:
    _tick_off(_locked(reservation_id), notice, Channel.SPOKEN, True, actor)


def _locked(reservation_id: int) -> Reservation:
    lock_rows("booking_reservation", [reservation_id])
    return Reservation.objects.get(pk=reservation_id)


def _tick_off(
    reservation: Reservation, notice: Notice, channel: Channel, from_list: bool, actor: Actor
) -> str:
    """Gives the restaurant's own explanation, if the notice has one."""
    task = listed().filter(reservation=reservation, about=notice).first()
    same = {"what": notice, "channel": channel, "by": actor.name}
    if task:
        listed().filter(pk=task.pk).update(done_at=now())
    elif just := reservation.messages.filter(at__gt=now() - _DOUBLE_TAP, **same).last():
        return just.note
    elif from_list:
        raise Refusal(Code.TOO_LATE, Text("That one has been sent already.", "这则通知已经发送。"))
    note = task.note if task else ""
    reservation.messages.create(
        key=uuid.uuid4(), to=reservation.phone, state=Message.State.SENT, note=note, **same
    )
    return note


@transaction.atomic
def put_back(message_id: int) -> None:
    """It was ticked off, but never sent."""
    message = _by_staff().select_for_update().filter(pk=message_id).first()
    if message and (reservation := message.reservation):
        Task.open(reservation, Task.Kind.TELL_GUEST, about=message.what, note=message.note)
        message.delete()


def finish_reply(reply_id: int) -> None:
    """What a stranger wrote is not kept, as no erasure of a booking would find it."""
    reply = Reply.objects.filter(pk=reply_id, done_at=None)
    reply.filter(reservation=None).update(phone="", text="")
    reply.update(done_at=now())
