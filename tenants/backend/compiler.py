"""Django's SQL compilers, made to obey `tenants.visibility`.

Managers would not do: related rows, joins, forms' choices and Wagtail all go round them.
"""

from typing import Any

from django.db.backends.postgresql import compiler
from django.db.backends.postgresql.compiler import SQLAggregateCompiler, SQLInsertCompiler
from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.db.models.sql.datastructures import BaseTable, Join
from django.db.models.sql.where import ExtraWhere, WhereNode

from tenants.visibility import current_limit

__all__ = [
    "SQLAggregateCompiler",
    "SQLCompiler",
    "SQLDeleteCompiler",
    "SQLInsertCompiler",
    "SQLUpdateCompiler",
]


class SQLCompiler(compiler.SQLCompiler):
    where: Any

    def pre_sql_setup(self, with_col_aliases: bool = False) -> Any:
        prepared = super().pre_sql_setup(with_col_aliases)
        if current_limit():
            for alias, table in self.query.alias_map.items():
                read = isinstance(table, BaseTable) and self.query.alias_refcount[alias]
                if read and (condition := self._in_sight(table)):
                    parts: list[Any] = [self.where, ExtraWhere([condition], [])]
                    self.where = WhereNode([each for each in parts if each is not None])
        return prepared

    def get_from_clause(self) -> Any:
        clauses, params = super().get_from_clause()
        if current_limit():
            counts = self.query.alias_refcount
            read = (table for alias, table in self.query.alias_map.items() if counts[alias])
            for n, table in enumerate(read):
                if isinstance(table, Join) and (condition := self._in_sight(table)):
                    clauses[n] += f" AND ({condition})"
        return clauses, params

    def _in_sight(self, table: Any) -> str:
        limit = current_limit()
        assert limit
        backend: Any = self
        return limit.condition(table.table_name, backend.quote_name(table.table_alias))


class _Writing:
    query: Any

    def as_sql(self, *args: Any, **kwargs: Any) -> Any:
        meta = self.query.get_meta()
        if (limit := current_limit()) and (condition := limit.condition(meta.db_table, "own")):
            rows = f'SELECT "{meta.pk.column}" FROM "{meta.db_table}" own WHERE {condition}'
            self.query = self.query.clone()
            self.query.add_q(Q(pk__in=RawSQL(rows, [])))
        return super().as_sql(*args, **kwargs)  # type: ignore[misc]


class SQLUpdateCompiler(_Writing, compiler.SQLUpdateCompiler):
    pass


class SQLDeleteCompiler(_Writing, compiler.SQLDeleteCompiler):
    pass
