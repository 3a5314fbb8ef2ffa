"""A Celery worker that wakes the lanes. Celery's own command would load 9 MB for its shell."""

import gc
import sys
from time import monotonic

import django
from django.db import close_old_connections

from tenants.jobs.broker import LOOK, app
lazy from tenants.jobs import lanes, queue

TIDY_SECONDS = 3600


def work(width: int) -> int:
    runners, tidied = lanes.runners(width), monotonic()

    @app.task(name=LOOK)
    def look(lane: str | None = None) -> None:
        nonlocal tidied
        close_old_connections()
        due = {lane} if lane else set(queue.waiting().values_list("lane", flat=True).distinct())
        for runner in runners:
            runner.ring(due)
        if monotonic() > tidied + TIDY_SECONDS:
            tidied = monotonic()
            queue.delete_old()

    alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    worker = app.Worker(pool_cls="solo", concurrency=1, quiet=True, **alone)
    worker.start()
    return int(worker.exitcode or 0)


if __name__ == "__main__":
    django.setup()
    gc.freeze()  # or the collector's visits would copy every shared page into each child
    sys.exit(work(int(sys.argv[1])))
