"""`reunion import`."""

import json
import sys
from pathlib import Path

from django.utils.timezone import now
from rich.console import Console
from rich.progress import Progress

from booking.spreadsheets.importing import Report, import_book
from booking.spreadsheets.problems import Finding
from booking.spreadsheets.sheets import MOST_BYTES
from deploy.runtime.installation import OperatorError
from deploy.runtime.terminal import terminal
from festivals.catalog import Catalog, catalog_of, festival_ids
from tenants.context import entered
from tenants.models import Restaurant


def run(*, slug: str, file: Path, festival: str | None, dry_run: bool, as_json: bool) -> None:
    try:
        report = _imported(slug, file, festival, dry_run)
    except (OperatorError, OSError) as problem:
        report = Report(problems=[Finding(None, str(problem))])
    for sentence in report.unread:
        print(f"Not read: {sentence}", file=sys.stderr)
    if as_json:
        errors = [problem.as_json() for problem in report.problems]
        found = {"errors": errors} if errors else {"rows": list(report.rows.values())}
        print(json.dumps({"ok": not errors} | found, ensure_ascii=False))
    elif report.problems:
        for each in report.problems:
            where = f"{each.place.sheet} row {each.place.row}".strip() if each.place else "reunion"
            print(f"{where}: {each.message}", file=sys.stderr)
        print("Nothing was imported.", file=sys.stderr)
    else:
        done, new = "Would import" if dry_run else "Imported", len(report.new)
        terminal.print(f"{done} {new:,} of {len(report.rows):,} rows.", end=" ")
        terminal.print(f"{len(report.rows) - new:,} matched a reservation that is here already.")
    sys.exit(bool(report.problems))


def _imported(slug: str, file: Path, festival: str | None, dry_run: bool) -> Report:
    restaurant = Restaurant.objects.filter(slug=slug, ready=True).first()
    if restaurant is None:
        raise OperatorError(f"There is no restaurant called {slug}.")
    with file.open("rb") as opened:
        content = opened.read(MOST_BYTES + 1)
    screen = Console(stderr=True)
    bar = Progress(console=screen, transient=True, disable=not screen.is_terminal)
    with entered(restaurant), bar:
        task = bar.add_task("Reading the book", total=1.1)
        return import_book(
            _festival(festival),
            content,
            dry_run=dry_run,
            progress=lambda share: bar.update(task, completed=share),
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
