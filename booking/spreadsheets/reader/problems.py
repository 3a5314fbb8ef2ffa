"""What can be wrong with a spreadsheet, and what can only be asked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

_UNPRINTABLE = re.compile(r"[\x00-\x20\x7f]+")


@dataclass(frozen=True)
class Question:
    kind: str
    words: str  # what it is about: a heading, a value, or a row's label
    text: str
    options: Mapping[str, str]  # each answer's key, and its label
    usual: str = ""  # taken unless staff say otherwise; with none, they must answer
    scope: str = ""  # where the answer is remembered for later files, if it is
    details: Mapping[str, Any] = field(default_factory=dict)  # JSON, for the screen that asks


class Unreadable(Exception):
    """A cell or a file that cannot be read."""

    question: Question | None = None
    column = ""

    def __init__(self, message: str, **values: object) -> None:
        super().__init__(message % {name: str(value)[:400] for name, value in values.items()})


class Unanswered(Unreadable):
    def __init__(self, question: Question) -> None:
        Exception.__init__(self, question.text)
        self.question = question


@dataclass(frozen=True)
class Place:
    sheet: str  # empty in a file of one sheet
    row: int  # as a spreadsheet shows it

    @property
    def words(self) -> str:
        """What a question calls it, in any language."""
        return f"{self.sheet} row {self.row}".strip()

    def __str__(self) -> str:
        return f"{self.sheet} {_('Row %(row)s') % {'row': self.row}}".strip()


@dataclass(frozen=True)
class Finding:
    place: Place | None
    message: str
    question: Question | None = None

    @classmethod
    def of(cls, fault: Unreadable, place: Place | None = None, *about: str) -> Finding:
        """`about` names whose row it is, and the column."""
        named = ", ".join(_UNPRINTABLE.sub(" ", each)[:60] for each in about if each)
        return cls(place, f"{named}: {fault}" if named else str(fault), fault.question)

    def as_json(self) -> dict[str, Any]:
        sheet = {"sheet": self.place.sheet} if self.place and self.place.sheet else {}
        return sheet | {"row": self.place.row if self.place else None, "message": self.message}
