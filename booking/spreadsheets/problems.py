"""What can be wrong with a book."""

from dataclasses import dataclass
from typing import Any


class Unreadable(Exception):
    """A cell or a file that cannot be read. Staff may say what a `leftover` value means."""

    def __init__(
        self, message: str, *, leftover: tuple[str, str] | None = None, **values: object
    ) -> None:
        super().__init__(message % {name: str(value)[:200] for name, value in values.items()})
        self.leftover = leftover  # the column, and the value as typed


@dataclass(frozen=True)
class Place:
    sheet: str  # empty in a file of one sheet
    row: int  # as a spreadsheet shows it


@dataclass(frozen=True)
class Finding:
    place: Place | None
    message: str
    leftover: tuple[str, str] | None = None

    def as_json(self) -> dict[str, Any]:
        sheet = {"sheet": self.place.sheet} if self.place and self.place.sheet else {}
        return sheet | {"row": self.place.row if self.place else None, "message": self.message}
