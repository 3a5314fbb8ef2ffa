"""Keeps a slow service from using up a web process's threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

REST_SECONDS = 10


class TooSlow(Exception):
    """A request may not wait any longer. A call that it had begun may yet take effect."""


class Gate:
    """Lets a few requests call a service, for as long as it answers quickly.

    Waiting at the gate uses a thread too. So requests queue only while others are passing in no
    time, and after one has run out of time, none is let through for a while.
    """

    def __init__(self, *, at_once: int, queue_seconds: float) -> None:
        self._places, self._queue_seconds = threading.BoundedSemaphore(at_once), queue_seconds
        self._moving, self._shut_until = True, 0.0

    @contextmanager
    def passage(self) -> Iterator[None]:
        if monotonic() < self._shut_until:
            raise TooSlow
        if not self._places.acquire(timeout=self._queue_seconds if self._moving else 0):
            self._moving = False
            raise TooSlow
        entered = monotonic()
        try:
            yield
        except TooSlow:
            self._shut_until = monotonic() + REST_SECONDS
            raise
        finally:
            self._moving = monotonic() - entered < self._queue_seconds
            self._places.release()
