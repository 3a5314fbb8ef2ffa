import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.utils.timezone import now

from tenants import jobs
from tenants.context import current_restaurant, entered
from tenants.models import Job
from tests.fixtures.live import eventually

ran = []
release = threading.Event()


@pytest.fixture(autouse=True)
def _nothing_has_run():
    ran.clear()
    release.clear()


@jobs.job
def note(word=""):
    ran.append((current_restaurant().slug, word))


@jobs.job
def fail(for_good=False):
    raise (jobs.GiveUp if for_good else OSError)("no luck")


@jobs.job
def linger():
    note()
    release.wait(30)


def in_a_worker():
    try:
        return jobs.run_due()
    finally:
        connection.close()


def test_each_job_runs_once_inside_its_own_restaurant(orchid, jixing):
    jobs.enqueue(note, word="first")
    with entered(orchid):
        jobs.enqueue(note, word="second")
    with entered(None):
        assert (jobs.run_due(), jobs.run_due()) == (2, 0)
        assert connection.schema_name == "public"
    assert ran == [("jixing", "first"), ("orchid", "second")]


def test_a_job_is_lost_with_the_transaction_that_caused_it(jixing):
    with transaction.atomic():
        jobs.enqueue(note)
        transaction.set_rollback(True)
    assert jobs.run_due() == 0


def test_a_job_waits_for_its_time(jixing):
    due = now() + timedelta(hours=1)
    jobs.enqueue(note, due=due)
    assert (jobs.run_due(), jobs.lag()) == (0, timedelta())
    with time_machine.travel(due + timedelta(minutes=2), tick=False):
        assert jobs.lag() == timedelta(minutes=2)
        assert jobs.run_due() == 1


def test_only_registered_functions_are_enqueued(jixing):
    with pytest.raises(LookupError, match="decorate it with @job"):
        jobs.enqueue(in_a_worker)


def test_enqueue_once_adds_nothing_while_the_same_call_waits(jixing):
    first = jobs.enqueue_once(note, word="a")
    assert jobs.enqueue_once(note, word="a") == first
    assert jobs.enqueue_once(note, word="b") != first


def test_a_failing_job_backs_off_ends_failed_and_can_be_retried(jixing):
    row, waits = jobs.enqueue(fail), []
    while row.state == Job.State.PENDING:
        with time_machine.travel(tried := row.due, tick=False):
            assert jobs.run_due() == 1
        row.refresh_from_db()
        waits.append((row.due - tried).total_seconds())
    assert (waits[:3], max(waits)) == ([5, 10, 20], 900)
    assert (row.state, row.attempts, row.error) == ("failed", 30, "OSError: no luck")
    assert jobs.retry(Job.objects.all()) == 1
    assert jobs.run_due() == 1


def test_a_job_that_gives_up_fails_at_once_and_holds_up_no_other(jixing):
    row = jobs.enqueue(fail, for_good=True)
    jobs.enqueue(note)
    jobs.run_due()
    row.refresh_from_db()
    assert (row.state, row.attempts, len(ran)) == ("failed", 1, 1)


def test_a_job_whose_worker_died_runs_again_within_a_minute(jixing):
    row = jobs.enqueue(note)
    Job.objects.filter(pk=row.pk).update(attempts=1, leased_until=now() + jobs.LEASE)
    assert jobs.run_due() == 0
    with time_machine.travel(now() + timedelta(seconds=50)):
        assert jobs.run_due() == 1


def test_done_jobs_are_deleted_after_a_week_and_failed_ones_stay(jixing):
    jobs.enqueue(note)
    failed = jobs.enqueue(fail, for_good=True)
    jobs.run_due()
    with time_machine.travel(now() + timedelta(days=8)):
        jobs.delete_old()
    assert list(Job.objects.all()) == [failed]


def test_workers_share_the_jobs_and_a_long_one_keeps_its_lease(committed, jixing, monkeypatch):
    monkeypatch.setattr(jobs, "LEASE", timedelta(seconds=3))
    long = jobs.enqueue(linger)
    for number in range(60):
        jobs.enqueue(note, word=str(number))
    with ThreadPoolExecutor(4) as pool:
        counts = [pool.submit(in_a_worker) for _ in range(4)]
        first_lease = eventually(lambda: Job.objects.get(pk=long.pk).leased_until)
        eventually(lambda: Job.objects.get(pk=long.pk).leased_until > first_lease)
        release.set()
    assert sum(count.result() for count in counts) == len(ran) == len(set(ran)) == 61
