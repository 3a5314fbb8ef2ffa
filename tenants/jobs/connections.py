"""Database connections that a lane's threads take turns with, so that waiting takes none."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from queue import LifoQueue
from typing import Any

from django.db import DEFAULT_DB_ALIAS, close_old_connections, connection, connections

from tenants.context import current_restaurant, make_current

_lender: ContextVar[Lender | None] = ContextVar("lender", default=None)


class Lender:
    """The last one given back is lent first, so a quiet lane opens only what it needs."""

    def __init__(self, count: int) -> None:
        self._idle: LifoQueue[Any] = LifoQueue()
        for _ in range(count):
            wrapper = connections.create_connection(DEFAULT_DB_ALIAS)
            wrapper.inc_thread_sharing()
            self._idle.put(wrapper)

    @contextmanager
    def lent(self) -> Iterator[None]:
        """The block's queries use one of them. It waits until one is free."""
        self.lend()
        token = _lender.set(self)
        try:
            yield
        finally:
            _lender.reset(token)
            self.take_back()

    def lend(self) -> None:
        connections[DEFAULT_DB_ALIAS] = self._idle.get()
        close_old_connections()

    def take_back(self) -> None:
        wrapper: Any = connections[DEFAULT_DB_ALIAS]
        del connections[DEFAULT_DB_ALIAS]
        wrapper.set_schema_to_public()
        self._idle.put(wrapper)


@contextmanager
def without_connection() -> Iterator[None]:
    """Around a wait for another service. Meanwhile the lane's other jobs have the connection."""
    lender = _lender.get()
    if lender is None or connection.in_atomic_block:
        yield
        return
    restaurant = current_restaurant()
    lender.take_back()
    try:
        yield
    finally:
        lender.lend()
        make_current(restaurant)
