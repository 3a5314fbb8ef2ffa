"""`reunion upgrade`."""

from deploy.runtime.terminal import stage, terminal
from tenants.context import entered
from tenants.onboarding import behind_the_release, open_restaurant
from tenants.schemas import PUBLIC, is_migrated, migrate_schema, outdated_schemas


def run() -> None:
    migrate_everything()
    terminal.print("Every schema is up to date.")


def migrate_platform() -> None:
    if not is_migrated(PUBLIC):
        with stage("Migrating the platform's tables"):
            migrate_schema(PUBLIC)


def migrate_everything() -> None:
    """Only what is out of date is touched, so a second run takes up where the first stopped."""
    migrate_platform()
    outdated = outdated_schemas()
    for number, name in enumerate(outdated, 1):
        with stage(f"Migrating {name} ({number} of {len(outdated)})"):
            migrate_schema(name)
    if behind := behind_the_release():
        with stage(f"Bringing roles and recurring jobs up to date, at {len(behind)} restaurants"):
            for restaurant in behind:
                with entered(restaurant):
                    open_restaurant()
