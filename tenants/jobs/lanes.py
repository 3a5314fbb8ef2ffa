"""The processes that run the lanes' jobs."""

import logging
import os
import signal
import threading
import time
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from typing import NoReturn

from django.db import DatabaseError, connections

from tenants.jobs import running
from tenants.jobs.connections import Lender
from tenants.jobs.kinds import Lane
from tenants.models import Job

logger = logging.getLogger(__name__)

FINISH_SECONDS = 5  # for what is under way, when the worker is asked to stop
LOOK_SECONDS = 0.2
# For each connection. Nearly all of these jobs' time is spent waiting for Stripe.
ERRAND_THREADS, MONEY_THREADS = 12, 6
WHATSAPP_THREADS = 4

_forks = get_context("fork")  # so that they share the memory of the loaded application


class Crew:
    """The threads that run one lane's jobs, and the database connections that they share."""

    def __init__(self, lane: Lane, *, threads: int, connections: int) -> None:
        self.lane, self.threads, self.connections = lane, threads, connections
        self.bell = _forks.BoundedSemaphore(1)
        self.last_served = 0

    def ring(self) -> None:
        with suppress(ValueError):  # it is rung already
            self.bell.release()


class Runner:
    """One process for some crews, started when it is first needed.

    Unless it `stays`, it ends when nothing is due, and so gives back the memory that it took.
    """

    def __init__(self, *crews: Crew, stays: bool) -> None:
        self.crews, self.stays = crews, stays
        self.process: BaseProcess | None = None
        self._under_way: list[Job] = []
        self._stopping = False

    def ring(self, due: set[str]) -> None:
        """Have it look for jobs, if any of these lanes is its own."""
        alive = self.process is not None and self.process.is_alive()  # which reaps one that ended
        crews = [crew for crew in self.crews if crew.lane in due]
        if crews and not alive:
            connections.close_all()  # or the child would share them
            self.process = _forks.Process(target=self._serve, args=[os.getpid()], daemon=True)
            self.process.start()
        for crew in crews:
            crew.ring()

    def _serve(self, parent: int) -> None:
        try:
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, self._stop)
            for crew in self.crews:
                lender = Lender(crew.connections)
                for _ in range(crew.threads):
                    threading.Thread(target=self._work, args=[crew, lender], daemon=True).start()
            while not self._stopping and os.getppid() == parent:
                time.sleep(LOOK_SECONDS)
            self._stop()
            deadline = time.monotonic() + FINISH_SECONDS
            while self._under_way and time.monotonic() < deadline:
                time.sleep(LOOK_SECONDS)  # a mail that is cut short would be sent twice
        finally:
            self._end()

    def _stop(self, *_: object) -> None:
        self._stopping = True

    def _work(self, crew: Crew, lender: Lender) -> None:
        try:
            while crew.bell.acquire():
                while self._run_one(crew, lender):
                    pass
                if not self.stays:
                    return
        finally:
            self._stop()  # also if it crashed: a new process has all its threads

    def _run_one(self, crew: Crew, lender: Lender) -> bool:
        try:
            with lender.lent():
                if self._stopping:
                    return False
                if not (claimed := running.claim([crew.lane], after=crew.last_served)):
                    return False
                crew.last_served = claimed.restaurant_id
                self._under_way.append(claimed)
                crew.ring()  # for the next thread, in case there is another job
                try:
                    running.run(claimed, stop=self._end)
                finally:
                    self._under_way.remove(claimed)
        except DatabaseError:  # a job whose end was not written runs again when its lease ends
            logger.exception("The %s lane lost the database", crew.lane)
            return False
        return True

    def _end(self) -> NoReturn:
        """A thread cannot be stopped, but its process can. The jobs beside it start afresh."""
        self._stop()  # or they would be claimed again here, and wait out that lease
        try:
            for claimed in list(self._under_way):
                running.let_go(claimed)
        finally:
            os._exit(0)


def runners(width: int) -> list[Runner]:
    """Each lane works on `width` jobs at once. Those that wait for a service are not counted."""
    whatsapp = [
        Crew(lane, threads=WHATSAPP_THREADS * width, connections=1)
        for lane in (Lane.WHATSAPP, Lane.WHATSAPP_BULK)
    ]
    return [
        Runner(
            Crew(Lane.ERRANDS, threads=ERRAND_THREADS * width, connections=width),
            Crew(Lane.MONEY, threads=MONEY_THREADS * width, connections=width),
            stays=True,
        ),
        Runner(Crew(Lane.MESSAGES, threads=width, connections=width), *whatsapp, stays=True),
        *(Runner(Crew(Lane.LONG, threads=1, connections=1), stays=False) for _ in range(width)),
    ]
