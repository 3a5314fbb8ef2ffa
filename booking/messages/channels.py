"""Which channels carry a guest's messages, and what happens when none of them can."""

from django.utils.timezone import now

from booking.models import Message, Reservation, Task, WaitlistEntry, WhatsAppAccount
from tenants.versions import per_version

type Guest = Reservation | WaitlistEntry

Channel = Message.Channel


@per_version
def whatsapp_is_connected() -> bool:
    return WhatsAppAccount.objects.exclude(state=WhatsAppAccount.State.REFUSED).exists()


def takes_whatsapp(guest: Guest) -> bool:
    return bool(guest.whatsapp and guest.phone and whatsapp_is_connected())


def list_unless_carried(reservation: Reservation, notice: str, note: str, *, lost_by: str) -> None:
    """One channel has lost a notice. If the other has it still, that one lists it on failing."""
    by_mail = lost_by == Channel.WHATSAPP
    if reservation.email if by_mail else takes_whatsapp(reservation):
        other = Channel.EMAIL if by_mail else Channel.WHATSAPP
        latest = reservation.messages.filter(what=notice, channel=other).last()
        if not (latest and latest.is_lost):
            return
    Task.open(reservation, Task.Kind.TELL_GUEST, about=notice, note=note)


def unlist(message: Message) -> None:
    """It has gone after all, so the desk need not send it, unless theirs has more to explain."""
    listed = Task.objects.filter(
        reservation=message.reservation_id, kind=Task.Kind.TELL_GUEST, about=message.what
    )
    listed.filter(done_at=None, note__in=["", message.note]).update(done_at=now())
