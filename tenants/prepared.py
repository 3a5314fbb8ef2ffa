"""Prepared SQL, for the few queries that cost more to build and plan than to run.

These are the locks, the counts, the job claim, and what every guest's hold or visit makes: by the
ORM, a hold costs a third more. All else is the ORM.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

from tenants.backend.statements import Params


def rows(sql: str, params: Params) -> list[tuple[Any, ...]]:
    """Run it as a prepared statement. PostgreSQL must be able to tell each parameter's type."""
    backend: Any = connections[DEFAULT_DB_ALIAS]
    found: list[tuple[Any, ...]] = backend.run_prepared(sql, params)
    return found


def objects[M: Model](model: type[M], where: str, *params: Any) -> list[M]:
    """The rows that the SQL after WHERE picks."""
    return returned(
        model, f"SELECT {columns(model)} FROM {model._meta.db_table} WHERE {where}", params
    )


def returned[M: Model](model: type[M], sql: str, params: Params) -> list[M]:
    """The result of a statement that gives the model's `columns`."""
    names, converters = _fields(model)
    found = []
    for row in map(list, rows(sql, params)):
        for n, convert in converters:
            row[n] = convert(row[n], None, connections[DEFAULT_DB_ALIAS])
        found.append(model.from_db(DEFAULT_DB_ALIAS, names, row))
    return found


def insert[M: Model](row: M) -> M:
    """Save a new row whose id the database gives. It sends no signals."""
    backend = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insertion(type(row))
    [(row.pk,)] = rows(sql, [f.get_db_prep_save(getattr(row, f.attname), backend) for f in fields])
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    names, values = ", ".join(f'"{f.column}"' for f in fields), ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({values}) RETURNING id", fields


@cache
def columns(model: type[Model]) -> str:
    return ", ".join(f'"{field.column}"' for field in model._meta.concrete_fields)


@cache
def _fields(model: type[Model]) -> tuple[list[str], list[tuple[int, Any]]]:
    fields: Sequence[Any] = model._meta.concrete_fields
    converters = [(n, f.from_db_value) for n, f in enumerate(fields) if hasattr(f, "from_db_value")]
    return [field.attname for field in fields], converters
