"""Sittings of which unpaid online holds have taken a third."""

import datetime as dt
from typing import NamedTuple

from django.db.models import Min, Sum

from booking.models import Reservation
from booking.stock.limits import tables_at
from festivals.catalog import catalog_of
from festivals.models import DaySitting

FEWEST_TABLES = 3  # one or two holds are no crowd, however small the sitting


class Crowd(NamedTuple):
    festival_id: int
    sitting: DaySitting
    held: int
    tables: int
    since: dt.datetime


def crowds() -> list[Crowd]:
    holds = Reservation.objects.unpaid_online().exclude(table_count=0)
    sittings = holds.values_list("festival", "day_sitting")
    found = []
    for festival_id, pk, held, since in sittings.annotate(Sum("table_count"), Min("created_at")):
        catalog = catalog_of(festival_id)
        tables = tables_at(catalog, pk)
        if held >= FEWEST_TABLES and 3 * held >= tables:
            found.append(Crowd(festival_id, catalog.day_sittings[pk], held, tables, since))
    return found
