"""Creating schemas, migrating them, and telling which need it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache

from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.graph import MigrationGraph
from django.db.migrations.loader import MigrationLoader

from tenants.context import entered
from tenants.models import Restaurant

PUBLIC = "public"


def create_schema(name: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE SCHEMA IF NOT EXISTS {connection.ops.quote_name(name)}")


def migrate_schema(name: str) -> None:
    """Apply what is missing. Each migration commits alone, so an interrupted run resumes."""
    # The command ends in the public schema; `entered` brings the caller back.
    with _one_migrator(name), entered(None):
        call_command(
            "migrate_schemas", schema_name=name, interactive=False, verbosity=0, skip_checks=True
        )


def is_migrated(name: str) -> bool:
    return set(known_migrations().leaf_nodes()) <= _applied(name)


def migration_progress(name: str) -> tuple[int, int]:
    """How many migrations the schema has, and how many there are."""
    known = set(known_migrations().nodes)
    return len(known & _applied(name)), len(known)


def outdated_schemas() -> list[str]:
    """Those that lack a migration, the public one first. Onboarding sees to unready ones."""
    outdated = [] if is_migrated(PUBLIC) else [PUBLIC]
    if Restaurant._meta.db_table not in connection.introspection.table_names():
        return outdated
    names = Restaurant.objects.filter(ready=True).values_list("schema_name", flat=True)
    return outdated + [name for name in names if not is_migrated(name)]


@cache
def known_migrations() -> MigrationGraph:
    return MigrationLoader(None).graph


def _applied(name: str) -> set[tuple[str, str]]:
    table = f"{connection.ops.quote_name(name)}.django_migrations"
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_regclass(%s)", [table])
        if cursor.fetchone() == (None,):
            return set()
        cursor.execute(f"SELECT app, name FROM {table}")
        return set(cursor.fetchall())


@contextmanager
def _one_migrator(name: str) -> Iterator[None]:
    """A lock on a connection of its own, as migrating closes the usual one."""
    with closing(connections.create_connection("default")) as holder, holder.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext(%s))", [f"migrate {name}"])
        yield
