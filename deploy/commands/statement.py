"""`reunion statement`."""

import json
import sys
from pathlib import Path
from typing import Any

from booking.actors import Actor, Channel
from booking.models import Reservation
from booking.spreadsheets.reader.problems import Finding
from booking.spreadsheets.reader.questions import Answers
from booking.statements.matching import Item, Verdict, plan_for
from booking.statements.reading import read_statement
from booking.statements.recording import record_matches
from deploy.commands.spreadsheets import answers_from, content_of, print_problems, restaurant_called
from deploy.runtime.installation import OperatorError
from tenants.context import entered

_ACTOR = Actor(Channel.DESK, name="reunion statement")

type Groups = dict[str, list[dict[str, Any]]]


def run(
    *, slug: str, file: Path, maps: list[str], encoding: str, dry_run: bool, as_json: bool
) -> None:
    try:
        answers, content = answers_from(maps), content_of(file)
        with entered(restaurant_called(slug)):
            groups, problems = _matched(content, answers, encoding, dry_run)
    except (OperatorError, OSError) as problem:
        groups, problems = {}, [Finding(None, str(problem))]
    if problems:
        print_problems(problems, as_json=as_json)
        sys.exit(1)
    if as_json:
        print(json.dumps({"ok": True} | groups, ensure_ascii=False))
        return
    for each in groups["unsure"]:
        print(f"row {each['row']}: perhaps {' or '.join(each['references'])}")
    matched, unsure, unmatched = map(len, groups.values())
    done = "Would match" if dry_run else "Matched"
    print(f"{done} {matched:,} lines. Unsure: {unsure:,}. Unmatched: {unmatched:,}.")


def _matched(
    content: bytes, answers: Answers, encoding: str, dry_run: bool
) -> tuple[Groups, list[Finding]]:
    reading = read_statement(content, answers, encoding=encoding)
    for sentence in reading.unread:
        print(f"Not read: {sentence}", file=sys.stderr)
    plan = plan_for(reading.credits, Reservation.objects.all())
    sure = [(item.credit, item.suggestions[0].match) for item in plan.having(Verdict.SURE)]
    refused = record_matches([] if dry_run else sure, seen_at=plan.seen_at, actor=_ACTOR)
    groups: Groups = {"matched": [], "unsure": [], "unmatched": []}
    for item in plan.items:
        if item.verdict != Verdict.RECORDED:
            group, more = _said(item, refused=item.credit.key in refused)
            sheet = {"sheet": item.credit.sheet} if item.credit.sheet else {}
            groups[group].append(sheet | {"row": item.credit.row} | more)
    return groups, reading.problems


def _said(item: Item, *, refused: bool) -> tuple[str, dict[str, Any]]:
    references = list(dict.fromkeys(each.reference for each in item.suggestions))
    if item.verdict == Verdict.SURE and not refused:
        known = {"recordedAlready": True} if item.suggestions[0].match.payment_id else {}
        return "matched", {
            "reference": references[0],
            "amount": f"{item.credit.amount:.2f}",
        } | known
    return ("unsure", {"references": references}) if references else ("unmatched", {})
