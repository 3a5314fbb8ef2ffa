"""Telling a guest: by mail and by WhatsApp, each from a job, or else by the desk's To send list."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy

from booking.guests.links import payment_url
from booking.messages.calendar import NOT_A_CANCELLATION, Invitation, invitation
from booking.messages.channels import list_unless_carried, takes_whatsapp
from booking.messages.compose import INVITATIONS, compose
from booking.messages.letter import Letter
from booking.messages.mailboxes import is_vouched_for, write_to
from booking.messages.records import record_rationed
from booking.messages.structured_data import reservation_json_ld
from booking.messages.whatsapp import carrier, templates
from booking.messages.whatsapp.phones import is_guests_own
from booking.messages.wording import Notice
from booking.models import Message, Method, Reservation, Status, Task
from booking.ordering.quotes import Quote
from booking.payments.account import Account, account_of
from booking.stock.limits import fingerprint
from booking.stock.purchases import bought
from festivals.text import Text
from tenants.jobs.kinds import GiveUp, Lane, job
from tenants.jobs.queue import enqueue
from tenants.jobs.running import current_job

# To a party that leaves no contact, the desk says these itself.
_SAID_IN_PERSON = (Notice.HELD, Notice.CONFIRMED, Notice.MENU_DUE, Notice.PAYMENT_RECEIVED)
# A guest is waiting for these, so they go ahead of reminders and all else that goes in thousands.
AWAITED = (
    *_SAID_IN_PERSON,
    Notice.OFFER,
    Notice.CHASER,
    Notice.CHANGED,
    Notice.CANCELLED,
    Notice.PAYMENT_DECLINED,
    Notice.RECEIPT_REJECTED,
)
_TEMPLATES = {
    Notice.REMINDER: templates.REMINDER,
    **dict.fromkeys([*INVITATIONS, Notice.THANKS], templates.INVITATION),
}
STUCK_ATTEMPTS = 8  # about ten minutes of trying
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
    carriers = [send_notice] if reservation.email else []
    if takes_whatsapp(reservation):
        carriers.append(whatsapp_notice if notice in AWAITED else whatsapp_bulk_notice)
    for each in carriers:
        enqueue(each, reservation_id=reservation.pk, notice=notice.value, note=note)
    if not carriers and (reservation.phone or notice not in _SAID_IN_PERSON):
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
        case Notice.REFUND_SENT:
            return bool(account.refunded_by(Method.STRIPE))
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
        case Notice.INVITED | Notice.INVITED_AGAIN:
            return account.awaits_answer
        case Notice.THANKS:
            return status == Status.SEATED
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
    quote, explanation = bought(reservation), Text(*note or ())

    def leave_to_others() -> None:
        list_unless_carried(reservation, notice, str(explanation), lost_by=Message.Channel.EMAIL)

    if current_job().attempts == STUCK_ATTEMPTS:
        leave_to_others()
    message, shown = compose(kind, account, quote, note=explanation), reservation
    if not is_vouched_for(reservation):
        message, shown = message.without_typed_text(reservation), _nameless(reservation)
    event = _invitation(kind, shown, quote)
    warning = [NOT_A_CANCELLATION] if event and event.method == "REQUEST" else []
    letter = Letter(
        subject=f"{message.heading} · {reservation.reference}",
        heading=message.heading,
        paragraphs=[*message.paragraphs, *warning],
        facts=message.facts,
        buttons=message.links,
        small_print=message.small_print,
        invitation=event,
        json_ld=reservation_json_ld(shown),
    )
    try:
        if write_to(reservation, kind, letter, note=str(explanation)):
            return
    except GiveUp:
        leave_to_others()
        raise
    record_rationed(reservation, kind)
    # The desk need not hear of each hold that a stranger made and dropped.
    if reservation.upcoming or (note and reservation.confirmed_at):
        leave_to_others()


def _by_whatsapp(*, reservation_id: int, notice: str, note: list[str] | None = None) -> None:
    kind, explanation = Notice(notice), Text(*note or ())
    reservation = Reservation.objects.get(pk=reservation_id)
    account = account_of(reservation)
    if not still_true(kind, account):
        return carrier.drop()
    message = compose(kind, account, bought(reservation), note=explanation)
    if not is_guests_own(reservation):
        message = message.without_typed_text(reservation)
    to_pay = message.links[0][1] == payment_url(reservation)
    template = _TEMPLATES.get(kind, templates.PAYMENT if to_pay else templates.UPDATE)
    parcel = templates.packed(
        template,
        message,
        sender=reservation.catalog.restaurant_title,
        reference=reservation.reference,
        when=reservation.when.title,
    )
    parcel = parcel._replace(payload=coming_payload(reservation))
    return carrier.carry(reservation, kind, parcel, note=str(explanation))


whatsapp_notice = job("whatsapp.notice", Lane.WHATSAPP, seconds=90)(_by_whatsapp)
whatsapp_bulk_notice = job("whatsapp.bulk_notice", Lane.WHATSAPP_BULK, seconds=90)(_by_whatsapp)


def coming_payload(reservation: Reservation) -> str:
    """What “We are coming” sends back. It answers for this sitting, and for no other."""
    return fingerprint(f"coming {reservation.pk} {reservation.day_sitting_id}")


def _nameless(reservation: Reservation) -> Reservation:
    """A copy, never saved, for the parts of a mail that calendars read."""
    shown = copy(reservation)
    shown.name, shown.deliver_to = reservation.reference, ""
    return shown


def _invitation(notice: Notice, reservation: Reservation, quote: Quote) -> Invitation | None:
    if notice in (Notice.CONFIRMED, Notice.CHANGED) and reservation.status == Status.CONFIRMED:
        return invitation(reservation, quote, "REQUEST")
    if notice == Notice.CANCELLED and reservation.confirmed_at:
        return invitation(reservation, quote, "CANCEL")
    return None
