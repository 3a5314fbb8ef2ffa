"""Celery. Its messages say only "look at the job table", so losing them loses nothing."""

import logging
import os
import threading
import time
from functools import cache

from celery import Celery

from tenants.jobs.kinds import Lane

logger = logging.getLogger(__name__)

LOOK = "look"  # the one task. With no lane named, it is for all of them
SWEEP_SECONDS = 3
QUIET_SECONDS = 0.25  # in a rush, one message does for all the jobs of that time

# Celery's own Django support would load every app into beat, which needs none of them.
app = Celery("reunion", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.beat_schedule = {
    "sweep": {"task": LOOK, "schedule": SWEEP_SECONDS, "options": {"expires": 60}}
}


def nudge(lane: Lane) -> None:
    """Tell the workers that a job is due, without ever making the caller wait for the broker."""
    _doorbell(lane, os.getpid()).set()


@cache
def _doorbell(lane: Lane, _process: int) -> threading.Event:
    """A sending thread for each process: a fork does not inherit its parent's."""
    rung = threading.Event()
    threading.Thread(target=_send_when_rung, args=[lane, rung], daemon=True).start()
    return rung


def _send_when_rung(lane: Lane, rung: threading.Event) -> None:
    while rung.wait():
        rung.clear()
        try:
            app.send_task(LOOK, [lane.value], retry=False, ignore_result=True)
        except Exception as error:
            logger.warning("The broker took no nudge, so jobs wait for a sweep: %s", error)
        time.sleep(QUIET_SECONDS)
