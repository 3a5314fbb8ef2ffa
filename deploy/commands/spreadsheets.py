"""What the commands that read a spreadsheet share."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from booking.spreadsheets.reader.problems import Finding
from booking.spreadsheets.reader.questions import Answers
from booking.spreadsheets.reader.sheets import MOST_BYTES
from deploy.runtime.installation import OperatorError
from tenants.models import Restaurant


def restaurant_called(slug: str) -> Restaurant:
    restaurant = Restaurant.objects.filter(slug=slug, ready=True).first()
    if restaurant is None:
        raise OperatorError(f"There is no restaurant called {slug}.")
    return restaurant


def content_of(file: Path) -> bytes:
    """Enough of it for the reader to refuse one that is too large."""
    with file.open("rb") as opened:
        return opened.read(MOST_BYTES + 1)


def answers_from(maps: list[str]) -> Answers:
    return Answers(typed=dict(map(_meaning, maps)))


def print_problems(found: list[Finding], *, as_json: bool) -> None:
    problems = [replace(each, message=each.message + _how_to_answer(each)) for each in found]
    if as_json:
        errors = [problem.as_json() for problem in problems]
        print(json.dumps({"ok": False, "errors": errors}, ensure_ascii=False))
        return
    for each in problems:
        print(f"{each.place.words if each.place else 'reunion'}: {each.message}", file=sys.stderr)


def _meaning(option: str) -> tuple[str, str]:
    words, _equals, meaning = option.rpartition("=")
    if not (words.strip() and meaning.strip()):
        raise OperatorError(f'Write --map as "WORDS=MEANING", such as "Set A=8a", not "{option}".')
    return words, meaning.strip()


def _how_to_answer(problem: Finding) -> str:
    if not (question := problem.question):
        return ""
    if question.kind == "encoding":
        return " " + "; ".join(f"--encoding {key}: {x}" for key, x in question.options.items())
    for_all = " or --changed keep|update" if question.details.get("covered") else ""
    return f' Answer with --map "{question.words}={"|".join(question.options)}"{for_all}.'
