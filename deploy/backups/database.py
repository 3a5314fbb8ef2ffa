"""Dumping the database, and swapping a restored one in under running servers."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import IO, Any

import psycopg
from django.db import connection
from psycopg.conninfo import make_conninfo
from psycopg.sql import SQL, Identifier

from deploy.runtime.installation import OperatorError
from deploy.runtime.services.programs import program


def dump(output: IO[bytes]) -> None:
    """Every schema as of one instant, without holding up a booking."""
    with _client("pg_dump", _name(), "--no-owner", "--no-acl", stdout=subprocess.PIPE) as child:
        shutil.copyfileobj(child.stdout, output)


@contextmanager
def staged(dumped: IO[bytes]) -> Iterator[Callable[[], None]]:
    """Load a dump beside the live database. Gives the function that puts it in that one's place."""
    live = _name()
    incoming, outgoing = f"{live}_restoring", f"{live}_replaced"
    with _aside() as server:

        def drop_leftovers() -> None:
            for name in (incoming, outgoing):
                _execute(server, "DROP DATABASE IF EXISTS {} WITH (FORCE)", name)

        def rename() -> None:
            with server.transaction():
                _execute(server, "ALTER DATABASE {} RENAME TO {}", live, outgoing)
                _execute(server, "ALTER DATABASE {} RENAME TO {}", incoming, live)

        if not server.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [incoming]).fetchone()[
            0
        ]:
            raise OperatorError("Another restore is under way.")
        try:
            drop_leftovers()
            _execute(server, "CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8'", incoming)
            _load(dumped, incoming)
            yield lambda: _while_evicting(live, rename)
        finally:
            drop_leftovers()


def _load(dumped: IO[bytes], database: str) -> None:
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", f"--output={os.devnull}"]
    with _client("psql", database, *options, stdin=subprocess.PIPE) as child:
        # Our pg_dump opens with a setting that servers before PostgreSQL 17 refuse.
        child.stdin.write(dumped.read(4096).replace(b"SET transaction_timeout = 0;", b""))
        shutil.copyfileobj(dumped, child.stdin)
        child.stdin.write(b"\nANALYZE;\n")
        child.stdin.close()


def _while_evicting(database: str, rename: Callable[[], None]) -> None:
    """A rename keeps new connections out while it waits for the open ones, so end those."""
    connection.close()
    with _connect(_aside_name()) as server, ThreadPoolExecutor(1) as thread:
        oid = server.execute(
            "SELECT oid FROM pg_database WHERE datname = %s", [database]
        ).fetchone()
        renaming = thread.submit(rename)
        while wait([renaming], timeout=0.1).not_done:
            server.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datid = %s AND usename = current_user",
                oid,
            )
        renaming.result()


def _name() -> str:
    return str(connection.settings_dict["NAME"])


def _parameters(database: str) -> dict[str, Any]:
    parameters = connection.get_connection_params() | {"dbname": database}
    return {name: value for name, value in parameters.items() if isinstance(value, str | int)}


def _connect(database: str) -> Any:
    return psycopg.connect(make_conninfo(**_parameters(database)), autocommit=True)


def _aside_name() -> str:
    return f"{_name()}_switching"


@contextmanager
def _aside() -> Iterator[Any]:
    """A database is renamed from another, and some hosts have no `postgres`. So make one."""
    errors = psycopg.errors
    try:
        with _connect(_name()) as live, suppress(errors.DuplicateDatabase):
            _execute(live, "CREATE DATABASE {} TEMPLATE template0", _aside_name())
        with _connect(_aside_name()) as server:
            yield server
    except errors.InsufficientPrivilege as error:
        raise OperatorError(f"{error}. To restore, own the database and have CREATEDB.") from error
    finally:
        with _connect(_name()) as live, suppress(errors.ObjectInUse):  # by another restore
            _execute(live, "DROP DATABASE IF EXISTS {}", _aside_name())


def _execute(server: Any, statement: str, *names: str) -> None:
    server.execute(SQL(statement).format(*map(Identifier, names)))


@contextmanager
def _client(name: str, database: str, *arguments: str, **pipes: Any) -> Iterator[Any]:
    """One of PostgreSQL's programs. The password stays off its command line, which all can see."""
    parameters = _parameters(database)
    env = {**os.environ, "PGPASSWORD": parameters.pop("password", "")}
    command = [str(program("postgresql", name)), f"--dbname={make_conninfo(**parameters)}"]
    with tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen([*command, *arguments], env=env, stderr=errors, **pipes)
        with suppress(BrokenPipeError), child:  # it has stopped reading, and will say why
            yield child
        if child.wait():
            errors.seek(0)
            raise OperatorError(f"{name} failed: {errors.read().strip()}")
