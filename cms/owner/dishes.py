"""Reading a list of dishes as it is pasted from a menu, a spreadsheet or a chat."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, groupby
from typing import NamedTuple

from festivals.text import Text

_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_CHINESE = re.compile(f"[{_HAN}]")
# Word pastes its bullets as private-use characters; chats number with keycaps.
_BULLET = re.compile(
    r"^(?:[-–—•·*~■-◿✅✓✔➢➤①-⑳❶-➓🔟\uf000-\uf0ff]\ufe0f?|\d\ufe0f?\u20e3"
    r"|[(（]?\d{1,2}(?:[.．)）、](?!\d)| [-–] (?!\d))|[一二三四五六七八九十]+、)\s*"
)
_BOLD = re.compile(r"(?<![A-Za-z0-9])\*([^\s*][^*]*)(?<!\s)\*")
_UNSEEN = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
_BAR = re.compile("[|｜]")
_DIVIDER = re.compile(r"\s*[|｜\t]\s*")
# A Chinese name may start with letters or digits that touch it, as in XO酱 or 8头鲍鱼.
_CHINESE_RUN = re.compile(
    f"(?:(?<![A-Za-z0-9])[A-Z0-9]{{1,3}})?[「『《【]?[{_HAN}](?:.*[{_HAN}])?[）」』》】！。]*"
)
_LOOSE_ENDS = " -–—/:：,，·"
_HEADING = re.compile(
    r"[:：]$|\bmenu\b|\bset\b(?:\W*$|\W+(?:for|\w{1,2})\b)|套餐|菜[单單]", re.IGNORECASE
)


class Unpaired(ValueError):
    """The two languages are on lines of their own, but which goes with which is unclear."""

    def __init__(self, lines: Sequence[Text]) -> None:
        self.first = str(lines[0])[:30]
        self.english, self.chinese = _counts(lines)


class _Line(NamedTuple):
    text: str
    dish: Text

    @property
    def is_half(self) -> bool:
        """A bar says that a dish in one language is meant so."""
        return not all(self.dish) and not _BAR.search(self.text)


def read_dishes(pasted: str) -> list[Text]:
    """One dish a line, in either language or both, or the two languages on lines of their own."""
    texts = (text for text in map(_bare, pasted.splitlines()) if any(map(str.isalnum, text)))
    lines = [_Line(text, dish) for text in texts if (dish := _read_line(text))]
    below = list(dropwhile(_is_heading, lines))
    if not _is_in_halves(below):
        return [line.dish for line in lines]
    dishes = []
    for halves, group in groupby(below, lambda line: line.is_half):
        run = [line.dish for line in group]
        dishes += _paired(run) if halves else run
    return dishes


def dishes_text(dishes: Iterable[Text]) -> str:
    """What `read_dishes` reads back as the same dishes."""
    return "\n".join(f"{dish.en} | {dish.zh}".strip() for dish in dishes)


def _is_heading(line: _Line) -> bool:
    return bool(_HEADING.search(line.text)) and not _BAR.search(line.text)


def _counts(halves: Sequence[Text]) -> tuple[int, int]:
    english = sum(bool(half.en) for half in halves)
    return english, len(halves) - english


def _is_in_halves(lines: Sequence[_Line]) -> bool:
    """Most lines are in one language, and about as many in each: not just a few untranslated."""
    fewer, more = sorted(_counts([line.dish for line in lines if line.is_half]))
    whole = sum(not (line.is_half or _BAR.search(line.text)) for line in lines)
    return fewer + more > whole and 2 * fewer >= more


def _paired(halves: Sequence[Text]) -> list[Text]:
    """The languages take turns, or all of one comes before all of the other."""
    middle = len(halves) // 2
    for firsts, seconds in ((halves[::2], halves[1::2]), (halves[:middle], halves[middle:])):
        for english, chinese in ((firsts, seconds), (seconds, firsts)):
            if _counts(english) == _counts(chinese)[::-1] == (middle, 0):
                return [Text(a.en, b.zh) for a, b in zip(english, chinese, strict=True)]
    raise Unpaired(halves)


def _bare(line: str) -> str:
    return _BULLET.sub("", _BOLD.sub(r"\1", _UNSEEN.sub("", line)).strip())


def _read_line(line: str) -> Text:
    parts = [" ".join(part.split()) for part in _DIVIDER.split(line)]
    if len(parts) > 1:
        parts = [part for part in parts if not part.isdigit()]  # a spreadsheet's numbering
        if len(parts) == 2 and all(parts) and not _CHINESE.search(parts[0]):
            return Text(*parts)
        chinese = [part for part in parts if _CHINESE.search(part)][-1:]
        return Text(" ".join(p for p in parts if p and p not in chinese), "".join(chinese))
    line = parts[0]
    run = _CHINESE_RUN.search(line)
    if run is None:
        return Text(line, "")
    zh, before, after = run.group(), line[: run.start()], line[run.end() :]
    if zh.count("(") > zh.count(")") and after.startswith(")"):
        zh, after = f"{zh})", after[1:]
    if before.endswith(("(", "（")):
        before, after, zh = before[:-1], after.removeprefix(")"), zh.removesuffix("）")
    en = f"{before.strip(_LOOSE_ENDS)} {after.strip(_LOOSE_ENDS)}".strip()
    return Text(re.sub(r"^[(（]([^()]*)[)）]$", r"\1", en), zh)
