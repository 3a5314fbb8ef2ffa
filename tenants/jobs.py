"""The job queue: rows written in the transaction that causes them, and run by any worker.

A job runs inside its restaurant, outside any transaction, and at least once. So it rereads what
it acts on, and is safe to repeat. Recurring work is a job that enqueues its successor with
`enqueue_once`, and stops doing so when nothing is left to watch.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from psycopg.types.json import Jsonb

from tenants.context import current_restaurant, entered
from tenants.models import Job, Restaurant
from tenants.nudge import nudge
from tenants.prepared import columns, insert, objects, returned, rows

logger = logging.getLogger(__name__)

F = TypeVar("F", bound=Callable[..., Any])

LEASE = timedelta(seconds=30)
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=15)
MAX_ATTEMPTS = 30  # about five and a half hours of trying
KEEP_DONE = timedelta(days=7)

_CLAIM = f"""
    UPDATE public.tenants_job SET leased_until = %(until)s, attempts = attempts + 1
    WHERE id = (
        SELECT id FROM public.tenants_job
        WHERE state = 'pending' AND due <= %(now)s
          AND (leased_until IS NULL OR leased_until <= %(now)s)
          AND (%(restaurant)s::bigint IS NULL OR restaurant_id = %(restaurant)s)
        ORDER BY due, id LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    RETURNING {columns(Job)}
"""
_NOT_STARTED = """
    restaurant_id = %s AND name = %s AND state = 'pending'
    AND attempts = 0 AND arguments = %s AND due <= %s LIMIT 1
"""

_functions: dict[str, Callable[..., Any]] = {}
_running: ContextVar[Job] = ContextVar("job")


class GiveUp(Exception):
    """Raised by a job that trying again cannot help. It fails at once."""


def job_name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def job(function: F) -> F:
    """Register a function, so that it can be enqueued."""
    _functions[job_name(function)] = function
    return function


def enqueue(function: Callable[..., Any], *, due: datetime | None = None, **arguments: Any) -> Job:
    """Have `function(**arguments)` run in this restaurant, if the caller's transaction commits."""
    name = job_name(function)
    if name not in _functions:
        raise LookupError(f"{name} is not a job: decorate it with @job.")
    now = timezone.now()
    row = insert(
        Job(restaurant_id=current_restaurant().pk, name=name, arguments=arguments, due=due or now)
    )
    if row.due <= now:
        transaction.on_commit(nudge)
    return row


def enqueue_once(
    function: Callable[..., Any], *, due: datetime | None = None, **arguments: Any
) -> Job:
    """Like `enqueue`, unless the same call already waits to start, and no later than `due`."""
    call = current_restaurant().pk, job_name(function), Jsonb(arguments)
    same = objects(Job, _NOT_STARTED, *call, due or timezone.now())
    return same[0] if same else enqueue(function, due=due, **arguments)


def jobs_of(function: Callable[..., Any]) -> QuerySet[Job]:
    """This restaurant's jobs of one kind, in any state."""
    return Job.objects.filter(restaurant_id=current_restaurant().pk, name=job_name(function))


def current_job() -> Job:
    return _running.get()


def is_last_attempt() -> bool:
    """Whether the running job fails for good if it raises."""
    return current_job().attempts >= MAX_ATTEMPTS


def retry(jobs: QuerySet[Job]) -> int:
    """Give those of `jobs` that failed a fresh start, and count them."""
    count = jobs.filter(state=Job.State.FAILED).update(
        state=Job.State.PENDING, due=timezone.now(), attempts=0, finished_at=None
    )
    transaction.on_commit(nudge)
    return count


def run_due(restaurant: Restaurant | None = None) -> int:
    """Run all that is due in this process, for one restaurant or for all, and count it."""
    count = 0
    while run_next(restaurant):
        count += 1
    return count


def run_next(restaurant: Restaurant | None = None) -> bool:
    """Claim and run the job that has waited longest. False if none is due."""
    now = timezone.now()
    values = {"now": now, "until": now + LEASE, "restaurant": restaurant and restaurant.pk}
    claimed = next(iter(returned(Job, _CLAIM, values)), None)
    if claimed is None:
        return False
    [claimed.restaurant] = objects(Restaurant, "id = %s", claimed.restaurant_id)
    token = _running.set(claimed)
    try:
        with entered(claimed.restaurant), _lease_kept(claimed):
            _attempt(claimed)
    finally:
        _running.reset(token)
    return True


def waiting() -> QuerySet[Job]:
    """Every restaurant's jobs that are due, and that no worker has."""
    now = timezone.now()
    return Job.objects.filter(state=Job.State.PENDING, due__lte=now).exclude(leased_until__gt=now)


def lag() -> timedelta:
    """How long the oldest of those has waited."""
    oldest = waiting().order_by("due").values_list("due", flat=True).first()
    return timezone.now() - oldest if oldest else timedelta()


def delete_old() -> None:
    Job.objects.filter(state=Job.State.DONE, finished_at__lt=timezone.now() - KEEP_DONE).delete()


def _attempt(claimed: Job) -> None:
    outcome: dict[str, Any]
    try:
        if claimed.attempts > MAX_ATTEMPTS:
            raise GiveUp("Its last attempt was interrupted.")
        _functions[claimed.name](**claimed.arguments)
    except Exception as error:
        logger.exception("Job %s failed on attempt %d", claimed.name, claimed.attempts)
        outcome = {"error": f"{type(error).__name__}: {error}".replace("\0", "")[:1000]}
        if isinstance(error, GiveUp) or is_last_attempt():
            outcome |= {"state": Job.State.FAILED, "finished_at": timezone.now()}
        else:
            wait = min(FIRST_RETRY * 2 ** (claimed.attempts - 1), LONGEST_RETRY)
            outcome |= {"due": timezone.now() + wait}
    except KeyboardInterrupt:
        _update(claimed, leased_until=None)  # nobody need wait for the lease to end
        raise
    else:
        outcome = {"state": Job.State.DONE, "finished_at": timezone.now(), "error": ""}
    _update(claimed, leased_until=None, **outcome)


def _update(claimed: Job, **values: Any) -> None:
    """Change the job's row, unless its attempt has ended or another worker has taken it over."""
    changes = ", ".join(f"{column} = %s" for column in values)
    ours = "id = %s AND attempts = %s AND leased_until IS NOT NULL"
    sql = f"UPDATE tenants_job SET {changes} WHERE {ours} RETURNING id"
    rows(sql, [*values.values(), claimed.pk, claimed.attempts])


@contextmanager
def _lease_kept(claimed: Job) -> Iterator[None]:
    """Renew the lease while the block runs, so that it can be short and a job can be long."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            try:
                _update(claimed, leased_until=timezone.now() + LEASE)
            except DatabaseError:
                logger.warning("Could not renew the lease of job %s", claimed.name)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
