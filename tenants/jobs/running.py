"""One attempt at a job: claiming its row, keeping its lease, and writing down how it ended."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from time import monotonic
from typing import Any

from django.db import DatabaseError, connection
from django.utils.timezone import now

from tenants.context import entered
from tenants.jobs.kinds import KINDS, GiveUp, Lane, Later
from tenants.models import Job, Restaurant
from tenants.prepared import columns, returned

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=15)
MAX_ATTEMPTS = 30  # about five and a half hours of trying

_CLAIM = f"""
    UPDATE public.tenants_job SET leased_until = %(until)s, attempts = attempts + 1
    WHERE id = (
        SELECT id FROM public.tenants_job
        WHERE state = 'pending' AND lane = ANY(%(lanes)s::text[]) AND due <= %(now)s
          AND (leased_until IS NULL OR leased_until <= %(now)s)
          AND (%(only)s::bigint IS NULL OR restaurant_id = %(only)s)
        ORDER BY restaurant_id <= %(after)s, restaurant_id, due, id
        LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    RETURNING {columns(Job)}
"""

_running: ContextVar[Job] = ContextVar("job")


def current_job() -> Job:
    return _running.get()


def is_last_attempt() -> bool:
    """Whether the running job fails for good if it raises."""
    return current_job().attempts >= MAX_ATTEMPTS


def run_due(restaurant: Restaurant | None = None) -> int:
    """Run all that is due in this process, for one restaurant or for all, and count it."""
    count = 0
    while claimed := claim(list(Lane), only=restaurant):
        run(claimed)
        count += 1
    return count


def claim(lanes: Sequence[Lane], *, after: int = 0, only: Restaurant | None = None) -> Job | None:
    """The oldest job of the next restaurant that has one: they take turns, in order of id."""
    values = {"now": now(), "until": now() + LEASE, "after": after, "only": only and only.pk}
    return next(iter(returned(Job, _CLAIM, values | {"lanes": list(map(str, lanes))})), None)


def run(claimed: Job, *, stop: Callable[[], None] | None = None) -> None:
    """`stop` is called from another thread if the job passes its time limit, and must end it."""
    token = _running.set(claimed)
    try:
        with entered(claimed.restaurant), _watched(claimed, stop):
            if claimed.attempts > MAX_ATTEMPTS:
                raise GiveUp("Its last attempt was interrupted.")
            result = KINDS[claimed.name](**claimed.arguments)
    except Later as later:
        _update(claimed, leased_until=None, due=later.due, attempts=claimed.attempts - 1)
    except Exception as error:
        with entered(claimed.restaurant):
            _fail(claimed, error)
    except KeyboardInterrupt:
        let_go(claimed)
        raise
    else:
        done = {"state": Job.State.DONE, "finished_at": now(), "error": "", "result": result}
        _update(claimed, leased_until=None, **done)
    finally:
        _running.reset(token)


def let_go(claimed: Job) -> None:
    """Give up an unfinished attempt, so that nobody need wait for its lease to end."""
    _update(claimed, leased_until=None)


def _fail(claimed: Job, error: Exception) -> None:
    logger.error("Job %s failed on attempt %d", claimed.name, claimed.attempts, exc_info=error)
    why = f"{type(error).__name__}: {error}".replace("\0", "")[:1000]
    if isinstance(error, GiveUp) or claimed.attempts >= MAX_ATTEMPTS:
        _update(claimed, leased_until=None, error=why, state=Job.State.FAILED, finished_at=now())
    else:
        wait = min(FIRST_RETRY * 2 ** (claimed.attempts - 1), LONGEST_RETRY)
        _update(claimed, leased_until=None, error=why, due=now() + wait)


def _update(claimed: Job, **values: Any) -> None:
    """Change the job's row, unless its attempt has ended or another worker has taken it over."""
    ours = Job.objects.filter(pk=claimed.pk, attempts=claimed.attempts, leased_until__isnull=False)
    ours.update(**values)


@contextmanager
def _watched(claimed: Job, stop: Callable[[], None] | None) -> Iterator[None]:
    """Renew the lease while the block runs, so that it can be short and a job can be long."""
    finished, seconds = threading.Event(), KINDS[claimed.name].seconds
    deadline = monotonic() + seconds

    def pause() -> float:
        left, usual = deadline - monotonic(), LEASE.total_seconds() / 3
        return left if 0 < left < usual else usual

    def watch() -> None:
        while not finished.wait(pause()):
            try:
                if stop and monotonic() >= deadline:
                    _fail(claimed, TimeoutError(f"It was stopped after {seconds:g} s."))
                    return stop()
                _update(claimed, leased_until=now() + LEASE)
            except DatabaseError:
                logger.warning("Could not renew the lease of job %s", claimed.name)
            finally:
                connection.close()
        return None

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
