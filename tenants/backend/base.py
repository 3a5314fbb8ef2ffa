"""The django-tenants backend, with switching restaurant made free until a query needs it."""

import select
from typing import Any

from django.db.backends.postgresql.operations import DatabaseOperations
from django_tenants.postgresql_backend import base
from psycopg import Cursor, sql
from psycopg.pq import TransactionStatus


class Operations(DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: str, params: Any) -> str:
        return super().last_executed_query(cursor, sql, params) or sql  # if it was prepared


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = Operations
    search_path_set_schemas: tuple[str, ...] | None

    def set_tenant(self, tenant: Any, include_public: bool = True) -> None:
        # The stock method also forgets the search path, which costs each request a round trip,
        # and empties the content-type cache, which one shared table makes needless.
        self.tenant = tenant
        self.schema_name = tenant.schema_name
        self.include_public_schema = include_public

    def _handle_search_path(self, cursor: Any = None) -> None:
        wanted = tuple(self._get_cursor_search_paths())
        if wanted == self.search_path_set_schemas or self._transaction_failed():
            return
        path = sql.SQL(", ").join(map(sql.Identifier, wanted))
        with self.wrap_database_errors:
            self.connection.execute(sql.SQL("SET search_path = {}").format(path))
        self.search_path_set_schemas = wanted

    def preparing_cursor(self) -> Any:
        """Django's own cursors write each value into the SQL, which so can never be prepared."""
        self.close_if_health_check_failed()
        self.ensure_connection()
        self._handle_search_path()
        with self.wrap_database_errors:
            return self._prepare_cursor(Cursor(self.connection))

    def connect(self) -> None:
        self.search_path_set_schemas = None
        super().connect()
        self.connection.prepare_threshold = 0
        # Left to itself, PostgreSQL would go on planning each prepared query that takes a list.
        with self.wrap_database_errors:
            self.connection.execute("SET plan_cache_mode = force_generic_plan")

    def _commit(self) -> None:
        # PostgreSQL answers COMMIT of a failed transaction with a rollback, which undoes SET.
        if self.connection is not None and self._transaction_failed():
            self.search_path_set_schemas = None
        super()._commit()

    def _transaction_failed(self) -> bool:
        return bool(self.connection.pgconn.transaction_status == TransactionStatus.INERROR)

    def is_usable(self) -> bool:
        """Spare each request a `SELECT 1`: a server that hangs up leaves the socket readable."""
        if self.connection is None or self.connection.closed:
            return False
        socket = select.poll()
        socket.register(self.connection.fileno(), select.POLLIN)
        return (not self.errors_occurred and not socket.poll(0)) or bool(super().is_usable())
