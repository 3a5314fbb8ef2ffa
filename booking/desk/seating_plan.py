"""Named tables for a whole sitting at once."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db import transaction

from booking.actors import Actor
from booking.desk.models import Assignment, NamedTable
from booking.desk.named_tables import assign, names_by_party
from booking.models import Reservation, Table
from booking.stock.locking import lock_sittings
from festivals.catalog import Catalog
from festivals.models import DaySitting
from festivals.refusals import Code, Refusal
from festivals.text import Text


@dataclass(frozen=True)
class Suggestion:
    reservation: Reservation
    tables: list[NamedTable]  # none if too few are free


def suggest(catalog: Catalog, sitting: DaySitting) -> list[Suggestion]:
    """For each party that has no table yet. The largest choose first, so as to sit together."""
    given = list(Assignment.objects.current().filter(day_sitting=sitting))
    waiting = Reservation.objects.standing().filter(day_sitting=sitting)
    waiting = waiting.exclude(pk__in=[each.reservation_id for each in given])
    free: dict[str, list[NamedTable]] = defaultdict(list)
    floor = NamedTable.objects.filter(outlet=catalog.outlet)
    for table in floor.exclude(pk__in=[each.table_id for each in given]):
        free[table.seating_key].append(table)
    wanted: dict[int, Counter[str]] = defaultdict(Counter)
    booked = Table.objects.filter(reservation__in=waiting)
    for pk, key in booked.values_list("reservation", "slot__seating__key"):
        wanted[pk][key] += 1
    found = []
    for party in waiting.order_by("-table_count", "id"):
        needs, tables = wanted[party.pk], []
        if all(len(free[key]) >= count for key, count in needs.items()):
            for key, count in needs.items():
                chosen = _together(free[key], count)
                free[key] = [table for table in free[key] if table not in chosen]
                tables += chosen
        found.append(Suggestion(party, tables))
    return found


def _together(free: list[NamedTable], count: int) -> list[NamedTable]:
    """Those that lie closest in the owner's list, and of equals the first."""
    runs = (free[n : n + count] for n in range(len(free) - count + 1))
    return min(runs, key=lambda run: run[-1].position - run[0].position)


@transaction.atomic
def give_tables(
    catalog: Catalog, sitting: DaySitting, plan: Mapping[int, Collection[int]], *, actor: Actor
) -> None:
    """The whole plan, by party, or none of it if the sitting has changed since it was shown."""
    lock_sittings(catalog, [sitting])
    here = Reservation.objects.standing().filter(day_sitting=sitting, pk__in=plan)
    if here.count() < len(plan) or names_by_party([sitting.pk]).keys() & plan.keys():
        message = Text(
            "The list has changed, so no table was given. Here is a new suggestion.",
            "名单已有变动，未安排任何桌位。以下是新的建议。",
        )
        raise Refusal(Code.STALE_REVIEW, message)
    for party, tables in sorted(plan.items()):
        assign(reservation_id=party, table_ids=tables, actor=actor)
