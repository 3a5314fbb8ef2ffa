"""Creating schemas, migrating them, and telling which need it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import cache
from typing import Any

from django.core.management.sql import emit_post_migrate_signal, emit_pre_migrate_signal
from django.db import connection, connections, router, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.graph import MigrationGraph
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from tenants.context import entered
from tenants.models import Restaurant

PUBLIC = "public"


def create_schema(name: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE SCHEMA IF NOT EXISTS {connection.ops.quote_name(name)}")


class _ResumableExecutor(MigrationExecutor):
    """Leaves a schema that can be migrated further, wherever it is killed.

    Django's `migrate` commits most migrations before it records them, and makes permissions only
    after the last. Here each is in the transaction of the migration that it belongs to.
    """

    def run(self) -> None:
        self.loader.check_consistent_history(connection)
        targets = self.loader.graph.leaf_nodes()
        self.plan = self.migration_plan(targets)
        self.left = len(self.plan)
        emit_pre_migrate_signal(0, False, connection.alias, plan=self.plan)
        self.migrate(targets, self.plan)

    def apply_migration(self, state: Any, migration: Any, *_: Any, **__: Any) -> Any:
        # Most are for restaurants, and would spend seconds on doing nothing to the public schema.
        idle = self.connection.schema_name == PUBLIC and not router.allow_migrate(  # type: ignore[attr-defined]
            connection.alias, migration.app_label
        )
        with transaction.atomic() if migration.atomic else nullcontext():
            state = super().apply_migration(state, migration, fake=idle)
            self.left -= 1
            if not self.left:
                emit_post_migrate_signal(0, False, connection.alias, plan=self.plan)
        return state


def migrate_schema(name: str) -> None:
    """Apply what is missing. Each migration commits alone, so an interrupted run resumes."""
    backend: Any = connection
    with _one_migrator(name), entered(None):
        # With the public schema in sight, its record of migrations would pass for this one's.
        backend.set_schema(name, include_public=False)
        MigrationRecorder(connection).ensure_schema()
        backend.set_schema(name)
        _ResumableExecutor(connection).run()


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
    """A lock on a connection of its own, which ends with it whatever went wrong."""
    with closing(connections.create_connection("default")) as holder, holder.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext(%s))", [f"migrate {name}"])
        yield
