"""Telling a guest: by mail from a job or, with no email, by a task for the desk."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from booking.guests.links import manage_url, page_url, payment_url
from booking.messages.calendar import Invitation, invitation
from booking.messages.facts import money_facts, reservation_facts
from booking.messages.letter import Letter, send
from booking.messages.structured_data import reservation_json_ld
from booking.messages.wording import HEADINGS, Notice, paragraphs, ways_back
from booking.models import Reservation, Status, Task
from booking.ordering.quotes import Quote
from booking.payments.ledger import Balance, balance, due, receipt_waits
from booking.stock.purchases import bought
from festivals.text import Text
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue

# The desk says these itself, to the guest who is booking or paying.
_SAID_IN_PERSON = (Notice.HELD, Notice.CONFIRMED, Notice.MENU_DUE, Notice.PAYMENT_RECEIVED)
_OF_REFUNDS = (Notice.CANCELLED, Notice.REFUND, Notice.LATE_REFUND)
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


def still_true(notice: Notice, reservation: Reservation, money: Balance) -> bool:
    """A notice that events have overtaken is not given."""
    status = reservation.current_status
    match notice:
        case Notice.HELD | Notice.OFFER:
            return status == Status.HELD and reservation.hold_until is not None
        case Notice.CHASER:
            return bool(due(reservation, money))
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
    catalog, quote, money = reservation.catalog, bought(reservation), balance(reservation)
    if not reservation.email or not still_true(kind, reservation, money):
        return
    owing = bool(due(reservation, money))
    checking = owing and receipt_waits(reservation)
    to_pay = owing and not checking
    said = paragraphs(kind, reservation, money, checking=checking)
    if money.owed or (money.refunded and kind in _OF_REFUNDS):
        said += ways_back(reservation)
    if to_pay and catalog.profile.transfer_text:
        said.append(catalog.profile.transfer_text)
    buttons = [(Text("Pay the deposit", "支付订金"), payment_url(reservation))] if to_pay else []
    if kind in (Notice.MENU_DUE, Notice.MENU_CHASER):
        buttons.append((Text("Choose the menu", "选择套餐"), manage_url(reservation, "change/")))
    if kind == Notice.LAPSED:
        buttons.append((Text("Book again", "重新订位"), page_url(catalog)))
    else:
        buttons.append((Text("Your booking", "查看订位"), manage_url(reservation)))
    letter = Letter(
        subject=f"{HEADINGS[kind]} · {reservation.reference}",
        heading=HEADINGS[kind],
        paragraphs=[Text(*note), *said] if note and any(note) else said,
        facts=reservation_facts(reservation, quote)
        + money_facts(reservation, money, checking=checking),
        buttons=buttons,
        small_print=[quote.terms.refund_text()] if reservation.upcoming and quote.deposit else [],
        invitation=_invitation(kind, reservation, quote),
        json_ld=reservation_json_ld(reservation),
    )
    send(catalog, letter, to=reservation.email)


def _invitation(notice: Notice, reservation: Reservation, quote: Quote) -> Invitation | None:
    if notice in (Notice.CONFIRMED, Notice.CHANGED) and reservation.status == Status.CONFIRMED:
        return invitation(reservation, quote, "REQUEST")
    if notice == Notice.CANCELLED and reservation.confirmed_at:
        return invitation(reservation, quote, "CANCEL")
    return None
