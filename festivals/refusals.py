"""The one way in which Reunion says no, to a guest, an agent or staff."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from festivals.text import Text


class Code(StrEnum):
    INVALID_INPUT = "INVALID_INPUT"
    NOT_FOUND = "NOT_FOUND"
    NOT_OPEN = "NOT_OPEN"
    SITTING_CLOSED = "SITTING_CLOSED"
    SEATING_NOT_ALLOWED = "SEATING_NOT_ALLOWED"
    MENU_NOT_OFFERED = "MENU_NOT_OFFERED"
    OFFER_NOT_VALID = "OFFER_NOT_VALID"
    SOLD_OUT = "SOLD_OUT"
    STALE_REVIEW = "STALE_REVIEW"
    TOO_LATE = "TOO_LATE"
    DECLINED = "DECLINED"
    CODE_REQUIRED = "CODE_REQUIRED"
    RATE_LIMITED = "RATE_LIMITED"
    UNAVAILABLE = "UNAVAILABLE"


_HTTP_STATUS = {Code.INVALID_INPUT: 400, Code.NOT_FOUND: 404, Code.RATE_LIMITED: 429}


class Refusal(Exception):
    def __init__(
        self,
        code: Code,
        message: Text,
        *,
        field: str = "",
        alternatives: Sequence[dict[str, Any]] = (),
        details: dict[str, Any] | None = None,
        others: Sequence[Refusal] = (),
    ) -> None:
        super().__init__(f"{code}: {message.en}")
        self.code = code
        self.message = message
        self.field = field  # as the tools spell it, such as `partySize`
        self.alternatives = list(alternatives)
        self.details = details or {}
        self.others = list(others)  # further bad fields, for a form to mark at once

    @property
    def http_status(self) -> int:
        return _HTTP_STATUS.get(self.code, 409)

    def as_result(self) -> dict[str, Any]:
        error: dict[str, Any] = {"code": self.code.value, "message": str(self.message)}
        if self.field:
            error["field"] = self.field
        if self.alternatives:
            error["alternatives"] = self.alternatives
        return {"ok": False, "error": error | self.details}


class Question(Refusal):
    """What was asked for could be a slip, or mean two things. Ask again with one of `answers`.

    An answer's key holds the figure in doubt, so that it never vouches for another.
    """

    def __init__(self, message: Text, answers: Mapping[str, Text], *, field: str = "") -> None:
        super().__init__(Code.INVALID_INPUT, message, field=field)
        self.answers = answers
