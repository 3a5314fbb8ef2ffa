"""Keeps a slow service from using up a process's threads."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Crowded(Exception):
    """Every place is taken by a call that is still waiting for its answer."""


class Gate:
    """Lets `width` calls through at a time.

    Waiting at the gate uses a thread too. So callers queue, for `patience` seconds at most, only
    while calls are coming back within that time; once they are not, the rest are refused at once.
    """

    def __init__(self, *, width: int, patience: float) -> None:
        self._places = threading.BoundedSemaphore(width)
        self._patience = patience
        self._moving = True

    @contextmanager
    def passage(self) -> Iterator[None]:
        if not self._places.acquire(timeout=self._patience if self._moving else 0):
            self._moving = False
            raise Crowded
        entered = time.monotonic()
        try:
            yield
        finally:
            self._moving = time.monotonic() - entered < self._patience
            self._places.release()
