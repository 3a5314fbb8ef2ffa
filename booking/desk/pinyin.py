"""From typed pinyin to a pattern for the characters that it may spell.

Turning the query into characters, rather than each name into letters, stores nothing and finds
every reading of a character: 曾 is Zeng as a surname and ceng as a word.
"""

import json
import sys
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

_COMMON = range(0x4E00, 0xA000)
_LONGEST_SYLLABLE = 6
_MOST_SYLLABLES = 4
# Those that are read otherwise as words.
_SURNAMES = {"zeng": "曾", "ou": "区區", "shan": "单單", "qiu": "仇", "xie": "解", "zha": "查"}


def _readings() -> dict[int, list[str]]:
    """The commonest first. From pypinyin's file, as importing it loads its phrases too."""
    file = distribution("pypinyin").locate_file("pypinyin/pinyin_dict.json")
    listed = json.loads(Path(str(file)).read_bytes())
    return {int(code): each.split(",") for code, each in listed.items() if int(code) in _COMMON}


@cache
def _syllables() -> dict[int, str]:
    usual = {code: sys.intern(_toneless(each[0]) + " ") for code, each in _readings().items()}
    return usual | {ord(each): f"{name} " for name, those in _SURNAMES.items() for each in those}


def spelled(name: str) -> str:
    """With its characters in pinyin, for putting names in order."""
    return name if name.isascii() else name.translate(_syllables())


@cache
def _characters() -> dict[str, str]:
    """By toneless syllable."""
    found: dict[str, set[str]] = {}
    for code, readings in _readings().items():
        for reading in readings:
            marked = unicodedata.normalize("NFD", reading)
            for spelling in (marked, marked.replace("u\u0308", "v")):  # 吕 is typed lu or lv
                found.setdefault(_toneless(spelling), set()).add(chr(code))
    return {syllable: "".join(sorted(each)) for syllable, each in found.items() if syllable}


def _toneless(word: str) -> str:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode().lower()


def pattern_for(word: str) -> str:
    """A regular expression, or nothing. After a whole syllable, the last may be half typed."""
    return _pattern(_toneless(word).replace("'", ""), 0) if word else ""


@lru_cache(maxsize=256)
def _pattern(letters: str, syllables: int) -> str:
    known = _characters()
    if syllables == _MOST_SYLLABLES or not letters:
        return ""
    last = known.get(letters, "")
    if syllables:
        last = "".join(each for syllable, each in known.items() if syllable.startswith(letters))
    ways = [f"[{last}]"] if last else []
    for length in range(2, min(len(letters), _LONGEST_SYLLABLE + 1)):
        if letters[:length] in known and (rest := _pattern(letters[length:], syllables + 1)):
            ways.append(f"[{known[letters[:length]]}]{rest}")
    return f"(?:{'|'.join(ways)})" if ways else ""
