"""Going down a statement for its lines of money in. Whatever is in doubt stops all of it."""

import datetime as dt
import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from django.utils.timezone import localdate
from django.utils.translation import gettext as _

from booking.actions.match_line import Credit
from booking.spreadsheets.reader.cells import bare, folded, is_nothing
from booking.spreadsheets.reader.headings import Cells, Layout, shaped_like_headings
from booking.spreadsheets.reader.problems import Finding, Place, Question, Unreadable
from booking.spreadsheets.reader.questions import Answers
from booking.spreadsheets.reader.sheets import Rows, Sheet, read_sheets
from booking.statements.cells import read_dates, read_money
from booking.statements.columns import INWARD, OUTWARD, STATEMENT
from booking.stock.limits import fingerprint
from festivals.prices import ZERO
from tenants.context import current_restaurant

_SUMS = ("in", "out", "amount")
_LONGEST = 600  # of a line's words
_SUMMARY = re.compile(
    r"(?:grand |sub ?|opening |closing |beginning |ending |ledger |available )?"
    r"(?:totals?|balance|jumlah|baki)\b|[合总小][计計]"
)
_CURRENCY = re.compile(r"\b(?:myr|rm|sgd|usd|eur|gbp|aud|hkd|cny|jpy|thb|idr)\b")
_KEPT_AS_TEXT = re.compile(r"""^="(.*)"$|^'(.*)""", re.DOTALL)  # how banks stop Excel's changes


@dataclass
class Reading:
    credits: list[Credit] = field(default_factory=list)
    outgoing: int = 0
    problems: list[Finding] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # sentences for staff


@dataclass
class _Line:
    place: Place
    date: str
    words: str
    amount: Decimal
    way: int  # 1 in, -1 out, 0 if nothing says
    balance: str


def read_statement(content: bytes, answers: Answers, *, encoding: str = "") -> Reading:
    reading = Reading()
    try:
        sheets = read_sheets(content, STATEMENT, answers, encoding=encoding)
        for sheet, starts in zip(sheets, _headings(sheets), strict=True):
            if starts:
                name = sheet.name if len(sheets) > 1 else ""
                _SheetReader(name, answers, reading).read(sheet.rows, starts)
            else:
                message = _("The sheet “%(name)s” has no headings.")
                reading.unread.append(message % {"name": sheet.name})
    except* Unreadable as faults:
        reading.problems += (Finding.of(x) for x in faults.exceptions if isinstance(x, Unreadable))
    # One sheet may repeat another's lines, as two statements may.
    once = {credit.key: credit for credit in reversed(reading.credits)}
    kept = [credit for credit in reading.credits if once[credit.key] is credit]
    reading.credits = [] if reading.problems else kept
    reading.unread = list(dict.fromkeys(reading.unread))
    return reading


def _headings(sheets: list[Sheet]) -> list[list[int]]:
    """Where each sheet has them. The account's own rows above may look like headings too."""
    found = [[n for n, row in enumerate(each.rows) if _is_heading(row[1])] for each in sheets]
    if any(found):
        return found
    for sheet in sheets:
        rows = [cells for _number, cells in sheet.rows]
        named = filter(STATEMENT.is_heading, rows[:50])
        if first := next(named, None) or shaped_like_headings(rows):
            return [[n for n, row in enumerate(x.rows) if row[1] == first] for x in sheets]
    raise Unreadable(
        _("No row of headings was found. One row must name the columns: Date, Description, Credit…")
    )


def _is_heading(cells: Cells) -> bool:
    if any(cell[:1].isdigit() for cell in cells):
        return False
    columns = {STATEMENT.column_of(cell[:60]) for cell in cells}
    return {"date", "words"} <= columns and bool(columns & {"in", "amount"})


class _SheetReader:
    def __init__(self, name: str, answers: Answers, reading: Reading) -> None:
        self.name, self.answers, self.reading = name, answers, reading
        self.currency = current_restaurant().currency
        self.lines: list[_Line] = []
        self.open: _Line | None = None  # the one that the next row may carry on

    def read(self, rows: Rows, starts: list[int]) -> None:
        for _number, cells in rows[: starts[0]]:
            if "currency" in (text := folded(" ".join(cells))):
                self._require_currency(text.partition("currency")[2])
        for start, end in pairwise([*starts, len(rows)]):
            below = [(n, list(map(_unwrapped, cells))) for n, cells in rows[start + 1 : end]]
            layout = self._layout(rows[start][1], [cells for _number, cells in below])
            for number, cells in below:
                place = Place(self.name, number)
                try:
                    self._read_row(place, layout, cells)
                except Unreadable as fault:
                    self.reading.problems.append(Finding.of(fault, place))
        self._settle_unmarked()
        dates = read_dates([*{x.date: 0 for x in self.lines}], localdate(), self.answers)
        seen = Counter[str]()
        for line in self.lines:
            if line.way < 0:
                self.reading.outgoing += 1
            elif line.date in dates:
                self.reading.credits.append(_credit(line, dates[line.date], seen))
            else:
                undated = Unreadable(_("“%(value)s” is not a date."), value=line.date)
                self.reading.problems.append(Finding.of(undated, line.place))

    def _layout(self, headings: Cells, below: list[list[str]]) -> Layout:
        full = [cells[: len(headings)] for cells in below if sum(map(bool, cells)) > 2]
        layout = STATEMENT.layout(headings, full, self.answers)
        at = layout.positions
        if not at.keys() & {"in", "amount"}:
            message = _("No column is %(column)s. Say which one is, or add it.")
            raise Unreadable(message, column=STATEMENT.columns["in"].title.for_staff())
        self._require_currency(" ".join(map(layout.heading, _SUMS)))
        for n in at["words"] if "in" not in at and "direction" not in at else ():
            # “Type” may hold DuitNow and GIRO, or Credit and Debit.
            held = [cells[n] for cells in full if n < len(cells) and cells[n]]
            if held and all(map(_way, held)):
                at["direction"] = [n]
        self.reading.unread += (_("The column “%(name)s”.") % {"name": x} for x in layout.unread)
        return layout

    def _require_currency(self, text: str) -> None:
        named = {"MYR" if x == "rm" else x.upper() for x in _CURRENCY.findall(folded(text))}
        if named and self.currency not in named:
            message = _("The statement is in %(theirs)s, and the restaurant takes %(ours)s.")
            raise Unreadable(message, theirs=min(named), ours=self.currency)

    def _read_row(self, place: Place, layout: Layout, cells: list[str]) -> None:
        values, width = layout.values(cells), len(layout.headings)
        date, words = values.get("date", "").partition("\n")[0], values.get("words", "")
        first = folded(next(filter(None, cells), ""))
        has_sum = any(not is_nothing(values.get(column, "")) for column in _SUMS)
        above, self.open = self.open, None
        if _SUMMARY.match(first) and not (above and not has_sum and values.keys() == {"words"}):
            return
        if not has_sum and not any(cells[width:]):
            if above and words and not date:  # OCBC gives the payer a row of their own
                above.words, self.open = f"{above.words}\n{words}"[:_LONGEST], above
            return
        if date[:1].isalpha() and not (words or any(map(str.isdigit, date))):  # a label
            self.reading.unread.append(f"{place}: “{' '.join(filter(None, cells))[:60]}”.")
            return
        if any(cells[width:]):
            if width - 1 not in layout.positions["words"]:
                raise Unreadable(
                    _("It has more cells than there are headings. Is a comma unquoted?")
                )
            words = "\n".join([words, *cells[width:]])
        self._require_currency(values.get("currency", ""))
        amount, way = self._money(values)
        if amount and (date or words):  # with neither, it is a total
            date = date or (self.lines[-1].date if self.lines else "")
            self.open = _Line(place, date, words[:_LONGEST], amount, way, values.get("balance", ""))
            self.lines.append(self.open)

    def _money(self, values: dict[str, str]) -> tuple[Decimal, int]:
        (came, mark), (went, _mark), (either, way) = (
            read_money(values.get(column, ""), self.currency) for column in _SUMS
        )
        if came and went:
            if "date" in values:
                raise Unreadable(_("It has both money in and money out."))
            return ZERO, 0
        if came or went:
            return came or went, -1 if went or mark < 0 else 1
        if "direction" not in values:
            return either, way
        if not (said := _way(values["direction"])):
            message = _("“%(value)s” says neither in nor out.")
            raise Unreadable(message, value=values["direction"])
        return either, -1 if way < 0 else said

    def _settle_unmarked(self) -> None:
        """A sum with no sign is money in, unless the file gives a reason to doubt it."""
        unmarked = [line for line in self.lines if not line.way]
        ways = {line.way for line in self.lines}
        way = 1
        if unmarked and ways != {0, -1} and (1 in ways or self._balance_falls()):
            text = _("%(row)s has a sum with no sign. Which way did such sums go?")
            options = {"in": _("All are money in"), "out": _("All are money out")}
            question = Question("signs", "signs", text % {"row": unmarked[0].place}, options)
            way = 1 if self.answers.ask(question) == "in" else -1
        for line in unmarked:
            line.way = way

    def _balance_falls(self) -> bool:
        """Whether some line lowers the balance by its sum, whichever end the statement starts."""
        try:
            after = [read_money(x.balance.partition("\n")[0], self.currency) for x in self.lines]
        except Unreadable:
            return False
        steps = [
            (x.amount, n * (mark or 1)) for x, (n, mark) in zip(self.lines, after, strict=True)
        ]
        orders = (list(pairwise(steps)), list(pairwise(reversed(steps))))
        moves = [[(new - old, amount) for (_a, old), (amount, new) in each] for each in orders]
        fitting = max(moves, key=lambda x: sum((abs(by) == n) + (by == n) / 4 for by, n in x))
        return any(by == -amount for by, amount in fitting)


def _unwrapped(cell: str) -> str:
    found = _KEPT_AS_TEXT.match(cell)
    return (found[1] or found[2] or "").strip() if found else cell


def _way(cell: str) -> int:
    text = folded(cell)
    return 1 if re.fullmatch(INWARD, text) else -1 if re.fullmatch(OUTWARD, text) else 0


def _credit(line: _Line, date: dt.date, seen: Counter[str]) -> Credit:
    """Two lines can be identical and both real, so the key counts which of them this is."""
    words = " ".join("".join(x if x.isprintable() else " " for x in line.words).split())
    # Excel drops a number's leading zeros, and staff may move columns.
    spelled = " ".join(sorted(filter(None, (bare(x).lstrip("0") for x in words.split()))))
    same = f"{date} {line.amount:.2f} {spelled}"
    seen[same] += 1
    key = fingerprint(f"line {same} {seen[same]}")
    return Credit(key, line.place.sheet, line.place.row, date, line.amount, words)
