"""Tells the workers that a job is due, without ever making the caller wait for the broker."""

import logging
import os
import threading
import time
from functools import cache

logger = logging.getLogger(__name__)

QUIET_SECONDS = 0.25  # in a rush, one message does for all the jobs of that time


def nudge() -> None:
    _doorbell(os.getpid()).set()


@cache
def _doorbell(_process: int) -> threading.Event:
    """One sending thread for each process: a fork does not inherit its parent's."""
    rung = threading.Event()
    threading.Thread(target=_send_when_rung, args=[rung], daemon=True).start()
    return rung


def _send_when_rung(rung: threading.Event) -> None:
    from tenants.worker import run_jobs  # which imports the queue, which imports this module

    while rung.wait():
        rung.clear()
        try:
            run_jobs.apply_async(retry=False)
        except Exception as error:
            logger.warning("The broker took no nudge, so jobs wait for a sweep: %s", error)
        time.sleep(QUIET_SECONDS)
