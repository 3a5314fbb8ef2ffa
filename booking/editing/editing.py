"""The frame around every edit of a festival's days, hours, tables, add-ons and terms."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.timezone import now

from booking.actions.offer_tables import offer_free_tables
from booking.actors import Actor
from booking.editing.checks import objections_to
from booking.editing.objections import refuse_if
from booking.messages.notices import tell_guest
from booking.messages.reminders import plan_menu_chasers, plan_reminders
from booking.messages.wording import Notice
from booking.models import Reservation
from booking.stock.locking import lock_rows, lock_stock
from festivals.catalog import Catalog, catalog_of
from festivals.models import AddOn, Slot
from festivals.text import Text
from tenants.versions import raise_version

_NEW_HOURS = Text(
    "The hours of your sitting have changed. It now runs from {starts} to {ends}.",
    "您的用餐时间有所调整，现为{starts}至{ends}。",
)
_NEW_WINDOW = Text(
    "The time for your order has changed. It is now from {starts} to {ends}.",
    "您的取餐时间有所调整，现为{starts}至{ends}。",
)


def lock_festival(festival_id: int) -> Catalog:
    """Keep out other editors, then every booking. No booking locks the festival's own row."""
    lock_rows("festivals_festival", [festival_id])
    return lock_stock(
        festival_id,
        slots=Slot.objects.filter(seating__festival=festival_id).values_list("pk", flat=True),
        add_ons=AddOn.with_takeaway.filter(festival=festival_id).values_list("pk", flat=True),
    )


@contextmanager
def editing(festival_id: int, *, actor: Actor) -> Iterator[Catalog]:
    """Give the festival as it stands, let the block write, then judge the outcome.

    If the outcome would wrong a guest, all of it is undone, and an Objection says why.
    """
    with transaction.atomic():
        before = lock_festival(festival_id)
        yield before
        raise_version()
        after = catalog_of(festival_id)
        refuse_if(objections_to(before, after))
        _tell_of_new_hours(before, after, actor)
        offer_free_tables(after, after.slots)


def _tell_of_new_hours(before: Catalog, after: Catalog, actor: Actor) -> None:
    moved = {
        pk: (old, new)
        for pk, new in after.times.items()
        if (old := before.times.get(pk))
        and (old.starts_at, old.ends_at) != (new.starts_at, new.ends_at)
        and max(old.ends_at, new.ends_at) > now()
    }
    affected = Reservation.objects.standing().filter(day_sitting__in=list(moved))
    for reservation in affected.order_by("pk").select_for_update(no_key=True):
        if not reservation.upcoming:
            continue
        old, new = moved[reservation.day_sitting_id]
        reservation.revision += 1
        reservation.told_at = now()
        reservation.save(update_fields=["revision", "told_at"])
        hours = [old.hours, new.hours]
        reservation.record("changed", by=actor, note=" → ".join(hours))
        words = _NEW_WINDOW if new.is_window else _NEW_HOURS
        note = words.fill(starts=f"{new.starts_at:%H:%M}", ends=f"{new.ends_at:%H:%M}")
        tell_guest(reservation, Notice.CHANGED, note=note)
        plan_reminders(reservation)
        plan_menu_chasers(reservation)
