"""Hiding some of a restaurant's rows from every query that the running code makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol


class Limit(Protocol):
    """Hashable, since what is cached under one limit is kept apart from the rest."""

    def condition(self, table: str, alias: str) -> str:
        """SQL that is true of the rows in sight, or nothing if all of them are."""


_limit: ContextVar[Limit | None] = ContextVar("limit", default=None)
current_limit = _limit.get


@contextmanager
def limited_to(limit: Limit | None) -> Iterator[None]:
    """With None all is in sight again, as to choose a name that must be the only one."""
    token = _limit.set(limit)
    try:
        yield
    finally:
        _limit.reset(token)
