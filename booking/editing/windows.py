"""Saving a takeaway window. Call it while `editing`, or on a new festival."""

from collections.abc import Collection

from festivals.models import Day, DaySitting, Window


def save_window(window: Window, days: Collection[Day]) -> None:
    """Hold it on just these days. A day that has had orders stays, closed, for their records."""
    window.key, window.name, window.name_zh = f"{window.starts:%H:%M}", "Takeaway", "外卖"
    window.save()
    others = window.days.exclude(day__in=days)
    others.filter(reservations=None).delete()
    others.update(closed=True)
    DaySitting.objects.bulk_create(
        (DaySitting(day=day, sitting=window) for day in days),
        update_conflicts=True,
        unique_fields=["day", "sitting"],
        update_fields=["closed"],
    )
