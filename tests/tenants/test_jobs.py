import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.utils.timezone import now

from tenants.context import current_restaurant, entered
from tenants.jobs import kinds, queue, running
from tenants.models import Job
from tests.fixtures.live import eventually

ran = []
release = threading.Event()


@pytest.fixture(autouse=True)
def _nothing_has_run():
    ran.clear()
    release.clear()


@kinds.job("test.note", kinds.Lane.MONEY, seconds=60)
def note(word=""):
    ran.append((current_restaurant().slug, word))


@kinds.job("test.fail", kinds.Lane.MONEY, seconds=60)
def fail(for_good=False):
    raise (kinds.GiveUp if for_good else OSError)("no luck")


@kinds.job("test.linger", kinds.Lane.MONEY, seconds=60)
def linger():
    note()
    release.wait(30)


def in_a_worker():
    try:
        return running.run_due()
    finally:
        connection.close()


def test_each_job_runs_once_inside_its_own_restaurant(orchid, jixing):
    queue.enqueue(note, word="first")
    with entered(orchid):
        queue.enqueue(note, word="second")
    with entered(None):
        assert (running.run_due(), running.run_due()) == (2, 0)
        assert connection.schema_name == "public"
    assert ran == [("jixing", "first"), ("orchid", "second")]


def test_a_job_is_lost_with_the_transaction_that_caused_it(jixing):
    with transaction.atomic():
        queue.enqueue(note)
        transaction.set_rollback(True)
    assert running.run_due() == 0


def test_a_job_waits_for_its_time(jixing):
    due = now() + timedelta(hours=1)
    queue.enqueue(note, due=due)
    assert (running.run_due(), queue.lag()) == (0, timedelta())
    with time_machine.travel(due + timedelta(minutes=2), tick=False):
        assert queue.lag() == timedelta(minutes=2)
        assert running.run_due() == 1


def test_restaurants_take_turns_in_a_lane_and_other_lanes_are_left_alone(orchid, jixing):
    for _ in range(3):
        queue.enqueue(note)
    with entered(orchid):
        queue.enqueue(note)
        queue.enqueue(note)
    assert running.claim([kinds.Lane.MESSAGES, kinds.Lane.LONG]) is None
    served = [Job(restaurant_id=0)]
    while claimed := running.claim([kinds.Lane.MONEY], after=served[-1].restaurant_id):
        served.append(claimed)
    turns = [each.restaurant.slug for each in served[1:]]
    assert turns == ["jixing", "orchid", "jixing", "orchid", "jixing"]


def test_enqueue_once_adds_nothing_while_the_same_call_waits(jixing):
    first = queue.enqueue_once(note, word="a")
    assert queue.enqueue_once(note, word="a") == first
    assert queue.enqueue_once(note, word="b") != first


def test_a_failing_job_backs_off_ends_failed_and_can_be_retried(jixing):
    row, waits = queue.enqueue(fail), []
    while row.state == Job.State.PENDING:
        with time_machine.travel(tried := row.due, tick=False):
            assert running.run_due() == 1
        row.refresh_from_db()
        waits.append((row.due - tried).total_seconds())
    assert (waits[:3], max(waits)) == ([5, 10, 20], 900)
    assert (row.state, row.attempts, row.error) == ("failed", 30, "OSError: no luck")
    assert queue.retry(Job.objects.all()) == 1
    assert running.run_due() == 1


def test_a_job_that_gives_up_fails_at_once_and_holds_up_no_other(jixing):
    row = queue.enqueue(fail, for_good=True)
    queue.enqueue(note)
    running.run_due()
    row.refresh_from_db()
    assert (row.state, row.attempts, len(ran)) == ("failed", 1, 1)


def test_a_job_whose_worker_died_runs_again_within_a_minute(jixing):
    row = queue.enqueue(note)
    Job.objects.filter(pk=row.pk).update(attempts=1, leased_until=now() + running.LEASE)
    assert running.run_due() == 0
    with time_machine.travel(now() + timedelta(seconds=50)):
        assert running.run_due() == 1


def test_done_jobs_are_deleted_after_a_week_and_failed_ones_stay(jixing):
    queue.enqueue(note)
    failed = queue.enqueue(fail, for_good=True)
    running.run_due()
    with time_machine.travel(now() + timedelta(days=8)):
        queue.delete_old()
    assert list(Job.objects.all()) == [failed]


def test_workers_share_the_jobs_and_a_long_one_keeps_its_lease(committed, jixing, monkeypatch):
    monkeypatch.setattr("tenants.jobs.running.LEASE", timedelta(seconds=3))
    long = queue.enqueue(linger)
    for number in range(60):
        queue.enqueue(note, word=str(number))
    with ThreadPoolExecutor(4) as pool:
        counts = [pool.submit(in_a_worker) for _ in range(4)]
        first_lease = eventually(lambda: Job.objects.get(pk=long.pk).leased_until)
        eventually(lambda: Job.objects.get(pk=long.pk).leased_until > first_lease)
        release.set()
    assert sum(count.result() for count in counts) == len(ran) == len(set(ran)) == 61
