"""The owner's names for the tables, and which party sits at which."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping

from django.db import transaction

from booking.actors import Actor
from booking.desk.models import Assignment, NamedTable
from booking.models import Status
from booking.ordering.inputs import invalid
from booking.stock.locking import lock_rows, lock_with_stock
from festivals.refusals import Code, Refusal
from festivals.text import Text

MOST_TABLES = 500
LONGEST_NAME = 20

_RUN = re.compile(r"(\D*?)(\d{1,4}) ?(?:[-–~至到]|to) ?(?:\1)?(\d{1,4})", re.ASCII)


def read_names(typed: str, *, field: str = "") -> list[str]:
    """Names between commas or on their own lines. `A1-A12` stands for all twelve."""
    names: list[str] = []
    for part in re.split("[,;、\n]", unicodedata.normalize("NFKC", typed)):
        name = " ".join(part.split())
        if (run := _RUN.fullmatch(name)) and int(run[2]) < int(run[3]):
            numbers = range(int(run[2]), int(run[3]) + 1)
            names += [f"{run[1]}{n:0{len(run[2])}}" for n in numbers]
        elif name:
            names.append(name)
        if len(names) > MOST_TABLES:
            raise invalid(field, "Name at most {n} tables.", "最多{n}张桌。", n=MOST_TABLES)
    if any(len(name) > LONGEST_NAME or not name.isprintable() for name in names):
        raise invalid(
            field,
            "A name has at most {n} characters. Put commas between names.",
            "桌名最多{n}个字，请用逗号分隔。",
            n=LONGEST_NAME,
        )
    return names


@transaction.atomic
def name_tables(outlet_id: int, names: Mapping[str, list[str]]) -> None:
    """Set the names in these seatings. A table that keeps its name keeps its parties."""
    wanted = [(key, name) for key, each in names.items() for name in each]
    for name, count in Counter(name.casefold() for _, name in wanted).items():
        if count > 1:
            twice = next(each for _, each in wanted if each.casefold() == name)
            raise invalid("", "Two tables are named {name}.", "有两张桌都叫{name}。", name=twice)
    lock_rows("festivals_outlet", [outlet_id])
    tables = NamedTable.objects.filter(outlet=outlet_id, seating_key__in=list(names))
    tables.exclude(name__in=[name for _, name in wanted]).delete()
    NamedTable.objects.bulk_create(
        [
            NamedTable(outlet_id=outlet_id, seating_key=key, name=name, position=position)
            for position, (key, name) in enumerate(wanted)
        ],
        update_conflicts=True,
        unique_fields=["outlet", "name"],
        update_fields=["seating_key", "position"],
    )


@transaction.atomic
def assign(*, reservation_id: int, table_ids: Collection[int], actor: Actor) -> None:
    """Give a party just these tables, unless another party of its sitting has one."""
    reservation = lock_with_stock(reservation_id)
    if not (reservation.upcoming or reservation.status == Status.SEATED):
        raise reservation.refuse_as_it_stands()
    outlet_id = reservation.catalog.festival.outlet_id
    lock_rows("festivals_outlet", [outlet_id])  # parties of two seatings share no other lock
    tables = list(NamedTable.objects.filter(outlet=outlet_id, pk__in=table_ids))
    wanted = Assignment.objects.filter(day_sitting=reservation.day_sitting_id, table__in=tables)
    if taken := wanted.current().exclude(reservation=reservation).first():
        message = Text("Table {table} is given to {name}.", "{table}号桌已安排给{name}。")
        raise Refusal(
            Code.SOLD_OUT, message.fill(table=taken.table.name, name=taken.reservation.name)
        )
    (wanted | Assignment.objects.filter(reservation=reservation)).delete()
    Assignment.objects.bulk_create(
        Assignment(reservation=reservation, day_sitting_id=reservation.day_sitting_id, table=table)
        for table in tables
    )
    reservation.record("assigned", by=actor, note=", ".join(t.name for t in tables) or "–")


def names_by_party(day_sitting_ids: Collection[int]) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    rows = Assignment.objects.current().filter(day_sitting__in=day_sitting_ids)
    for party, name in rows.order_by("table__position").values_list("reservation", "table__name"):
        found.setdefault(party, []).append(name)
    return found
