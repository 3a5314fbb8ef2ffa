"""Finding a few words in a few texts. Chinese has no spaces, so it is matched by substring."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import pairwise
from typing import TypeVar

Thing = TypeVar("Thing")

_HAN = "\u3400-\u9fff"
_RUNS = re.compile(f"[{_HAN}]+|[^\\W_{_HAN}]+")
_CHINESE = re.compile(f"[{_HAN}]")
_FILLER = re.compile(
    r"\b(?:a|an|and|any|are|at|be|can|do|does|for|get|have|how|i|in|is|it|menus?|my|of|on|or|our"
    r"|please|sets?|the|there|to|we|what|when|which|with|you|your)\b"
    "|请问|可以|有没有|你们|我们|套餐|怎么|什么|[的吗呢有是我]"
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|e?s)$")


def is_chinese(text: str) -> bool:
    return bool(_CHINESE.search(text))


def searchable(*texts: object) -> str:
    plain = unicodedata.normalize("NFKC", " ".join(map(str, texts))).casefold()
    return f" {' '.join(_RUNS.findall(plain))} "


def best_matches[Thing](query: str, texts: Mapping[Thing, str], *, share: float = 1) -> list[Thing]:
    """Those with at least this share of the best score, best first. A rare word counts for more.

    The texts come from `searchable`. A query with no word of substance matches them all.
    """
    terms = _terms(query)
    if not terms:
        return list(texts)
    scores = dict.fromkeys(texts, 0.0)
    for term in terms:
        found = [thing for thing, text in texts.items() if term in text]
        for thing in found:
            scores[thing] += 1 + 1 / len(found)
    enough = max(scores.values(), default=0) * share
    matches = [thing for thing, score in scores.items() if score and score >= enough]
    return sorted(matches, key=lambda thing: -scores[thing])


def share_found(query: str, text: str) -> float:
    """How many of the query's words of substance the text has, from 0 to 1."""
    terms = _terms(query, phrases=False)
    return sum(term in text for term in terms) / len(terms) if terms else 0


def has_every_word(query: str, text: str) -> bool:
    return all(term in text for term in _terms(query, phrases=False))


def _terms(query: str, *, phrases: bool = True) -> list[str]:
    runs = _FILLER.sub(" ", searchable(query)).split()
    words = [run for run in runs if not is_chinese(run)]
    terms = [_ENDING.sub("", word) if len(word) > 2 else f" {word} " for word in words]
    terms += [f" {first} {second}" for first, second in pairwise(words) if phrases]
    for run in filter(is_chinese, runs):
        terms += ["".join(pair) for pair in pairwise(run)] or [run]
    return list(dict.fromkeys(terms))
