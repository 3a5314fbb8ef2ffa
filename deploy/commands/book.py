"""`reunion import`."""

import json
import sys
from pathlib import Path
from typing import Any

from django.utils.timezone import now
from rich.console import Console
from rich.progress import Progress

from booking.spreadsheets.importing import Report, import_book
from booking.spreadsheets.reader.problems import Finding
from booking.spreadsheets.reader.questions import Answers
from deploy.commands.spreadsheets import answers_from, content_of, print_problems, restaurant_called
from deploy.runtime.installation import OperatorError
from deploy.runtime.terminal import terminal
from festivals.catalog import Catalog, catalog_of, festival_ids
from tenants.context import entered


def run(
    *, slug: str, file: Path, festival: str | None, as_json: bool, maps: list[str], **options: Any
) -> None:
    answers = Answers()
    try:
        answers = answers_from(maps)
        report = _imported(slug, file, festival, answers=answers, **options)
    except (OperatorError, OSError) as problem:
        report = Report(problems=[Finding(None, str(problem))])
    for remark in _remarks(report, answers):
        print(remark, file=sys.stderr)
    if problems := report.problems:
        print_problems(problems, as_json=as_json)
        updated = f"{report.updated:,} bookings were updated, and none added."
        if not as_json:
            print(updated if report.updated else "Nothing was imported.", file=sys.stderr)
    elif as_json:
        print(json.dumps({"ok": True, "rows": list(report.rows.values())}, ensure_ascii=False))
    else:
        done, counts = "Would import" if options["dry_run"] else "Imported", report.counts
        terminal.print(f"{done} {counts['new']:,} of {len(report.rows):,} rows.", end=" ")
        terminal.print(
            f"Here already: {counts['same']:,} the same, {counts['update']:,} updated, "
            f"{counts['keep']:,} changed but kept."
        )
    sys.exit(bool(problems))


def _remarks(report: Report, answers: Answers) -> list[str]:
    """Whatever was passed over or settled without a question, as a preview would show it."""
    settled = (
        f"{question.details['row']}: {question.text} [{answer}]"
        for question, answer in answers.asked.values()
        if answer and "row" in question.details
    )
    return [
        *(f"Not read: {sentence}" for sentence in report.unread),
        *settled,
        *(f"No longer in the book, and left as it is: {each}" for each in report.absent),
        *(f"--map for “{words}” fits nothing that was read." for words in sorted(answers.unused)),
    ]


def _imported(slug: str, file: Path, festival: str | None, **options: Any) -> Report:
    restaurant, content = restaurant_called(slug), content_of(file)
    screen = Console(stderr=True)
    bar = Progress(console=screen, transient=True, disable=not screen.is_terminal)
    with entered(restaurant), bar:
        task = bar.add_task("Working on the book", total=1)
        return import_book(
            _festival(festival),
            content,
            progress=lambda share: bar.update(task, completed=share),
            **options,
        )


def _festival(slug: str | None) -> Catalog:
    catalogs = {name: catalog_of(pk) for name, pk in festival_ids().items()}
    if not catalogs:
        raise OperatorError("The restaurant has no festival yet.")
    ahead = [each for each in catalogs.values() if each.days and max(each.days) >= now().date()]
    fitting = (
        [catalogs[slug]] if slug in catalogs else [] if slug else ahead or [*catalogs.values()]
    )
    if len(fitting) != 1:
        raise OperatorError(f"Name the festival with --festival, as one of: {', '.join(catalogs)}.")
    return fitting[0]
