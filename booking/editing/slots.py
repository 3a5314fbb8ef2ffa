"""Making slots, other than on the grid. Call these while `editing`, or on a new festival."""

from collections.abc import Iterable, Mapping

from festivals.models import Day, DaySitting, Seating, Sitting, Slot


def serve(day: Day, sitting: Sitting, seating: Seating, tables: int) -> None:
    """Hold a sitting on a day that does not have it yet."""
    day.sittings.create(sitting=sitting).slots.create(seating=seating, tables=tables)


def give_tables(seating: Seating, tables: int) -> None:
    """Give a new seating the same tables at every sitting. A closed one has them on reopening."""
    served = DaySitting.objects.filter(day__festival=seating.festival_id, sitting__most_orders=None)
    Slot.objects.bulk_create(
        Slot(day_sitting=each, seating=seating, tables=tables) for each in served
    )


def copy_slots(
    copies: Iterable[tuple[Slot, int]], seatings: Mapping[int, int] = frozendict()
) -> None:
    """Copy each slot to the day's sitting with that id, and to its seating's copy, if any."""
    Slot.objects.bulk_create(
        Slot(
            day_sitting_id=day_sitting_id,
            seating_id=seatings.get(slot.seating_id, slot.seating_id),
            tables=slot.tables,
            kept_back=slot.kept_back,
        )
        for slot, day_sitting_id in copies
    )
