"""What no edit may bring about, whichever screen it came from."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product

from django.utils.timezone import now
from django.utils.translation import gettext as _

from booking.editing.objections import Objection, in_the_way, place_name
from booking.models import Reservation
from booking.stock.availability import add_ons_used, levels
from booking.stock.daily import DailyUse
from booking.stock.offers import uses
from festivals.catalog import Catalog
from festivals.models import AddOn, DaySitting, Slot

LONGEST_SITTING = dt.timedelta(hours=12)
_MOST_OF_A_KIND = 5


def objections_to(before: Catalog, after: Catalog) -> Iterator[Objection]:
    yield from _closed_on_parties(before, after)
    yield from _below_what_is_sold(before, after)
    yield from _no_longer_fit(before, after)
    yield from _add_ons_oversold(after)
    yield from _days_oversold(after)
    yield from _offers_overused(after)
    yield from list(_too_long(after))[:_MOST_OF_A_KIND]
    yield from list(_overlaps(after))[:_MOST_OF_A_KIND]


def _closed_on_parties(before: Catalog, after: Catalog) -> Iterator[Objection]:
    for pk, when in after.times.items():
        if when.closed and not before.times.get(pk, when).closed:
            parties = Reservation.objects.standing().filter(day_sitting=when)
            if parties.exists():
                message = _("%(place)s cannot close while it has reservations. Move them first.")
                yield in_the_way(
                    message % {"place": place_name(when.day, when.sitting)},
                    parties,
                    (when.day_id, when.sitting_id),
                )


def _below_what_is_sold(before: Catalog, after: Catalog) -> Iterator[Objection]:
    lowered = [
        pk for pk, slot in after.slots.items() if slot.tables < before.slots.get(pk, slot).tables
    ]
    short = {pk: level for pk, level in levels(after, lowered).items() if level.used > level.tables}
    standing = Reservation.objects.standing()
    for pk, level in short.items():
        slot = after.slots[pk]
        when = slot.day_sitting
        message = _("%(place)s cannot go down to %(tables)d: %(used)d are sold or held.")
        place = place_name(when.day, when.sitting, slot.seating)
        yield in_the_way(
            message % {"place": place, "tables": level.tables, "used": level.used},
            standing.filter(claims__slot=pk),
            (when.day_id, when.sitting_id, slot.seating_id),
        )


def _no_longer_fit(before: Catalog, after: Catalog) -> Iterator[Objection]:
    """Parties to come whom a seating, as it is now described, could not seat."""
    old = {seating.pk: seating for seating in before.seatings.values()}
    ahead = [pk for pk, when in after.day_sittings.items() if when.ends_at > now()]
    coming = Reservation.objects.standing().filter(day_sitting__in=ahead)
    for seating in after.seatings.values():
        was = old.get(seating.pk, seating)
        facts = {"seating": seating.title.for_staff(), "guests": seating.max_guests}
        if seating.max_guests < was.max_guests:
            crowded = coming.filter(
                tables__slot__seating=seating, tables__guests__gt=seating.max_guests
            )
            if crowded.exists():
                message = _(
                    "These parties have more than %(guests)d at a table in %(seating)s. "
                    "Give them more tables, or move them, first."
                )
                yield in_the_way(message % facts, crowded)
        if seating.has_steps and not was.has_steps:
            wheeled = coming.filter(tables__slot__seating=seating, wheelchair=True)
            if wheeled.exists():
                message = _("These parties in %(seating)s have a wheelchair. Move them first.")
                yield in_the_way(message % facts, wheeled)


def _add_ons_oversold(after: Catalog) -> Iterator[Objection]:
    limited = AddOn.with_takeaway.filter(festival=after.festival).exclude(stock=None).in_bulk()
    for pk, used in add_ons_used(limited).items():
        if used > (stock := limited[pk].stock or 0):
            message = _("%(name)s cannot go down to %(stock)d: %(used)d are ordered.")
            yield in_the_way(
                message % {"name": limited[pk].title.for_staff(), "stock": stock, "used": used},
                Reservation.objects.standing().filter(claims__add_on=pk),
            )


def _days_oversold(after: Catalog) -> Iterator[Objection]:
    """Of the days to come only, so that a cap can be lowered once the busiest is over."""
    today = now().astimezone(after.outlet.zone).date()
    days = {date: day for date, day in after.days.items() if date >= today}
    use, standing = DailyUse(after, days), Reservation.objects.standing()
    message = _("%(name)s cannot go down to %(stock)d: %(used)d are ordered.")
    for window in after.windows.values():
        if use.orders_left(window) < 0:
            most, used = window.sitting.most_orders, use.orders(window)
            facts = {"name": _timed(window), "stock": most, "used": used}
            yield in_the_way(message % facts, standing.filter(day_sitting=window))
    for (pk, cap), (date, day) in product(after.daily_caps.items(), days.items()):
        if (used := use.portions(pk, date)) > cap:
            name = place_name(day, AddOn.with_takeaway.get(pk=pk))
            yield in_the_way(
                message % {"name": name, "stock": cap, "used": used},
                standing.filter(claims__add_on=pk, claims__date=date),
            )


def _offers_overused(after: Catalog) -> Iterator[Objection]:
    for pk, used in uses(after.offers).items():
        if (offer := after.offers[pk]).most_uses and used > offer.most_uses:
            message = _("%(name)s cannot go down to %(most)d: %(used)d bookings have it.")
            yield in_the_way(
                message % {"name": offer.title.for_staff(), "most": offer.most_uses, "used": used},
                Reservation.objects.standing().filter(claims__offer=pk),
            )


def _too_long(after: Catalog) -> Iterator[Objection]:
    """An end before the start means past midnight, so a slip makes a very long sitting."""
    for when in after.times.values():
        if when.ends_at - when.starts_at > LONGEST_SITTING:
            message = _("%(sitting)s would last more than 12 hours. Check when it ends.")
            yield Objection(message % {"sitting": _timed(when)}, (when.day_id, when.sitting_id))


def _overlaps(after: Catalog) -> Iterator[Objection]:
    by_seating: dict[int, list[Slot]] = defaultdict(list)
    for slot in after.slots.values():
        if slot.tables and not slot.day_sitting.closed:
            by_seating[slot.seating_id].append(slot)
    for slots in by_seating.values():
        slots.sort(key=lambda slot: slot.day_sitting.starts_at)
        for earlier, later in pairwise(slots):
            first, second = earlier.day_sitting, later.day_sitting
            if second.starts_at < first.ends_at:
                message = _(
                    "%(first)s and %(second)s would overlap in %(seating)s, "
                    "and its tables would be sold twice."
                ) % {
                    "first": _timed(first),
                    "second": _timed(second),
                    "seating": later.seating.title.for_staff(),
                }
                yield Objection(message, (second.day_id, second.sitting_id, later.seating_id))


def _timed(when: DaySitting) -> str:
    return f"{place_name(when.day, when.sitting)} {when.hours}"
