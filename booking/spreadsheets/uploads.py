"""A book sent through the admin is checked, and then imported, by a worker."""

import datetime as dt
import logging
import time
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.timezone import now
from django.utils.translation import gettext as _

from booking.spreadsheets.cells import plain
from booking.spreadsheets.importing import Progress, Report, import_book
from booking.spreadsheets.models import Upload
from booking.spreadsheets.names import Meanings
from booking.spreadsheets.problems import Finding
from festivals.catalog import catalog_of
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue
from tenants.jobs.running import current_job
from tenants.versions import refresh_restaurant

logger = logging.getLogger(__name__)

State = Upload.State

KEPT = dt.timedelta(days=1)
MOST_SHOWN = 200
_MOST_LEFTOVERS = 50
_MOST_ATTEMPTS = 2  # a worker may be restarted, but a book must not keep killing it
_READING = 70  # per cent of the time; saving takes the rest


@transaction.atomic
def begin(upload: Upload) -> None:
    upload.save()
    enqueue(work_on, upload_id=upload.pk)
    enqueue(forget, due=now() + KEPT, upload_id=upload.pk)


@transaction.atomic
def go_on(upload: Upload, state: Upload.State, meanings: Meanings) -> None:
    """Check it again, or import it. Asked twice, it does so once."""
    waiting = Upload.objects.filter(pk=upload.pk, state=State.CHECKED)
    if waiting.update(state=state, meanings=meanings, percent=0):
        enqueue(work_on, upload_id=upload.pk)


@job("book.import", Lane.LONG, seconds=900)
def work_on(*, upload_id: int) -> None:
    row = Upload.objects.filter(pk=upload_id, state__in=[State.CHECKING, State.IMPORTING])
    for upload in row.all():
        with translation.override(upload.language):
            report = _worked_on(upload)
        if upload.state == State.IMPORTING and not report.problems:
            row.update(state=State.IMPORTED, preview=_preview(report) | {"rows": []}, content=b"")
        else:
            row.update(state=State.CHECKED, preview=_preview(report))


@job("book.forget", Lane.LONG, seconds=90)
def forget(*, upload_id: int) -> None:
    Upload.objects.filter(pk=upload_id).delete()


def _worked_on(upload: Upload) -> Report:
    """Whatever goes wrong, someone is watching a progress bar and must be told."""
    if current_job().attempts <= _MOST_ATTEMPTS:
        try:
            refresh_restaurant()
            return import_book(
                catalog_of(upload.festival_id),
                bytes(upload.content),
                dry_run=upload.state == State.CHECKING,
                by=upload.by,
                meanings=upload.meanings,
                progress=_progress(upload),
            )
        except Exception:
            logger.exception("Upload %s could not be worked on", upload.pk)
    message = _("Reunion could not finish this book. Send it again: no row is imported twice.")
    return Report(problems=[Finding(None, message)])


def _progress(upload: Upload) -> Progress:
    told = time.monotonic()
    whole = _READING if upload.state == State.IMPORTING else 100

    def tell(share: float) -> None:
        nonlocal told
        if time.monotonic() - told > 0.5:
            told = time.monotonic()
            Upload.objects.filter(pk=upload.pk).update(percent=int(share * whole))

    return tell


def _preview(report: Report) -> dict[str, Any]:
    leftovers: dict[tuple[str, str], dict[str, Any]] = {}
    for problem in report.problems:
        if problem.leftover:
            column, value = problem.leftover
            first = {"column": column, "value": value, "rows": 0}
            leftovers.setdefault((column, plain(value)), first)["rows"] += 1
    rows = [
        asdict(place) | row | {"new": place in report.new}
        for place, row in list(report.rows.items())[:MOST_SHOWN]
    ]
    return {
        "count": len(report.rows),
        "new": len(report.new),
        "matched": len(report.rows) - len(report.new),
        "paid": str(sum(Decimal(report.rows[place]["paid"]) for place in report.new)),
        "rows": rows,
        "problem_count": len(report.problems),
        "problems": [problem.as_json() for problem in report.problems[: 5 * MOST_SHOWN]],
        "leftovers": list(leftovers.values())[:_MOST_LEFTOVERS],
        "unread": report.unread[:MOST_SHOWN],
    }
