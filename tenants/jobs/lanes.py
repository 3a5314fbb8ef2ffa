"""The processes that run a lane's jobs."""

import logging
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from typing import NoReturn

from django.db import DatabaseError, close_old_connections, connections

from tenants.jobs import running
from tenants.jobs.kinds import Lane
from tenants.models import Job

logger = logging.getLogger(__name__)

FINISH_SECONDS = 5  # for what is under way, when the worker is asked to stop

_forks = get_context("fork")  # so that they share the memory of the loaded application


class Runner:
    """One process, started when it is first needed, that runs `threads` jobs at once.

    Unless it `stays`, it ends when nothing is due, and so gives back the memory that it took.
    """

    def __init__(self, lane: Lane, *, threads: int, stays: bool) -> None:
        self.lane, self.threads, self.stays = lane, threads, stays
        self._process: BaseProcess | None = None
        self._bell = _forks.BoundedSemaphore(1)
        self._under_way: set[Job] = set()

    @property
    def alive(self) -> bool:
        return self._process is not None and self._process.is_alive()

    def ring(self) -> None:
        """Have it look for jobs."""
        if not self.alive:
            connections.close_all()  # or the child would share them
            self._process = _forks.Process(target=self._serve, daemon=True)
            self._process.start()
        with suppress(ValueError):  # it is rung already
            self._bell.release()

    def _serve(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.default_int_handler)
        pool = ThreadPoolExecutor(self.threads)
        try:
            self._hand_out_jobs(pool)
        except KeyboardInterrupt:
            threading.Timer(FINISH_SECONDS, self._end).start()
            pool.shutdown()  # a mail that is cut short would be sent twice
        finally:
            self._end()

    def _hand_out_jobs(self, pool: ThreadPoolExecutor) -> None:
        free, parent, last = threading.Semaphore(self.threads), os.getppid(), 0
        while free.acquire() and os.getppid() == parent:
            if claimed := self._claim(after=last):
                last = claimed.restaurant_id
                self._under_way.add(claimed)
                pool.submit(self._run, claimed).add_done_callback(lambda _: free.release())
                continue
            free.release()
            if not self.stays:
                return
            while not self._bell.acquire(timeout=1) and os.getppid() == parent:
                pass

    def _claim(self, *, after: int) -> Job | None:
        try:
            close_old_connections()
            return running.claim([self.lane], after=after)
        except DatabaseError:
            logger.exception("Could not look for %s jobs", self.lane)
            return None

    def _run(self, claimed: Job) -> None:
        try:
            close_old_connections()
            running.run(claimed, stop=self._end)
        except DatabaseError:  # its lease will end, and it will run again
            logger.exception("Could not write down how job %s ended", claimed.name)
        finally:
            self._under_way.remove(claimed)

    def _end(self) -> NoReturn:
        """A thread cannot be stopped, but its process can. The jobs beside it start afresh."""
        try:
            for claimed in list(self._under_way):
                running.let_go(claimed)
        finally:
            os._exit(0)


def runners(width: int) -> list[Runner]:
    """Each lane runs `width` jobs at once: threads for those that wait, and processes for work."""
    return [
        Runner(Lane.MONEY, threads=width, stays=True),
        Runner(Lane.MESSAGES, threads=width, stays=True),
        *(Runner(Lane.LONG, threads=1, stays=False) for _ in range(width)),
    ]
