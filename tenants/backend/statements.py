"""The statements that one connection has prepared.

PostgreSQL plans a statement again whenever the search path has changed, so each restaurant has
statements of its own. They are prepared in SQL, since psycopg drops all of its own at a rollback,
and since SQL can share one round trip with the change of path.
"""

import re
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count
from typing import Any

Params = Sequence[Any] | Mapping[str, Any]

# A busy restaurant has about twenty, of 30 kB each in the server's memory.
MOST = 2000

_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?s")
_TABLE = re.compile(r"\b(?:FROM|INTO|UPDATE) (\w+)")


@cache
def _parsed(sql: str) -> tuple[str, str, str]:
    """A name that says something to an operator, the SQL with `$1`, and its list of arguments."""
    placeholders: list[str] = []

    def numbered(found: re.Match[str]) -> str:
        if found[0] != "%s" and found[0] in placeholders:
            return f"${placeholders.index(found[0]) + 1}"
        placeholders.append(found[0])
        return f"${len(placeholders)}"

    body, table = _PLACEHOLDER.sub(numbered, sql), _TABLE.search(sql)
    arguments = f"({', '.join(placeholders)})" if placeholders else ""
    return table[1] if table else "statement", body, arguments


class Statements:
    def __init__(self) -> None:
        self._names: OrderedDict[tuple[tuple[str, ...], str], str] = OrderedDict()
        self._numbers = count()

    def run(
        self, cursor: Any, sql: str, params: Params, *, path: tuple[str, ...], first: str
    ) -> list[tuple[Any, ...]]:
        """Send `first`, then the statement as it is prepared for this search path."""
        table, body, arguments = _parsed(sql)
        name = self._names.get((path, sql))
        if name is None:
            # Always a new name: after an error, one cannot tell whether the last was taken.
            name = f"{table}_{next(self._numbers)}"
            first += f"PREPARE {name} AS {body};"
            if len(self._names) >= MOST:
                first += f"DEALLOCATE {self._names.popitem(last=False)[1]};"
        cursor.execute(f"{first}EXECUTE {name}{cursor.mogrify(arguments, params)}")
        self._names[path, sql] = name
        self._names.move_to_end((path, sql))
        return list(cursor.set_result(-1).fetchall())
