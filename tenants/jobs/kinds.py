"""The kinds of job: each has a name, a lane and a time limit."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any


class Lane(StrEnum):
    """Each lane has workers of its own, so one that is stuck or full holds up no other."""

    ERRANDS = "errands"  # a person is waiting for the result
    MONEY = "money"  # and whatever else is brief and must be on time
    MESSAGES = "messages"
    WHATSAPP = "whatsapp"
    WHATSAPP_BULK = "whatsapp_bulk"  # what goes to thousands at once, and nobody is waiting for
    LONG = "long"


@dataclass(frozen=True)
class Kind:
    name: str  # stored in the job's row, so changing one takes a migration
    lane: Lane
    seconds: float
    function: Callable[..., Any]  # what it gives is stored in the row, as JSON

    def __call__(self, **arguments: Any) -> Any:
        return self.function(**arguments)


class GiveUp(Exception):
    """Raised by a job that trying again cannot help. It fails at once."""


class Later(Exception):
    """Raised by a job whose time has not come. It runs again at `due`, and has not failed."""

    def __init__(self, due: datetime) -> None:
        self.due = due


KINDS: dict[str, Kind] = {}


def job(name: str, lane: Lane, *, seconds: float) -> Callable[[Callable[..., Any]], Kind]:
    """Declare a function as a job. After `seconds` a worker stops it, and it is tried again."""

    def declare(function: Callable[..., Any]) -> Kind:
        assert name not in KINDS, f"Two jobs are named {name}."
        KINDS[name] = Kind(name, lane, seconds, function)
        return KINDS[name]

    return declare
