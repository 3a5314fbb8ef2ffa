"""What must be done before serving, or beside it: `python -m deploy.runtime.preparation TASK`."""

import fcntl
import hashlib
import shutil
import sys
from pathlib import Path

import django
from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from django.db import OperationalError, connection
from django.utils.module_loading import import_string

from deploy.runtime.installation import OperatorError
from deploy.runtime.terminal import stage
from tenants.backend.poolers import SharedSessions

TASKS = {
    "static-files": "deploy.runtime.preparation.collect_static_files",
    "database": "deploy.commands.upgrade.migrate_everything",
    "pooler": "deploy.runtime.preparation.refuse_shared_sessions",
    "backup": "deploy.commands.backup.back_up_if_due",
    "demo-data": "deploy.demos.restaurants.prepare",
    "demo-data-and-bookings": "deploy.demos.restaurants.prepare_with_bookings",
}


def collect_static_files() -> None:
    """Hash and compress them into STATIC_ROOT, unless that holds these very files already."""
    digest = hashlib.sha256()
    for finder in get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            digest.update(name.encode() + Path(storage.path(name)).read_bytes())
    root = Path(settings.STATIC_ROOT)
    root.parent.mkdir(parents=True, exist_ok=True)
    with root.with_suffix(".digest").open("a+") as collected:
        fcntl.flock(collected, fcntl.LOCK_EX)
        collected.seek(0)
        if root.exists() and collected.read() == digest.hexdigest():
            return
        collected.truncate(0)
        with stage("Compressing static files"):
            shutil.rmtree(root, ignore_errors=True)
            call_command("collectstatic", interactive=False, verbosity=0)
        collected.write(digest.hexdigest())


def refuse_shared_sessions() -> None:
    try:
        connection.ensure_connection()
    except SharedSessions:
        raise
    except OperationalError:
        return  # a role may start before its database, and asks again whenever it connects


if __name__ == "__main__":
    django.setup()
    try:
        import_string(TASKS[sys.argv[1]])()
    except (OperatorError, SharedSessions) as error:
        sys.exit(f"reunion: {error}")
    except OperationalError as error:
        sys.exit(f"reunion: The database did not answer: {error}")
