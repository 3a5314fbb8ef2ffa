"""Finding bookings in a payer's words. Each kind of clue is looked up in an index of its own."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from itertools import combinations, pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from booking.desk.pinyin import spelled
from booking.guests.references import END_LENGTH
from booking.models import Reservation
from festivals.typed.names import TITLES

_TOO_COMMON = 40  # so many bookings share a pair of words that it says nothing
_NOT_NAMES = {"SDN", "BHD", "PTE", "LTD", "BIN", "BINTI", "FAMILY"}
_PHONE_DIGITS = 8


class Clue(StrEnum):
    NAMED = "named"  # by staff
    REFERENCE = "reference"  # its whole ending, as a word or after its prefix
    NEARLY = "nearly"  # after its prefix, cut short or with a slip; or whole inside another word
    RESEMBLES = "resembles"  # a word that is one slip from its ending
    PHONE = "phone"
    NAME = "name"
    PART_OF_NAME = "partOfName"
    SUM = "sum"
    RECEIPT = "receipt"  # one was sent at about that time
    BOOKED = "booked"  # on that day or the day before


def words_of(text: str) -> list[str]:
    """In capitals, without accents, and with Chinese in pinyin."""
    if not text.isascii():
        text = re.sub("[\u4e00-\u9fff]+", lambda found: f" {spelled(found[0])}", text)
        marked = unicodedata.normalize("NFKD", text)
        text = "".join(x for x in marked if unicodedata.category(x) not in ("Mn", "Cf"))
    return re.findall("[A-Z0-9]+", text.upper())


class References:
    def __init__(self, bookings: Iterable[Reservation], codes: Collection[str]) -> None:
        """`codes` are those of every festival, since an old reference may end as a new one does."""
        self.by_end: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.by_part: dict[str, set[str]] = defaultdict(set)
        letters = set()
        for booking in bookings:
            start, *_code, end = booking.reference.split("-")
            letters.add(start)
            self.by_end[end].append((booking.pk, "".join(_code)))
            for part in (*_shortened(end), end[:3]):
                self.by_part[part].add(end)
        self.code = re.compile("|".join(map(re.escape, sorted(codes, key=len)[::-1])) or "(?!)")
        self.lettered = re.compile(rf"(?:{'|'.join(map(re.escape, letters))})(\w{{{END_LENGTH}}})")

    def in_words(self, words: list[str]) -> dict[int, Clue]:
        text, found = "".join(words), dict[int, Clue]()
        prefixed = [(x[0], text[x.end() :][: END_LENGTH + 1]) for x in self.code.finditer(text)]
        for code, rest in prefixed:
            found |= dict.fromkeys(self._ending(rest[:END_LENGTH], code), Clue.REFERENCE)
        claimed = {rest[:END_LENGTH] for _code, rest in prefixed}
        for end in set(self._whole(words)) - claimed:
            found |= dict.fromkeys(self._ending(end), Clue.REFERENCE)
        if found:
            return found
        for word in words:
            if END_LENGTH - 1 <= len(word) <= END_LENGTH + 1 and not word.isdigit():
                for end in self._near(word):
                    found |= dict.fromkeys(self._ending(end), Clue.RESEMBLES)
        for n in range(len(text) - END_LENGTH + 1):
            if (end := text[n : n + END_LENGTH]) in self.by_end and not end.isdigit():
                found |= dict.fromkeys(self._ending(end), Clue.NEARLY)
        for code, rest in prefixed:
            near = set().union(*(self._near(rest[:n]) for n in range(END_LENGTH - 1, 7)))
            for end in near or self.by_part.get(rest[:3], set()):
                found |= dict.fromkeys(self._ending(end, code), Clue.NEARLY)
        return found

    def _ending(self, end: str, code: str = "") -> list[int]:
        return [pk for pk, own in self.by_end.get(end, ()) if code in ("", own)]

    def _whole(self, words: list[str]) -> Iterator[str]:
        """Five characters that stand alone, though perhaps spaced out."""
        for n, word in enumerate(words):
            if found := self.lettered.fullmatch(word):
                yield found[1]
            joined = word
            for following in words[n + 1 : n + END_LENGTH]:
                if len(joined) >= END_LENGTH:
                    break
                joined += following
            # A date or a sum is spaced-out digits too.
            if joined == word or not joined.removeprefix("RM").isdigit():
                yield joined

    def _near(self, word: str) -> set[str]:
        parts = (word, *_shortened(word))
        ends = {end for part in parts if len(part) > 3 for end in self.by_part.get(part, ())}
        ends |= self.by_end.keys() & parts
        return {end for end in ends if OSA.distance(word, end) <= 1}


def _shortened(word: str) -> list[str]:
    return [word[:n] + word[n + 1 :] for n in range(len(word))]


class People:
    def __init__(self) -> None:
        self.by_phone: dict[str, set[int]] = defaultdict(set)
        self.by_words: dict[frozenset[str], list[tuple[int, list[str]]]] = defaultdict(list)

    def add(self, pk: int, name: str, phone: str = "") -> None:
        if phone:
            self.by_phone[phone[-_PHONE_DIGITS:]].add(pk)
        words = [x for x in words_of(TITLES.sub(" ", name)) if x not in _NOT_NAMES][:6]
        # Tan Mei Ling may also be Meiling Tan, or TANMEILING.
        keys = [*combinations(words, 2), ["".join(words)], [*words[:1], "".join(words[1:])]]
        for key in set(map(frozenset, keys)) if words else ():
            self.by_words[key].append((pk, words))

    def in_words(self, words: list[str]) -> Iterator[tuple[int, Clue]]:
        text, present = "".join(words), set(words)
        for digits in re.findall(rf"\d{{{_PHONE_DIGITS},}}", text):
            for n in range(len(digits) - _PHONE_DIGITS + 1):
                for pk in self.by_phone.get(digits[n : n + _PHONE_DIGITS], ()):
                    yield pk, Clue.PHONE
        for key in {*map(frozenset, pairwise(words)), *(frozenset([word]) for word in words)}:
            sharing = self.by_words.get(key, [])
            for pk, name in sharing if len(sharing) < _TOO_COMMON else ():
                if len(name) > 1 and _says(name, present, text):
                    yield pk, Clue.NAME
                else:
                    yield pk, Clue.PART_OF_NAME


def _says(name: list[str], present: set[str], text: str) -> bool:
    """In any order, run together, or with the little that a bank cuts off."""
    if present.issuperset(name) or {name[0], "".join(name[1:])} <= present:
        return True
    begun = any(word.startswith(name[0]) for word in present)  # Ng is no part of Wong
    return begun and bool(fuzz.partial_ratio("".join(name), text, score_cutoff=92))
