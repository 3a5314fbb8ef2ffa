"""Keeps a slow Stripe from using up a web process's threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

SECONDS = 1.0  # that a request waits for Stripe
AT_ONCE = 2  # of a process's threads
QUEUE_SECONDS, REST_SECONDS = 0.2, 10

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class TooSlow(Exception):
    """A request may not wait any longer. A call that it had begun may yet take effect."""


class Gate:
    """Lets a few requests call Stripe, for as long as it answers quickly.

    Waiting at the gate uses a thread too. So requests queue only while others are passing in no
    time, and after one has run out of time, none is let through for a while.
    """

    def __init__(self) -> None:
        self._places = threading.BoundedSemaphore(AT_ONCE)
        self._moving, self._shut_until = True, 0.0

    @contextmanager
    def passage(self) -> Iterator[None]:
        if monotonic() < self._shut_until:
            raise TooSlow
        if not self._places.acquire(timeout=QUEUE_SECONDS if self._moving else 0):
            self._moving = False
            raise TooSlow
        entered = monotonic()
        token = _deadline.set(entered + SECONDS)
        try:
            yield
        except TooSlow:
            self._shut_until = monotonic() + REST_SECONDS
            raise
        finally:
            _deadline.reset(token)
            self._moving = monotonic() - entered < QUEUE_SECONDS
            self._places.release()


def hurry() -> float | None:
    """The longest that a call may wait, inside a gate. Raises once that time is used up."""
    deadline = _deadline.get()
    if deadline is None:
        return None
    if monotonic() >= deadline:
        raise TooSlow
    return SECONDS
