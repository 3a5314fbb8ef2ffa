"""The embedded PostgreSQL: on loopback, behind a password, and never run as root."""

import fcntl
import os
import pwd
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from deploy.runtime.installation import Installation, write_private
from deploy.runtime.services.processes import LOOPBACK, Process, free_port
from deploy.runtime.services.programs import program

USER = DATABASE = "reunion"


@dataclass
class Postgres:
    process: Process
    port: int
    password: str

    def url(self, database: str = DATABASE) -> str:
        return f"postgresql://{USER}:{self.password}@{LOOPBACK}:{self.port}/{database}"

    def execute(self, statement: str, *names: str) -> list[Any]:
        """Run a statement about whole databases. `names` fill its `{}` as identifiers."""
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(sql.SQL(statement).format(*map(sql.Identifier, names)))
            return cursor.fetchall() if cursor.description else []

    def answers(self) -> bool:
        return psycopg.pq.PGconn.ping(self.url("postgres").encode()) == psycopg.pq.Ping.OK


@contextmanager
def postgres(installation: Installation, *, durable: bool = True) -> Iterator[Postgres]:
    data = installation.path / "postgres"
    log = installation.directory("logs") / "postgres.log"
    password, port = installation.secret("postgres"), free_port()
    if not data.exists():
        _create_cluster(installation, data, log)
    options = {
        "listen_addresses": LOOPBACK,
        "port": port,
        "unix_socket_directories": "",
        "max_connections": 200,
        # A backup locks every table in one transaction. Times the connections, this is enough
        # for 1,000 restaurants of 90 tables.
        "max_locks_per_transaction": 512 if durable else 128,
        "jit": "off",
        # A report over a whole festival is cheapest in one process, and in memory.
        "max_parallel_workers_per_gather": 0,
        "work_mem": "16MB",
        "fsync": "on" if durable else "off",
        # Statements and their details hold guests' names and phones.
        "log_min_error_statement": "panic",
        "log_error_verbosity": "terse",
    }
    path, as_owner = _as_owner(data)
    command = [str(program("postgresql", "postgres")), "-D", path]
    command += [f"--{name}={value}" for name, value in options.items()]
    with (
        _sole_use(data) as lock,
        Process(
            "PostgreSQL", command, log=log, stop_signal=signal.SIGINT, pass_fds=[lock], **as_owner
        ) as process,
    ):
        server = Postgres(process, port, password)
        process.wait_until(server.answers)
        if (DATABASE,) not in server.execute("SELECT datname FROM pg_database"):
            server.execute("CREATE DATABASE {}", DATABASE)
        installation.directory("run")
        write_private(installation.database_url_file, server.url())
        try:
            yield server
        finally:
            installation.database_url_file.unlink(missing_ok=True)


def _create_cluster(installation: Installation, data: Path, log: Path) -> None:
    """Make it under another name, so that an interrupted first start leaves nothing half made."""
    shutil.rmtree(installation.path / "postgres-new", ignore_errors=True)
    draft = installation.directory("postgres-new")
    path, as_owner = _as_owner(draft)
    with tempfile.TemporaryFile("w+") as password:
        password.write(installation.secret("postgres"))
        password.seek(0)
        os.fchmod(password.fileno(), 0o444)  # it has no name, so only initdb can reach it
        command = [str(program("postgresql", "initdb")), "-D", path, "-U", USER]
        command += [f"--pwfile=/dev/fd/{password.fileno()}", "--auth=scram-sha-256"]
        command += ["--encoding=UTF8", "--locale=C"]
        command += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        with Process("initdb", command, log=log, pass_fds=[password.fileno()], **as_owner) as run:
            run.wait()
    draft.rename(data)


def _as_owner(directory: Path) -> tuple[str, dict[str, Any]]:
    """How PostgreSQL is to name `directory`, and the options that start it there."""
    if os.geteuid() != 0:
        return str(directory), {"cwd": directory}
    user = pwd.getpwnam("nobody")
    if directory.stat().st_uid != user.pw_uid:
        for path in [*directory.rglob("*"), directory]:
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
    # That user may not pass through the directories above, such as /root. It has no need to,
    # if it starts inside and goes by this name.
    options = {"cwd": directory, "user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    return "/proc/self/cwd", options


@contextmanager
def _sole_use(data: Path) -> Iterator[int]:
    """A lock that the server inherits. Holding it proves that a crashed run's server is gone."""
    with (data / "PG_VERSION").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        (data / "postmaster.pid").unlink(missing_ok=True)
        yield lock.fileno()
