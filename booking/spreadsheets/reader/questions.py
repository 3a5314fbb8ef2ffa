"""What staff have answered: for this file, on the command line, or for an earlier file."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from booking.spreadsheets.models import Meaning
from booking.spreadsheets.reader.cells import bare, folded
from booking.spreadsheets.reader.problems import Question, Unanswered
from booking.stock.limits import fingerprint

Given = Mapping[str, Mapping[str, str]]  # a question's kind → its `key_of` words → an option
Answered = Sequence[tuple[dict[str, Any], str]]  # questions as a preview keeps them, and answers
Spelling = Callable[[str], str | None]  # from another way of writing an option to its key


def key_of(words: str) -> str:
    return folded(words[:200])[:200].replace("\0", "")


class Answers:
    """For one reading of one file. `asked` is then what a preview shows."""

    def __init__(self, given: Given | None = None, typed: Mapping[str, str] | None = None) -> None:
        self.given = given or {}
        self.typed = {key_of(words): meaning for words, meaning in (typed or {}).items()}
        self.unused = set(self.typed)
        self.asked: dict[tuple[str, str], tuple[Question, str]] = {}
        self._remembered = cache(_remembered)

    def ask(self, question: Question, spelling: Spelling | None = None) -> str:
        """The answer, or `Unanswered`."""
        if answer := self.said(question, spelling) or self.show(question, question.usual):
            return answer
        raise Unanswered(question)

    def said(self, question: Question, spelling: Spelling | None = None) -> str:
        """What staff have said, if anything. Only then is the question shown."""
        words = key_of(question.words)
        answer = self._typed(question, words, spelling)
        answer = answer or self.given.get(question.kind, {}).get(words, "")
        if not answer and (before := self._remembered(question.scope).get(question.kind)):
            answer = before.get(fingerprint(words), "")
        return self.show(question, answer) if answer in question.options else ""

    def show(self, question: Question, answer: str) -> str:
        key = question.kind, key_of(question.words)
        if key not in self.asked or (self.asked[key][1] and not answer):
            self.asked[key] = question, answer
        return answer

    def _typed(self, question: Question, words: str, spelling: Spelling | None) -> str:
        if not (meaning := self.typed.get(words)):
            return ""
        options = question.options.items()
        fitting = (key for key, label in options if bare(meaning) in (bare(key), bare(label)))
        answer = next(fitting, None) or (spelling and spelling(meaning)) or ""
        if answer not in question.options:
            return ""
        self.unused.discard(words)
        return answer


def remember(scope: str, kind: str, words: str, answer: str) -> None:
    hashed = fingerprint(key_of(words))
    Meaning.objects.update_or_create({"answer": answer}, scope=scope, kind=kind, words=hashed)


def with_answers(given: Given, answered: Answered) -> Given:
    joined = {kind: dict(answers) for kind, answers in given.items()}
    for question, answer in answered:
        joined.setdefault(question["kind"], {})[key_of(question["words"])] = answer
    return joined


def remember_all(answered: Answered) -> None:
    for question, answer in answered:
        if question["scope"]:
            remember(question["scope"], question["kind"], question["words"], answer)


def _remembered(scope: str) -> Given:
    found: dict[str, dict[str, str]] = {}
    for each in Meaning.objects.filter(scope=scope) if scope else ():
        found.setdefault(each.kind, {})[each.words] = each.answer
    return found
