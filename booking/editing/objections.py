"""Why an owner's edit was not made, in the language of whoever is signed in."""

from collections.abc import Iterable

from django.db.models import QuerySet

from booking.models import Reservation
from festivals.models import AddOn, Day, DaySitting, Seating, Sitting
from festivals.refusals import Code, Refusal
from festivals.text import Text, date_text

MOST_LISTED = 50


class Objection(Refusal):
    """A refusal that can point to a place on the grid, and to the parties in the way."""

    def __init__(self, message: str, place: tuple[int, ...] = (), *, stale: bool = False) -> None:
        super().__init__(Code.STALE_REVIEW if stale else Code.INVALID_INPUT, Text(message))
        self.place = place  # the ids of a day, a sitting and perhaps a seating
        self.stale = stale  # it tells of a colleague's edit, which the editor has now seen
        self.reservations: list[Reservation] = []
        self.unlisted = 0

    @property
    def to_move(self) -> list[DaySitting]:
        return list(dict.fromkeys(each.when for each in self.reservations if each.upcoming))


def refuse_if(objections: Iterable[Objection]) -> None:
    if found := list(objections):
        found[0].others = list(found[1:])
        raise found[0]


def in_the_way(
    message: str, reservations: QuerySet[Reservation], place: tuple[int, ...] = ()
) -> Objection:
    """An objection that lists the reservations, and the sittings from which they could move."""
    rows = reservations.distinct().order_by("day_sitting", "name", "id")
    objection = Objection(message, place)
    objection.reservations = list(rows[:MOST_LISTED])
    objection.unlisted = rows.count() - len(objection.reservations)
    return objection


def place_name(day: Day, *more: Sitting | Seating | AddOn) -> str:
    """Such as “Reunion Eve (Fri 5 Feb 2027), Dinner, Main hall”."""
    dated = f"{day.title.for_staff()} ({date_text(day.date).for_staff()})"
    return ", ".join([dated, *(each.title.for_staff() for each in more)])
