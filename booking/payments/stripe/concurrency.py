"""How many requests may wait for Stripe, and for how long."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from tenants import gate
from tenants.gate import TooSlow

SECONDS = 1.0  # that a request waits for Stripe
AT_ONCE = 2  # of a process's threads
QUEUE_SECONDS = 0.2

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class Gate(gate.Gate):
    """All the calls of one passage share a deadline."""

    def __init__(self) -> None:
        super().__init__(at_once=AT_ONCE, queue_seconds=QUEUE_SECONDS)

    @contextmanager
    def passage(self) -> Iterator[None]:
        with super().passage(), _deadline.set(monotonic() + SECONDS):
            yield


def hurry() -> float | None:
    """The longest that a call may wait, inside a gate. Raises once that time is used up."""
    deadline = _deadline.get()
    if deadline is None:
        return None
    if monotonic() >= deadline:
        raise TooSlow
    return SECONDS
