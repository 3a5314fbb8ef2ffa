"""Adding days to a festival."""

import datetime as dt
from collections.abc import Iterable

from django.utils.translation import gettext as _

from booking.editing.objections import Objection
from booking.editing.slots import copy_slots
from festivals.calendar import day_names
from festivals.models import Day, DaySitting, Festival

MOST_DAYS = 120


def dates_between(first: dt.date, last: dt.date) -> list[dt.date]:
    return [first + dt.timedelta(days=n) for n in range((last - first).days + 1)]


def add_days(festival: Festival, dates: Iterable[dt.date]) -> list[Day]:
    """Add those that it lacks, under their festival names, with no sittings yet."""
    present = set(festival.days.values_list("date", flat=True))
    new = sorted(set(dates) - present)
    if len(present) + len(new) > MOST_DAYS:
        raise Objection(_("A festival has at most %(most)d days.") % {"most": MOST_DAYS})
    named = ((date, day_names(festival.kind, date)) for date in new)
    return Day.objects.bulk_create(
        Day(festival=festival, date=date, name=en, name_zh=zh) for date, (en, zh) in named
    )


def copy_tables(model: Day, days: Iterable[Day]) -> None:
    """Give new days the open sittings, hours and tables of another. Call it while `editing`."""
    originals = list(model.sittings.filter(closed=False).prefetch_related("slots"))
    copies = [
        (DaySitting(day=day, sitting_id=each.sitting_id, starts=each.starts, ends=each.ends), each)
        for day in days
        for each in originals
    ]
    DaySitting.objects.bulk_create(copy for copy, _original in copies)
    copy_slots((slot, copy.pk) for copy, original in copies for slot in original.slots.all())
