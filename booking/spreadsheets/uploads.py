"""A book sent through the admin is checked, and then imported, by a worker."""

import datetime as dt
import logging
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.timezone import now
from django.utils.translation import gettext as _

from booking.spreadsheets.history import import_families
from booking.spreadsheets.importing import Progress, Report, import_book
from booking.spreadsheets.models import Upload
from booking.spreadsheets.reader.problems import Finding
from booking.spreadsheets.reader.questions import Answers, key_of, remember_all, with_answers
from festivals.catalog import catalog_of
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue
from tenants.jobs.running import current_job
from tenants.versions import refresh_restaurant

logger = logging.getLogger(__name__)

State = Upload.State

KEPT = dt.timedelta(days=1)
MOST_SHOWN = 200
_MOST_QUESTIONS = 400  # a form may post a thousand fields
_MOST_ATTEMPTS = 2  # a worker may be restarted, but a book must not keep killing it


@transaction.atomic
def begin(upload: Upload) -> None:
    upload.save()
    enqueue(work_on, upload_id=upload.pk)
    enqueue(forget, due=now() + KEPT, upload_id=upload.pk)


@transaction.atomic
def go_on(upload: Upload, answered: Sequence[tuple[dict[str, Any], str]], *, agreed: str) -> None:
    """Import it if `agreed` is the digest of its preview, which no new answer has outdated.

    Otherwise check it again. Asked twice, it does so once.
    """
    given = with_answers(upload.meanings, answered)
    as_seen = agreed and agreed == upload.preview.get("digest") and not answered
    waiting = Upload.objects.filter(pk=upload.pk, state=State.CHECKED)
    state = State.IMPORTING if as_seen else State.CHECKING
    if waiting.update(state=state, meanings=given, percent=0):
        enqueue(work_on, upload_id=upload.pk)
        remember_all(answered)


@job("book.import", Lane.LONG, seconds=900)
def work_on(*, upload_id: int) -> None:
    row = Upload.objects.filter(pk=upload_id, state__in=[State.CHECKING, State.IMPORTING])
    for upload in row.all():
        answers = Answers(upload.meanings)
        with translation.override(upload.language):
            report = _worked_on(upload, answers)
        if upload.state == State.IMPORTING and not report.problems:
            row.update(state=State.IMPORTED, preview=_summary(report), content=b"", meanings={})
        else:
            row.update(state=State.CHECKED, preview=_preview(report, answers))


@job("book.forget", Lane.LONG, seconds=90)
def forget(*, upload_id: int) -> None:
    Upload.objects.filter(pk=upload_id).delete()


def _worked_on(upload: Upload, answers: Answers) -> Report:
    """Whatever goes wrong, someone is watching a progress bar and must be told."""
    if current_job().attempts <= _MOST_ATTEMPTS:
        try:
            refresh_restaurant()
            if upload.year:
                return import_families(
                    catalog_of(upload.festival_id),
                    bytes(upload.content),
                    year=upload.year,
                    dry_run=upload.state == State.CHECKING,
                    answers=answers,
                    progress=_progress(upload),
                )
            return import_book(
                catalog_of(upload.festival_id),
                bytes(upload.content),
                dry_run=upload.state == State.CHECKING,
                by=upload.by,
                answers=answers,
                seen=upload.preview.get("digest", ""),
                progress=_progress(upload),
            )
        except Exception:
            logger.exception("Upload %s could not be worked on", upload.pk)
    message = _("Reunion could not finish this book. Send it again: no row is imported twice.")
    return Report(problems=[Finding(None, message)])


def _progress(upload: Upload) -> Progress:
    told = time.monotonic()

    def tell(share: float) -> None:
        nonlocal told
        if time.monotonic() - told > 0.5:
            told = time.monotonic()
            Upload.objects.filter(pk=upload.pk).update(percent=int(share * 100))

    return tell


def _summary(report: Report) -> dict[str, Any]:
    return {
        "outcomes": dict(report.counts),
        "paid": str(report.paid),
        "unread": report.unread[:MOST_SHOWN],
        "absent": report.absent[:MOST_SHOWN],
    }


def _preview(report: Report, answers: Answers) -> dict[str, Any]:
    faults = [each for each in report.problems if not each.question]
    asking = (each.question for each in report.problems if each.question)
    rows_of = Counter((each.kind, key_of(each.words)) for each in asking)
    # Those about the whole file, then those still open, so that each check brings on the next.
    asked = sorted(answers.asked.items(), key=lambda x: ("row" in x[1][0].details, bool(x[1][1])))[
        :_MOST_QUESTIONS
    ]
    shown = {key for key, _asked in asked}
    questions = [
        vars(question)
        | {"options": list(question.options.items()), "answer": answer, "rows": rows_of[key]}
        for key, (question, answer) in answers.asked.items()
        if key in shown
    ]
    rows = [
        asdict(place) | row | {"outcome": report.outcomes.get(place, "")}
        for place, row in list(report.rows.items())[:MOST_SHOWN]
    ]
    preview = _summary(report) | {
        "count": len(report.rows),
        "rows": rows,
        "questions": questions,
        "open": sum(not answer for _question, answer in answers.asked.values()),
        "problem_count": len(faults),
        "problems": [problem.as_json() for problem in faults[: 5 * MOST_SHOWN]],
        "updated": report.updated,
        "digest": "" if report.problems else report.digest,
    }
    return storable(preview)


def storable(value: Any) -> Any:
    """PostgreSQL keeps no NUL, and a damaged cell is quoted in its own error."""
    if isinstance(value, dict):
        return {key: storable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(storable, value))
    return value.replace("\0", "") if isinstance(value, str) else value
