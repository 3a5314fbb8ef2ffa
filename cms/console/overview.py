"""What an operator sees of each restaurant: counts and states, never a guest."""

from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from django.db import connection
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from tenants.models import Job, Restaurant, StripeAccount

# The ORM cannot read several schemas at once.
_BOOKINGS = """
    SELECT {id}, count(*) FILTER (WHERE status = 'confirmed' AND day.date >= %(today)s),
           count(*) FILTER (WHERE created_at > %(yesterday)s), count(*)
    FROM {schema}.booking_reservation
    JOIN {schema}.festivals_daysitting sitting ON sitting.id = day_sitting_id
    JOIN {schema}.festivals_day day ON day.id = sitting.day_id
"""


class Bookings(NamedTuple):
    coming: int
    recent: int
    ever: int


def restaurants(search: str = "") -> QuerySet[Restaurant]:
    """With `failed_jobs`, and `can_charge` (None without Stripe). Those in trouble come first."""
    failed = Job.objects.filter(restaurant=OuterRef("pk"), state=Job.State.FAILED)
    account = StripeAccount.objects.filter(restaurant=OuterRef("pk"), current=True)
    matching = Q(name__icontains=search) | Q(name_zh__contains=search) | Q(slug__icontains=search)
    return (
        Restaurant.objects.filter(matching)
        .annotate(
            failed_jobs=Coalesce(failed.values("restaurant").annotate(n=Count("*")).values("n"), 0),
            can_charge=Subquery(account.values("can_charge")),
        )
        .order_by("-failed_jobs", "ready", "slug")
    )


def bookings(of: Iterable[Restaurant]) -> dict[int, Bookings]:
    """By the id of each that is ready."""
    parts = [
        _BOOKINGS.format(id=each.pk, schema=connection.ops.quote_name(each.schema_name))
        for each in of
        if each.ready
    ]
    if not parts:
        return {}
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(
            "UNION ALL".join(parts), {"today": now.date(), "yesterday": now - timedelta(days=1)}
        )
        return {pk: Bookings(*counts) for pk, *counts in cursor}
