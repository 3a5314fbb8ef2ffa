"""After the meal, a family says whether it would like the same table next year."""

from booking.models import Reservation, Status, Visit
from festivals.refusals import Code, Refusal
from festivals.text import Text


def visit_to_repeat(reservation: Reservation) -> Visit:
    if reservation.status == Status.SEATED and not reservation.is_takeaway:
        for visit in Visit.objects.filter(reservation=reservation).exclude(family=None):
            return visit
    message = Text("You can tell us after your meal.", "请在用餐后再告诉我们。")
    raise Refusal(Code.NOT_FOUND, message)


def keep_table(reservation: Reservation, *, wanted: bool) -> None:
    """It holds nothing, and they may change their mind. The owner sees it when inviting."""
    Visit.objects.filter(pk=visit_to_repeat(reservation).pk).update(keep_table=wanted)
