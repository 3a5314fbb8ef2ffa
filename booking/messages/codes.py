"""Carrying a code to a booking's own contacts. Every channel that can do so belongs here."""

from booking.guests.codes import MINUTES, digits, live_codes
from booking.messages.channels import takes_whatsapp
from booking.messages.letter import Letter
from booking.messages.mailboxes import may_write_to, write_to
from booking.messages.records import Aside, title_of
from booking.messages.whatsapp import carrier, phones, templates
from booking.models import Reservation, VerificationCode
from festivals.text import Text
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue


def where_codes_go(reservation: Reservation) -> Text | None:
    """In words that give a stranger nothing. None if no code can reach the guest."""
    by_mail = reservation.email and may_write_to(reservation)
    if not phones.can_reach(reservation):
        return Text("the email of this booking", "此预订的电邮") if by_mail else None
    if by_mail:
        return Text("the email and WhatsApp of this booking", "此预订的电邮和 WhatsApp")
    return Text("the WhatsApp of this booking", "此预订的 WhatsApp")


def dispatch_code(reservation: Reservation, code: VerificationCode) -> None:
    if reservation.email:
        enqueue(send_code, reservation_id=reservation.pk, code_id=code.pk)
    if takes_whatsapp(reservation):
        enqueue(whatsapp_code, reservation_id=reservation.pk, code_id=code.pk)


@job("whatsapp.code", Lane.WHATSAPP, seconds=90)
def whatsapp_code(*, reservation_id: int, code_id: int) -> None:
    reservation = Reservation.objects.get(pk=reservation_id)
    if code := live_codes(reservation).filter(pk=code_id).first():
        parcel = templates.Parcel(templates.CODE, (digits(code, reservation),))
        carrier.carry(reservation, Aside.CODE, parcel)
    else:
        carrier.drop()


@job("message.code", Lane.MESSAGES, seconds=90)
def send_code(*, reservation_id: int, code_id: int) -> None:
    reservation = Reservation.objects.get(pk=reservation_id)
    code = live_codes(reservation).filter(pk=code_id).first()
    if code is None or not reservation.email:
        return
    heading = Text("Your code is {code}", "验证码 {code}").fill(code=digits(code, reservation))
    why = Text(
        "Someone is changing or cancelling booking {reference}. If it is you, enter this code "
        "within {minutes} minutes. If not, give it to nobody, and nothing will change.",
        "有人正在更改或取消预订 {reference}。如果是您本人，请在{minutes}分钟内输入此验证码。"
        "如果不是，请勿告诉任何人，订位不会有任何更改。",
    ).fill(reference=reservation.reference, minutes=MINUTES)
    subject = f"{title_of(Aside.CODE)} · {reservation.reference}"
    write_to(reservation, Aside.CODE, Letter(subject, heading, [why]))
