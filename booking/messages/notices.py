"""Telling a guest: by mail from a job or, with no email, by a task for the desk."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from booking.messages.calendar import NOT_A_CANCELLATION, Invitation, invitation
from booking.messages.compose import compose
from booking.messages.letter import Letter
from booking.messages.mailboxes import write_to
from booking.messages.structured_data import reservation_json_ld
from booking.messages.wording import Notice
from booking.models import Method, Reservation, Status, Task
from booking.ordering.quotes import Quote
from booking.payments.account import Account, account_of
from booking.stock.purchases import bought
from festivals.text import Text
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue

# The desk says these itself, to the guest who is booking or paying.
_SAID_IN_PERSON = (Notice.HELD, Notice.CONFIRMED, Notice.MENU_DUE, Notice.PAYMENT_RECEIVED)
_untold: ContextVar[int | None] = ContextVar("untold", default=None)


@contextmanager
def without_telling(reservation: Reservation) -> Iterator[None]:
    """For entering what its guest knows already. Others, as on the waitlist, are still told."""
    with _untold.set(reservation.pk):
        yield


def tell_guest(reservation: Reservation, notice: Notice, *, note: Text | None = None) -> None:
    """`note` is the restaurant's own explanation, if it has one."""
    if reservation.pk == _untold.get():
        return
    if reservation.email:
        enqueue(send_notice, reservation_id=reservation.pk, notice=notice.value, note=note)
    elif notice not in _SAID_IN_PERSON:
        Task.open(reservation, Task.Kind.TELL_GUEST, about=notice.value, note=str(note or ""))


def still_true(notice: Notice, account: Account) -> bool:
    """A notice that events have overtaken is not given."""
    reservation = account.reservation
    status = reservation.current_status
    match notice:
        case Notice.HELD | Notice.OFFER | Notice.MORE_TIME:
            return status == Status.HELD and reservation.hold_until is not None
        case Notice.CHASER:
            return bool(account.due)
        case Notice.RECEIPT_REJECTED:
            return account.rejected
        case Notice.PAYMENT_DECLINED:
            return bool(account.declined)
        case Notice.REFUND_FAILED:
            return bool(account.failed)
        case Notice.REFUND_MADE:
            return account.refunded > account.refunded_by(Method.STRIPE)
        case Notice.REFUND_UNDONE:
            return bool(account.owed)
        case Notice.DISPUTED:
            return bool(account.disputed)
        case Notice.CANCELLED:
            return status == Status.CANCELLED
        case Notice.LAPSED:
            return status == Status.EXPIRED
        case Notice.MENU_DUE | Notice.MENU_CHASER:
            return reservation.upcoming and not reservation.menu_chosen
        case Notice.CONFIRMED | Notice.REMINDER:
            return status == Status.CONFIRMED
        case Notice.CHANGED:
            return reservation.upcoming
    return True


@job("mail.notice", Lane.MESSAGES, seconds=90)
def send_notice(*, reservation_id: int, notice: str, note: list[str] | None = None) -> None:
    kind = Notice(notice)
    reservation = Reservation.objects.get(pk=reservation_id)
    account = account_of(reservation)
    if not reservation.email or not still_true(kind, account):
        return
    quote = bought(reservation)
    message = compose(kind, account, quote, note=Text(*note or ()))
    event = _invitation(kind, reservation, quote)
    warning = [NOT_A_CANCELLATION] if event and event.method == "REQUEST" else []
    letter = Letter(
        subject=f"{message.heading} · {reservation.reference}",
        heading=message.heading,
        paragraphs=[*message.paragraphs, *warning],
        facts=message.facts,
        buttons=message.links,
        small_print=message.small_print,
        invitation=event,
        json_ld=reservation_json_ld(reservation),
    )
    # The desk need not hear of each hold that a stranger made and dropped.
    matters = reservation.upcoming or (note and reservation.confirmed_at)
    if not write_to(reservation, kind, letter) and matters:
        Task.open(reservation, Task.Kind.TELL_GUEST, about=notice, note=str(Text(*note or ())))


def _invitation(notice: Notice, reservation: Reservation, quote: Quote) -> Invitation | None:
    if notice in (Notice.CONFIRMED, Notice.CHANGED) and reservation.status == Status.CONFIRMED:
        return invitation(reservation, quote, "REQUEST")
    if notice == Notice.CANCELLED and reservation.confirmed_at:
        return invitation(reservation, quote, "CANCEL")
    return None
