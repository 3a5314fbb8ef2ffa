"""A statement sent through the admin. A worker reads it, and enters what staff confirm."""

import datetime as dt
import logging
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import translation
from django.utils.timezone import now
from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from booking.actors import Actor, Channel
from booking.models import BankLine, Reservation, Statement
from booking.spreadsheets.reader.questions import Answers, remember_all, with_answers
from booking.spreadsheets.uploads import MOST_SHOWN, storable
from booking.statements.matching import Plan, Verdict, plan_for
from booking.statements.reading import read_statement
from booking.statements.recording import record_matches
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue
from tenants.jobs.running import current_job
from tenants.versions import refresh_restaurant

logger = logging.getLogger(__name__)

State = Statement.State

KEPT = dt.timedelta(days=7)
_PLAN = TypeAdapter(Plan)
_MOST_ATTEMPTS = 2  # a worker may be restarted, but a file must not keep killing it


def plan_of(statement: Statement) -> Plan:
    return _PLAN.validate_python(statement.plan) if statement.plan else Plan(now(), [])


@transaction.atomic
def begin(statement: Statement) -> None:
    statement.save()
    enqueue(work_on, statement_id=statement.pk, version=0)
    enqueue(forget, due=now() + KEPT, statement_id=statement.pk)


@transaction.atomic
def go_on(
    statement: Statement,
    version: int,
    *,
    ticked: Mapping[str, str] | None = None,
    record: bool = False,
    named: Mapping[str, str] | None = None,
    answered: Sequence[tuple[dict[str, Any], str]] = (),
    by: str = "",
) -> bool:
    """Keep these choices, by their lines' keys, perhaps record what is ticked, and look again.

    False, with nothing done, unless they were made from the plan as it still stands. A new answer
    changes what the lines are, so it outdates them too.
    """
    waiting = _as_seen(statement, version)
    meanings = with_answers(statement.meanings, answered)
    typed = {key: text for key, text in (statement.named | dict(named or {})).items() if text}
    moved = {"state": State.WORKING, "percent": 0, "version": F("version") + 1}
    chosen = statement.ticked | dict(ticked or {})
    if not waiting.update(meanings=meanings, named=typed, ticked=chosen, **moved):
        return False
    remember_all(answered)
    record = record and not answered
    enqueue(work_on, statement_id=statement.pk, version=version + 1, record=record, by=by)
    return True


def look_again() -> None:
    """After a match is undone, its line is back among those to be matched."""
    for statement in Statement.objects.filter(state=State.READY).defer("content", "plan"):
        go_on(statement, statement.version)


@transaction.atomic
def finish(statement: Statement, version: int) -> bool:
    """Delete the file. Of the lines that staff leave, keep a hash, to fold them away next time."""
    if not _as_seen(statement, version).delete()[0]:
        return False
    left = plan_of(statement).having(Verdict.POSSIBLE, Verdict.UNMATCHED)
    hashes = (BankLine(key=item.credit.key) for item in left)
    BankLine.objects.bulk_create(hashes, ignore_conflicts=True, batch_size=2000)
    return True


def _as_seen(statement: Statement, version: int) -> QuerySet[Statement]:
    return Statement.objects.filter(pk=statement.pk, version=version).exclude(state=State.WORKING)


@job("statement.match", Lane.LONG, seconds=900)
def work_on(*, statement_id: int, version: int, record: bool = False, by: str = "") -> None:
    row = Statement.objects.filter(pk=statement_id, version=version, state=State.WORKING)
    for statement in row.all():
        with translation.override(statement.language):
            row.update(**_worked_on(statement, record, Actor(Channel.DESK, name=by)))


@job("statement.forget", Lane.LONG, seconds=90)
def forget(*, statement_id: int) -> None:
    Statement.objects.filter(pk=statement_id).delete()


def _worked_on(statement: Statement, record: bool, actor: Actor) -> dict[str, Any]:
    """Whatever goes wrong, someone is watching a progress bar and must be told."""
    if current_job().attempts <= _MOST_ATTEMPTS:
        try:
            refresh_restaurant()
            return _looked_at(statement, refused=_record(statement, actor) if record else {})
        except Exception:
            logger.exception("Statement %s could not be worked on", statement.pk)
    message = _("Reunion could not finish this statement. Check again: no line is counted twice.")
    return {"state": State.UNREAD, "plan": None, "reading": {"problems": [{"message": message}]}}


def _record(statement: Statement, actor: Actor) -> dict[str, str]:
    def tell(share: float) -> None:
        if int(100 * share) > statement.percent:
            statement.percent = int(100 * share)
            Statement.objects.filter(pk=statement.pk).update(percent=statement.percent)

    plan = plan_of(statement)
    # The others were judged by what the sure ones would leave due.
    items = sorted(plan.items, key=lambda item: item.verdict != Verdict.SURE)
    places = ((item, item.picked(statement.ticked)) for item in items)
    picked = [(item.credit, item.suggestions[n].match) for item, n in places if n is not None]
    refused = record_matches(picked, seen_at=plan.seen_at, actor=actor, progress=tell)
    # Neither a line that is refused nor one that is later undone may come back ticked.
    done = {credit.key for credit, _match in picked}
    left = {key: mark for key, mark in statement.ticked.items() if key not in done}
    named = {key: text for key, text in statement.named.items() if key not in done}
    Statement.objects.filter(pk=statement.pk).update(ticked=left, named=named)
    statement.named = named
    return {key: refusal.message.for_staff() for key, refusal in refused.items()}


def _looked_at(statement: Statement, *, refused: dict[str, str]) -> dict[str, Any]:
    answers = Answers(statement.meanings)
    reading = read_statement(bytes(statement.content), answers)
    said = {
        "questions": [
            vars(question) | {"options": list(question.options.items()), "answer": answer}
            for question, answer in answers.asked.values()
        ],
        "problems": [x.as_json() for x in reading.problems if not x.question][:MOST_SHOWN],
        "unread": reading.unread[:MOST_SHOWN],
        "outgoing": reading.outgoing,
        "refused": refused,
    }
    if reading.problems:
        return {"state": State.UNREAD, "plan": None, "reading": storable(said)}
    plan = plan_for(reading.credits, Reservation.objects.all(), statement.named)
    stored = _PLAN.dump_python(plan, mode="json")
    return {"state": State.READY, "plan": stored, "reading": storable(said)}
