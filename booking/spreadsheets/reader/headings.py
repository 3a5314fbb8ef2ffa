"""Finding a sheet's headings, and saying which column means what."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from django.utils.translation import gettext as _
from xlsxwriter.utility import xl_col_to_name

from booking.spreadsheets.reader.cells import bare, folded, is_nothing, read_tick
from booking.spreadsheets.reader.problems import Question, Unanswered, Unreadable
from booking.spreadsheets.reader.questions import Answers, key_of
from festivals.text import Text

IGNORED = "ignore"

_DECORATION = {"no", "number", "of", "rm", "myr", "sgd", "s", "in", "the"}
_FIGURE = re.compile(r"\W*\d[\d\W]*")

Cells = Sequence[str]


@dataclass(frozen=True)
class Column:
    title: Text
    also: str = ""  # other headings that mean the same, with commas between
    many: bool = False  # several columns may be this one; their cells are joined by lines
    ticked: str = ""  # the column that it is instead, if it holds only yes and no
    like: str = "(?!)"  # a pattern for whole headings, in small letters and without punctuation


@dataclass(frozen=True)
class Layout:
    headings: list[str]
    positions: dict[str, list[int]]
    unread: list[str]

    def heading(self, column: str) -> str:
        return " + ".join(self.headings[n] for n in self.positions.get(column, ()))

    def values(self, cells: Cells) -> dict[str, str]:
        """A row's cells that are not empty, by column."""
        found = {}
        for column, positions in self.positions.items():
            if filled := [cells[n] for n in positions if n < len(cells) and cells[n]]:
                found[column] = filled[0] if len(filled) == 1 else "\n".join(filled)
        return found


class Vocabulary:
    """The columns of one kind of file.

    A heading is understood if it is a column's, with or without `fillers`. Any other is left
    unread, unless it matches `telling` or its cells match `telling_cells`: then it is asked about.
    """

    def __init__(
        self,
        name: str,  # the scope in which staff's choices are remembered
        columns: Mapping[str, Column],
        *,
        needed: Collection[str],
        fillers: Collection[str] = (),
        telling: str = "(?!)",
        telling_cells: str = "(?!)",
        not_worth_saying: Collection[str] = (),
    ) -> None:
        self.name, self.columns, self.needed, self.fillers = name, columns, needed, set(fillers)
        self.telling, self.telling_cells = re.compile(telling), re.compile(telling_cells)
        self.not_worth_saying = set(map(bare, not_worth_saying))
        self._known = {
            bare(heading): key
            for key, column in columns.items()
            for heading in (*column.title, *column.also.split(","))
            if heading
        }
        self.column_of = lru_cache(maxsize=4096)(self._column_of)

    def is_heading(self, cells: Cells) -> bool:
        figures = [cell for cell in cells if len(cell) < 40 and _FIGURE.fullmatch(cell)]
        if len(figures) > 1 or any(len(cell) < 3 for cell in figures):
            return False
        return len({self.column_of(cell[:60]) for cell in cells} - {None}) >= 3

    def layout(self, cells: Cells, below: Sequence[Cells], answers: Answers) -> Layout:
        """Raises a group of `Unreadable`, with every question that these headings leave open."""
        headings = _told_apart(cells)
        held = [[row[n] for row in below if n < len(row) and row[n]] for n in range(len(cells))]
        shown = [n for n, cell in enumerate(cells) if cell or held[n]]
        questions = {n: self._question(headings[n], cells[n], held[n]) for n in shown}
        said = {n: answers.said(questions[n], self.column_of) for n in shown}
        meant = {n: said[n] or questions[n].usual for n in shown}
        for key, rivals in self._rivals(meant).items():
            typed = [n for n in rivals if said[n] and key_of(headings[n]) in answers.typed]
            for n in rivals:
                if len(typed) == 1:
                    meant[n] = key if n in typed else IGNORED
                elif not said[n] or all(said[each] for each in rivals):
                    text = _("%(headings)s could each be %(column)s. Which one is?") % {
                        "headings": ", ".join(f"“{headings[each]}”" for each in rivals),
                        "column": self.columns[key].title.for_staff(),
                    }
                    questions[n], meant[n] = replace(questions[n], text=text), ""
        faults = [
            Unanswered(questions[n]) for n in shown if not answers.show(questions[n], meant[n])
        ]
        if found := faults or self._missing(meant.values()):
            raise ExceptionGroup("headings", found)
        positions: dict[str, list[int]] = {}
        for n in shown:
            positions.setdefault(meant[n], []).append(n)
        unread = [headings[n] for n in positions.pop(IGNORED, []) if held[n]]
        worth_saying = [each for each in unread if bare(each) not in self.not_worth_saying]
        return Layout(headings, positions, worth_saying)

    def _column_of(self, heading: str) -> str | None:
        text = folded(heading)
        words = " ".join(re.findall(r"[^\W_]+", text))
        alike = (key for key, column in self.columns.items() if re.fullmatch(column.like, words))
        if found := next(alike, None) or self._by_words(text):
            return found
        # A heading may be in both languages at once, or have a remark in brackets.
        parts = (re.sub(r"[^\x00-\x7f]", "", text), re.sub(r"[\x00-\x7f]", "", text))
        english, chinese = map(self._by_words, parts)
        if english and chinese:
            return english if english == chinese else None
        if self.telling.search(text):
            return None  # in “Deposit (due)”, the rest matters
        return english or chinese or self._by_words(re.sub(r"\(.*\)", "", text))

    def _by_words(self, text: str) -> str | None:
        words = re.findall(r"[^\W_]+", text)
        for left_out in (set(), _DECORATION, _DECORATION | self.fillers):
            if found := self._known.get("".join(each for each in words if each not in left_out)):
                return found
        return None

    def _question(self, words: str, heading: str, held: list[str]) -> Question:
        values = list(dict.fromkeys(cell[:60] for cell in held if not is_nothing(cell)))
        usual = self.column_of(heading[:60])
        if usual and self.columns[usual].ticked and _are_ticks(heading, held):
            usual = self.columns[usual].ticked
        elif usual is None and not self._matters(heading, values):
            usual = IGNORED
        text = _("The column “%(name)s” may hold a status, a diet, a sum or a count. What is it?")
        options = {key: column.title.for_staff() for key, column in self.columns.items()}
        return Question(
            "heading",
            words,
            "" if usual else text % {"name": words},
            {IGNORED: _("Not read")} | options,
            usual or "",
            self.name,
            {"examples": values[:3]},
        )

    def _matters(self, heading: str, values: list[str]) -> bool:
        if not values or bare(heading) in self.not_worth_saying:
            return False
        by_cells = (self.telling_cells.search(folded(value)) for value in values)
        return bool(self.telling.search(folded(heading[:200]))) or any(by_cells)

    def _rivals(self, meant: Mapping[int, str]) -> dict[str, list[int]]:
        return {
            key: [n for n in meant if meant[n] == key]
            for key, count in Counter(meant.values()).items()
            if count > 1 and key in self.columns and not self.columns[key].many
        }

    def _missing(self, meant: Collection[str]) -> list[Unreadable]:
        message = _("No column is %(column)s. Say which one is, or add it.")
        lacking = (self.columns[key] for key in self.needed if key not in meant)
        return [Unreadable(message, column=each.title.for_staff()) for each in lacking]


def shaped_like_headings(rows: Sequence[Cells]) -> Cells | None:
    """For headings in words that nobody foresaw: the first row of words above one with figures."""
    for cells, following in pairwise(rows[:50]):
        filled = [cell[:40] for cell in cells if cell]
        in_words = len(filled) >= 3 and not any(map(_FIGURE.fullmatch, filled))
        if in_words and any(_FIGURE.fullmatch(cell[:40]) for cell in following):
            return cells
    return None


def _told_apart(cells: Cells) -> list[str]:
    """A heading that is missing or repeated takes its column's letter."""
    headings = [" ".join(cell.replace("\0", "").split())[:100] for cell in cells]
    counts = Counter(map(folded, headings))
    return [
        each if each and counts[folded(each)] == 1 else f"{each} [{xl_col_to_name(n)}]".strip()
        for n, each in enumerate(headings)
    ]


def _are_ticks(heading: str, held: list[str]) -> bool:
    ticks = sum(not cell.isdigit() and read_tick(cell) is not None for cell in held)
    return ticks * 2 > len(held) or (not held and heading.endswith(("?", "？")))
