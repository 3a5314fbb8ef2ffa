"""`reunion backup`, `backups` and `restore`, and the backups that `reunion serve` takes."""

import json
import os
from contextlib import nullcontext
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from booking.actions.stripe.sweep import plan_catch_up
from booking.erasure import erase_again
from deploy.backups import archive, database, kept, uploads
from deploy.commands.upgrade import migrate_everything
from deploy.runtime.installation import Installation, OperatorError, write_private
from deploy.runtime.terminal import stage, terminal
from tenants.context import entered
from tenants.models import Restaurant, StripeAccount
from tenants.schemas import known_migrations


def back_up(*, file: Path) -> None:
    if not _has_tables():
        raise OperatorError(
            f"{Installation.from_environment().path} holds no data. Set REUNION_DATA."
        )
    _write(file)
    megabytes = file.stat().st_size / 1e6
    terminal.print(f"Wrote {file} ({megabytes:.1f} MB). It holds guests' details: keep it private.")


def back_up_if_due() -> None:
    """An empty installation takes none: it may be waiting for one of them to be restored."""
    shelf = kept.Shelf()
    if _slugs() and all(taken <= timezone.now() - kept.EVERY for taken in shelf.backups()):
        shelf.add(_write)
        terminal.print(f"Kept a backup in {shelf}.")


def list_kept() -> None:
    shelf = kept.Shelf()
    names = shelf.backups().values()
    terminal.print(f"{shelf} has {len(names) or 'none'}.")
    for name in names:
        terminal.print(f"{name}  {shelf.size(name) / 1e6:.1f} MB")


def _write(file: Path) -> None:
    with archive.writing(file) as backup:
        manifest = {
            "taken": timezone.now().isoformat(timespec="seconds"),
            "migrations": sorted(known_migrations().leaf_nodes()),
            "secrets": _secrets(),
        }
        backup.writestr("manifest.json", json.dumps(manifest, indent=2))
        # A file is stored before the row that names it, so the dump comes first.
        with (
            stage("Saving the database"),
            backup.open("database.sql", "w", force_zip64=True) as sql,
        ):
            database.dump(sql)
        with stage("Saving uploads"):
            uploads.save(backup, _slugs())


def restore(*, file: Path, replace: bool) -> None:
    found = nullcontext(file) if file.exists() else kept.Shelf().fetched(str(file))
    with found as path, archive.reading(path) as backup:
        manifest = json.loads(backup.read("manifest.json"))
        known = known_migrations().nodes
        if any(tuple(migration) not in known for migration in manifest["migrations"]):
            raise OperatorError(f"{file} is from a newer Reunion. Install that one, then restore.")
        replaced = _slugs() if _has_tables() else []
        if not replace and (replaced or (_has_tables() and User.objects.exists())):
            raise OperatorError(
                "This installation has data. Add --replace to lose it for the backup's."
            )
        with (
            stage(f"Restoring the backup of {manifest['taken']}"),
            backup.open("database.sql") as sql,
            database.staged(sql) as switch_over,
        ):
            uploads.put_back(backup)
            switch_over()
        uploads.delete_others(backup, replaced)
    _restore_secrets(manifest["secrets"])
    migrate_everything()
    _erase_again()
    for account in StripeAccount.objects.select_related("restaurant"):
        with entered(account.restaurant):
            plan_catch_up(account.account_id)
    # Running processes hold the old secret key, and the old database's content-type ids.
    if not Installation.from_environment().restart():
        terminal.print("If Reunion's web or worker roles run elsewhere, restart them.")
    terminal.print(f"Restored. Restaurants: {', '.join(_slugs()) or 'none'}.")


def _erase_again() -> None:
    for restaurant in Restaurant.objects.filter(ready=True):
        with entered(restaurant):
            if count := erase_again():
                terminal.print(f"{restaurant.name}: records erased since, and now again: {count}.")


def _has_tables() -> bool:
    return Restaurant._meta.db_table in connection.introspection.table_names()


def _slugs() -> list[str]:
    return list(Restaurant.objects.values_list("slug", flat=True))


def _secrets() -> dict[str, str]:
    """The key that signs sessions and links, and the demo's passwords. Not those of services."""
    directory = Installation.from_environment().directory("secrets")
    logins = {file.name: file.read_text() for file in directory.glob("demo_*")}
    return logins | {"secret_key": settings.SECRET_KEY}


def _restore_secrets(secrets: dict[str, str]) -> None:
    installation = Installation.from_environment()
    for name, value in secrets.items():
        write_private(installation.directory("secrets") / Path(name).name, value)
    is_set = os.environ.get("SECRET_KEY") or "SECRET_KEY" in installation.remembered()
    if is_set and secrets["secret_key"] != settings.SECRET_KEY:
        key_file = installation.path / "secrets" / "secret_key"
        terminal.print(f"The backup has another SECRET_KEY. Set yours to the one in {key_file}.")
