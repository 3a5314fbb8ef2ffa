"""The worker's processes, forked from the test's own."""

import threading
import time

import pytest
from django.db import connection
from django.utils.timezone import now

from tenants.context import current_restaurant, entered
from tenants.jobs import lanes, queue
from tenants.jobs.connections import without_connection
from tenants.jobs.kinds import Lane, job
from tenants.jobs.running import current_job
from tenants.models import Job
from tests.fixtures.live import eventually

everyone_waits = threading.Barrier(6)


@job("test.overrun", Lane.MONEY, seconds=1)
def overrun():
    if current_job().attempts == 1:
        time.sleep(60)


@job("test.stand_by", Lane.MONEY, seconds=90)
def stand_by():
    overrun()


@job("test.wait_together", Lane.MONEY, seconds=90)
def wait_together():
    with without_connection():
        everyone_waits.wait(30)
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid(), current_schema()")
        backend, schema = cursor.fetchone()
    return {"backend": backend, "right_schema": schema == current_restaurant().schema_name}


@pytest.fixture
def work_until(committed):
    """Ring a runner as the worker does, until these rows are so. Gives them afresh."""
    runner = lanes.Runner(lanes.Crew(Lane.MONEY, threads=6, connections=2), stays=True)

    def work(rows, **state):
        def reached():
            runner.ring({Lane.MONEY})
            return Job.objects.filter(pk__in=[row.pk for row in rows], **state).count() == len(rows)

        eventually(reached, seconds=40)
        return [Job.objects.get(pk=row.pk) for row in rows]

    yield work
    runner.process.terminate()
    runner.process.join()


def test_a_job_past_its_limit_is_stopped_and_tried_again_and_others_go_on(work_until, jixing):
    beside, late = queue.enqueue(stand_by), queue.enqueue(overrun)
    [stopped] = work_until([late], error__startswith="Timeout")
    assert stopped.error == "TimeoutError: It was stopped after 1 s."
    [beside] = work_until([beside], state=Job.State.DONE)
    Job.objects.filter(pk=late.pk).update(due=now())
    [late] = work_until([late], state=Job.State.DONE)
    assert (late.attempts, beside.attempts) == (2, 2)


def test_six_jobs_wait_at_once_on_two_connections_each_in_its_restaurant(
    work_until, orchid, jixing
):
    rows = []
    for restaurant in (jixing, orchid) * 3:
        with entered(restaurant):
            rows.append(queue.enqueue(wait_together))
    results = [row.result for row in work_until(rows, state=Job.State.DONE)]
    assert all(each["right_schema"] for each in results)
    assert len({each["backend"] for each in results}) <= 2
