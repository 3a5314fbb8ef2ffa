"""Creating and migrating schemas."""

from django.core.management import call_command
from django.db import connection

from tenants.context import entered

PUBLIC = "public"


def create_schema(name: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE SCHEMA IF NOT EXISTS {connection.ops.quote_name(name)}")


def migrate_schema(name: str) -> None:
    """Apply what is missing. Each migration commits alone, so an interrupted run resumes."""
    with entered(None):  # the command ends in the public schema; this brings the caller back
        call_command(
            "migrate_schemas", schema_name=name, interactive=False, verbosity=0, skip_checks=True
        )
