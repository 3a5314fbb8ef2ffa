"""Refusing a pooler that lets clients share a session.

A session's search path says which restaurant it is in. In transaction or statement mode, a pooler
hands that session to the next client, whose queries would read the wrong restaurant.
"""

from collections.abc import Callable
from contextlib import closing
from typing import Any

from django.db import OperationalError


class SharedSessions(OperationalError):
    def __init__(self) -> None:
        super().__init__(
            "DATABASE_URL leads to a pooler in transaction or statement mode, which would show one"
            " restaurant another's data. Set its pool_mode to session, or connect directly."
        )


def require_own_session(connection: Any, connect_again: Callable[[], Any]) -> None:
    """Asked of each new connection, since a pooler can be set up anew under a running server."""
    first = _session_of(connection)
    if first == connection.info.backend_pid:  # a pooler makes up the one that it announces
        return
    with closing(connect_again()) as other:
        # Whether it lends the newest idle session or the oldest, these turns would show it.
        second = _session_of(other)
        turns = [_session_of(each) for each in (other, connection, connection, other, connection)]
    if first == second or turns != [second, first, first, second, first]:
        raise SharedSessions


def _session_of(connection: Any) -> int:
    connection.autocommit = True
    return int(connection.execute("SELECT pg_backend_pid()").fetchone()[0])
