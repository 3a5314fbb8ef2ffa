"""Adding jobs to the table, and asking what is in it."""

from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.timezone import now

from tenants.context import current_restaurant
from tenants.jobs.broker import nudge
from tenants.jobs.kinds import KINDS, Kind, Lane
from tenants.models import Job
from tenants.prepared import insert

KEEP_DONE = timedelta(days=7)


def enqueue(kind: Kind | str, *, due: datetime | None = None, **arguments: Any) -> Job:
    """Have the job run in this restaurant, if the caller's transaction commits.

    A module that lies below the job's own, and so cannot import it, gives its name.
    """
    kind, moment = _named(kind), now()
    row = Job(
        restaurant_id=current_restaurant().pk,
        name=kind.name,
        lane=kind.lane,
        arguments=arguments,
        due=due or moment,
    )
    if insert(row).due <= moment:
        transaction.on_commit(partial(nudge, kind.lane))
    return row


def enqueue_once(kind: Kind | str, *, due: datetime | None = None, **arguments: Any) -> Job:
    """Like `enqueue`, unless the same call already waits to start, and no later than `due`."""
    same = jobs_of(_named(kind)).filter(
        state=Job.State.PENDING, attempts=0, arguments=arguments, due__lte=due or now()
    )
    return next(iter(same[:1]), None) or enqueue(kind, due=due, **arguments)


def _named(kind: Kind | str) -> Kind:
    return KINDS[kind] if isinstance(kind, str) else kind


def jobs_of(*kinds: Kind) -> QuerySet[Job]:
    """This restaurant's jobs of these kinds, in any state."""
    names = [kind.name for kind in kinds]
    return Job.objects.filter(restaurant_id=current_restaurant().pk, name__in=names)


def retry(jobs: QuerySet[Job]) -> int:
    """Give those of `jobs` that failed a fresh start, and count them."""
    count = jobs.filter(state=Job.State.FAILED).update(
        state=Job.State.PENDING, due=now(), attempts=0, finished_at=None
    )
    for lane in Lane:
        transaction.on_commit(partial(nudge, lane))
    return count


def waiting() -> QuerySet[Job]:
    """Every restaurant's jobs that are due, and that no worker has."""
    due = Job.objects.filter(state=Job.State.PENDING, lane__in=list(Lane), due__lte=now())
    return due.exclude(leased_until__gt=now())


def lag() -> timedelta:
    """How long the oldest of those has waited."""
    oldest = waiting().order_by("due").values_list("due", flat=True).first()
    return now() - oldest if oldest else timedelta()


def delete_old() -> None:
    Job.objects.filter(state=Job.State.DONE, finished_at__lt=now() - KEEP_DONE).delete()
