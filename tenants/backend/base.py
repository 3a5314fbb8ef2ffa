"""The django-tenants backend, with switching restaurant made free until a query needs it."""

import os
import select
from functools import lru_cache, partial
from typing import Any

from django.db.backends.postgresql.operations import DatabaseOperations
from django_tenants.postgresql_backend import base
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL, Identifier

from tenants.backend.poolers import require_own_session
from tenants.backend.statements import Params, Statements


@lru_cache(maxsize=1024)
def _setting(path: tuple[str, ...]) -> str:
    names = SQL(", ").join(map(Identifier, path))
    return SQL("SET search_path = {};").format(names).as_string()


class Operations(DatabaseOperations):
    compiler_module = "tenants.backend.compiler"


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
        with self.wrap_database_errors:
            self.connection.execute(_setting(wanted))
        self.search_path_set_schemas = wanted

    def run_prepared(self, sql: str, params: Params) -> list[tuple[Any, ...]]:
        """In one round trip, even if the restaurant has changed."""
        self.close_if_health_check_failed()
        self.ensure_connection()
        path = tuple(self._get_cursor_search_paths())
        first = "" if path == self.search_path_set_schemas else _setting(path)
        try:
            self.search_path_set_schemas = path
            with (
                self.wrap_database_errors,
                self._prepare_cursor(self.connection.cursor()) as cursor,
            ):
                return self._statements.run(cursor, sql, params, path=path, first=first)
        except BaseException:
            self.search_path_set_schemas = None  # the SET was undone, or never sent
            raise

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connect = partial(super().get_new_connection, conn_params)
        connection = connect()
        try:
            require_own_session(connection, connect)
        except BaseException:
            connection.close()
            raise
        return connection

    def connect(self) -> None:
        self.search_path_set_schemas, self._statements = None, Statements()
        super().connect()
        # Left to itself, PostgreSQL would go on planning each prepared query that takes a list.
        generic_plans = "SET plan_cache_mode = force_generic_plan;"
        time_limits = os.environ.get("REUNION_SESSION", "")  # a pooler would refuse PGOPTIONS
        with self.wrap_database_errors:
            self.connection.execute(generic_plans + time_limits)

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
