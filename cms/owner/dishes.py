"""Reading a list of dishes as it is pasted from a menu, a spreadsheet or a chat."""

import re
from collections.abc import Iterable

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
_DIVIDER = re.compile(r"\s*[|｜\t]\s*")
# A Chinese name may start with letters or digits that touch it, as in XO酱 or 8头鲍鱼.
_CHINESE_RUN = re.compile(
    f"(?:(?<![A-Za-z0-9])[A-Z0-9]{{1,3}})?[「『《【]?[{_HAN}](?:.*[{_HAN}])?[）」』》】！。]*"
)
_LOOSE_ENDS = " -–—/:：,，·"


def read_dishes(pasted: str) -> list[Text]:
    """One dish a line, in either language or both, or the two languages on lines of their own."""
    lines = (line for line in map(_bare, pasted.splitlines()) if any(map(str.isalnum, line)))
    dishes = [dish for dish in map(_read_line, lines) if dish]
    english, chinese = [d.en for d in dishes if not d.zh], [d.zh for d in dishes if not d.en]
    if len(english) == len(chinese) == len(dishes) / 2 and "|" not in pasted:
        return [Text(*pair) for pair in zip(english, chinese, strict=True)]
    return dishes


def dishes_text(dishes: Iterable[Text]) -> str:
    """What `read_dishes` reads back as the same dishes."""
    return "\n".join(f"{dish.en} | {dish.zh}".strip() for dish in dishes)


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
