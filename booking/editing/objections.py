"""Why an owner's edit was not made, in the language of whoever is signed in."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import QuerySet

from booking.models import Reservation
from festivals.models import Day, DaySitting, Seating, Sitting
from festivals.text import date_text

MOST_LISTED = 50


@dataclass(frozen=True)
class Objection:
    message: str
    place: tuple[int, ...] = ()  # on the grid: the ids of a day, a sitting and perhaps a seating
    reservations: list[Reservation] = field(default_factory=list)  # those in the way
    unlisted: int = 0
    to_move: list[DaySitting] = field(default_factory=list)
    stale: bool = False  # it tells of a colleague's edit, which the editor has now seen


class Refused(Exception):
    def __init__(self, *objections: Objection) -> None:
        super().__init__(" ".join(each.message for each in objections))
        self.objections = objections


def refuse_if(objections: Iterable[Objection]) -> None:
    if found := list(objections):
        raise Refused(*found)


def in_the_way(
    message: str, reservations: QuerySet[Reservation], place: tuple[int, ...] = ()
) -> Objection:
    """An objection that lists the reservations, and the sittings from which they could move."""
    rows = reservations.distinct().order_by("day_sitting", "name", "id")
    listed = list(rows[:MOST_LISTED])
    return Objection(
        message,
        place,
        reservations=listed,
        unlisted=rows.count() - len(listed),
        to_move=list(dict.fromkeys(each.when for each in listed if each.upcoming)),
    )


def place_name(day: Day, *more: Sitting | Seating) -> str:
    """Such as “Reunion Eve (Fri 5 Feb 2027), Dinner, Main hall”."""
    dated = f"{day.title.for_staff()} ({date_text(day.date).for_staff()})"
    return ", ".join([dated, *(each.title.for_staff() for each in more)])
