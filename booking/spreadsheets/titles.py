"""What a sheet's name and its titles say of the bookings below them."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from booking.spreadsheets.columns import CALLED_OFF
from booking.spreadsheets.names import Names, labels
from booking.spreadsheets.reader.cells import folded, read_times
from booking.spreadsheets.reader.headings import Layout
from booking.spreadsheets.reader.problems import Finding, Place, Question, Unanswered

LEAVE = "leave"

_STAMP = re.compile(
    r"\b(?:print(?:ed)?|updated?|exported|generated|revised|created|as (?:at|of))\b"
    "|更新|打印|列印|导出|截至"
)
# A title with such words must be understood, unless a column says the same of each row.
_SPEAKS_OF = {
    "sitting": re.compile(r"lunch|dinner|session|sitting|\d ?[ap]m\b|[午晚][市餐宴]|[轮輪]"),
    "seating": re.compile(r"\b(?:room|hall|vip)\b|包[厢廂]|大[厅廳]|[贵貴][宾賓]"),
    LEAVE: re.compile(rf"{CALLED_OFF}|wait(?:ing)?.?list|waiting|候[补補]"),
}


@dataclass(frozen=True)
class Title:
    place: Place
    text: str
    among_rows: bool  # above the first headings, it may be no more than the book's own name


class Titles:
    """One sheet's. Each is read once a booking follows it, when the headings are known."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.waiting: list[Title] = []
        self.said: dict[str, str] = {}  # by column, the widest heading first
        self.in_doubt = False

    def add(self, place: Place, text: str, *, among_rows: bool) -> bool:
        """False for a stamp, whose date is the book's own and not that of its bookings."""
        if wanted := bool(text) and not _STAMP.search(folded(text[:200])):
            self.waiting.append(Title(place, text[:200], among_rows))
        return wanted

    def settle(self, layout: Layout, row: dict[str, str]) -> list[Finding]:
        """Read the titles above this booking, and ask about those that leave it in doubt."""
        if not self.waiting:
            return []
        unanswered = []
        for title in self.waiting:
            question, meaning = self._question(title.text), self._understood(title.text)
            if answer := self.names.answers.said(question, self._spelled):
                meaning |= self._meaning(answer)
            else:
                unanswered.append((title, question, meaning))
            self._take(meaning)
        lacking = {"date", "sitting"} - {*layout.positions, *row, *self.said}
        doubts = [
            Finding.of(Unanswered(question), title.place)
            for title, question, meaning in unanswered
            if (not meaning and (title.among_rows or lacking))
            or self._says_more(title.text, {*layout.positions, *meaning})
        ]
        for each in doubts:
            assert each.question
            self.names.answers.show(each.question, "")
        self.waiting, self.in_doubt = [], bool(doubts)
        return doubts

    def complete(self, layout: Layout, row: dict[str, str]) -> dict[str, str]:
        """A title does not excuse an empty cell in a column of dates or of times."""
        own = {"date", "sitting"} & layout.positions.keys()
        given = {column: cell for column, cell in self.said.items() if cell and column not in own}
        return given | row | ({"status": given["status"]} if "status" in given else {})

    def _take(self, meaning: dict[str, str]) -> None:
        """A new day ends the sitting that stood under the last one, but not one above it."""
        if meaning:
            columns = list(self.said)
            ends = [n for n, column in enumerate(columns) if column in meaning]
            self.said = {c: self.said[c] for c in columns[: min(ends, default=None)]} | meaning

    def _says_more(self, text: str, settled: set[str]) -> bool:
        rest = "" if self.names.days.is_a_name(text) else folded(text)
        return any(c not in settled and words.search(rest) for c, words in _SPEAKS_OF.items())

    def _understood(self, text: str) -> dict[str, str]:
        days, words = self.names.days, re.findall(r"[^\s,()（）]+", text)[:12]
        for cut in range(1, len(words)):
            halves = " ".join(words[:cut]), " ".join(words[cut:])
            for day, rest in (halves, halves[::-1]):
                if (date := days.find(day)) and (part := self._part(rest, date.isoformat())):
                    return {"date": date.isoformat()} | part
        if date := days.find(text):
            return {"date": date.isoformat()}
        # Or the bookings below a day outside the festival would be given the day of those above.
        return self._part(text, self.said.get("date")) or (
            {"date": ""} if days.is_dated(text) else {}
        )

    def _part(self, text: str, day: str | None) -> dict[str, str]:
        if (text := text.strip(" -–:")).isdigit() or not text:
            return {}
        for column in ("sitting", "seating"):
            if key := self.names.matched(column, text, self.names.date(day) if day else None):
                return {column: key}
        return {"sitting": text} if read_times(text) and not day else {}

    def _question(self, text: str) -> Question:
        options = {"nothing": _("Nothing: it is only a remark")}
        for column in ("sitting", "date", "seating"):
            options |= labels(self.names.catalog, column)
        options |= {"cancelled": _("They are cancelled"), LEAVE: _("Leave them out")}
        asked = _("What does the title “%(title)s” say of the bookings below it?")
        return Question(
            "title", text, asked % {"title": text[:60]}, options, scope=self.names.scope
        )

    def _spelled(self, meaning: str) -> str | None:
        return next(iter(self._understood(meaning).values()), None)

    def _meaning(self, answer: str) -> dict[str, str]:
        for column in ("sitting", "date", "seating", "status"):
            if answer in labels(self.names.catalog, column):
                return {column: answer}
        return {LEAVE: LEAVE} if answer == LEAVE else {}
