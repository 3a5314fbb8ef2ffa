"""Old reviews may hold a guest's details, so they and old misses are deleted within two days."""

import datetime as dt

from django.utils.timezone import now

from booking.models import FailedLookup, Review
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue
from tenants.versions import per_version

_KEPT = dt.timedelta(days=1)


def plan_tidying() -> None:
    _plan_once(now().replace(minute=0, second=0, microsecond=0))


@per_version
def _plan_once(hour: dt.datetime) -> bool:
    # Cached, so a process plans this once an hour and an idle restaurant never does.
    enqueue(tidy, due=hour + _KEPT + dt.timedelta(hours=2))
    return True


@job("reviews.tidy", Lane.LONG, seconds=900)
def tidy() -> None:
    Review.objects.filter(expires_at__lt=now() - _KEPT).delete()
    FailedLookup.objects.filter(at__lt=now() - _KEPT).delete()
