"""An installation's processes: started in order, replaced if they fail, stopped together."""

import http.client
import math
import os
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from deploy.runtime import pulse, reserve
from deploy.runtime.installation import Installation, OperatorError
from deploy.runtime.services.mailpit import Mailpit, mailpit
from deploy.runtime.services.postgres import Postgres, postgres
from deploy.runtime.services.processes import LOOPBACK, Process, address_family, free_port, listens
from deploy.runtime.services.valkey import valkey
from deploy.runtime.terminal import terminal

# The directory that holds Reunion's packages: children run this code, whatever else is installed.
CODE = Path(__file__).parents[2]
# For files that processes write as they run. One that is mapped from a full disk kills its writer.
MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
# Or a process that hangs, or a machine that is cut off, would keep a sitting locked for good.
LET_GO = "SET idle_in_transaction_session_timeout = '15s';"
# Shorter, or each thread of a hung web process would be given that lock in turn.
WEB_WAITS = "SET lock_timeout = '10s';"
LOOK_SECONDS, HUNG_SECONDS = 0.5, 45
BACKUP_LOOK_SECONDS = 3600


def check_port(host: str, port: int) -> None:
    """Granian would share a port with another server, and say nothing."""
    for patience in range(20, -1, -1):  # a crashed run's server takes a moment to go
        try:
            socket.create_server((host, port), family=address_family(host)).close()
            break
        except OSError as error:
            if not patience:
                cause = os.strerror(error.errno or 0).lower()
                raise OperatorError(
                    f"Cannot listen on port {port} of {host}: {cause}. Choose another with --port."
                ) from error
            time.sleep(0.1)


def fetch(port: int, host: str, path: str, address: str = LOOPBACK) -> http.client.HTTPResponse:
    """GET from a local server by name. Python may not resolve `*.localhost` as browsers do."""
    connection = http.client.HTTPConnection(address, port, timeout=60)
    try:
        connection.request("GET", path, headers={"Host": host})
        response = connection.getresponse()
        response.read()
        return response
    finally:
        connection.close()


def granian_arguments(application: str, host: str, port: int, processes: int) -> list[str]:
    return [
        *[application, "--interface=asginl", "--no-ws", "--http=1"],
        f"--host={host}",
        f"--port={port}",
        f"--workers={processes}",
        "--http1-buffer-size=65536",  # for each connection, and the most that headers may take
        "--respawn-failed-workers",
        "--workers-kill-timeout=5",
        "--log-level=warning",
    ]


def _warn(text: str) -> None:
    with suppress(OSError):  # it may go to a file on the disk that is full
        terminal.print(text, style="yellow")


class Stack(ExitStack):
    """`settings` is what the Django processes are told. Starting a service adds to it."""

    def __init__(
        self, installation: Installation, settings: dict[str, str], *, quiet: bool
    ) -> None:
        super().__init__()
        self.installation, self.settings, self.quiet = installation, settings, quiet
        self.processes: dict[str, Process] = {}
        self._ours: list[Process] = []
        self._restarts = False
        self._reserve = installation.path / "reserve"
        self._pulses = pulse.Pulses(
            self._in_memory("pulses"), patience=int(HUNG_SECONDS / LOOK_SECONDS)
        )

    def _in_memory(self, name: str) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix=f"reunion-{name}-", dir=MEMORY)))

    def claim(self) -> None:
        if not self.enter_context(self.installation.claimed()):
            raise OperatorError(
                f"Reunion is already running on the data in {self.installation.path}."
            )
        self._restarts = self.enter_context(self.installation.claimed("supervisor"))

    def start_postgres(self) -> Postgres:
        reserve.give_up_if_full(self._reserve)
        server = self.enter_context(postgres(self.installation))
        self.processes["postgres"] = server.process
        return server

    def start_valkey(self) -> None:
        server = self.enter_context(valkey(self.installation))
        self.processes["valkey"] = server.process
        self.settings["REDIS_URL"] = server.url

    def start_mailpit(self) -> Mailpit:
        server = self.enter_context(mailpit(self.installation))
        self.processes["mail"] = server.process
        self.settings["EMAIL_URL"] = server.smtp_url
        return server

    def start_standin(self) -> int:
        # Open Checkout pages are stored by address, so it keeps its port while it can.
        kept = self.installation.directory("stripe") / "port"
        port = int(kept.read_text()) if kept.exists() else 0
        if not port or listens(port):
            port = free_port()
            kept.write_text(str(port))
        key = f"sk_test_{self.installation.secret('standin_key')}"
        secret = f"whsec_{self.installation.secret('standin_webhook')}"
        thin_secret = f"whsec_{self.installation.secret('standin_account_webhook')}"
        self.settings |= {
            "STRIPE_API_BASE": f"http://{LOOPBACK}:{port}",
            "WHATSAPP_API_BASE": f"http://{LOOPBACK}:{port}/whatsapp",
            "STRIPE_SECRET_KEY": key,
            "STRIPE_WEBHOOK_SECRET": secret,
            "STRIPE_ACCOUNT_WEBHOOK_SECRET": thin_secret,
        }
        self.start(
            "stripe",
            ["deploy.standin", "--port", port, "--data", kept.parent, "--secret-key", key],
            f"--webhook-url={self.settings['PLATFORM_URL']}/stripe/webhook",
            f"--webhook-secret={secret}",
            f"--account-webhook-secret={thin_secret}",
        )
        return port

    def start_web(self, host: str, port: int, processes: int) -> Process:
        self._web_address = (port, host)
        return self.start(
            "web",
            ["deploy.runtime.pulse", "deploy.runtime.web"],
            *granian_arguments("deploy.http.asgi:application", host, port, processes),
            f"--working-dir={self.installation.directory('run')}",
            PROMETHEUS_MULTIPROC_DIR=str(self._in_memory("metrics")),
            REUNION_SESSION=LET_GO + WEB_WAITS,
        )

    def start_worker(self, processes: int) -> Process:
        return self.start(
            "worker",
            ["deploy.runtime.pulse", "deploy.runtime.worker", processes],
            REUNION_SESSION=LET_GO,
        )

    def start_beat(self) -> Process:
        return self.start("beat", ["deploy.runtime.pulse", "deploy.runtime.beat"])

    def start(self, name: str, module: list[Any], *arguments: str, **env: str) -> Process:
        log = self.installation.directory("logs") / f"{name}.log" if self.quiet else None
        process = self.enter_context(self.python(name, [*module, *arguments], log, **env))
        self.processes[name] = process
        self._ours.append(process)
        return process

    def python(self, name: str, module: list[Any], log: Path | None = None, **more: str) -> Process:
        env = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "deploy.settings",
            "REUNION_DATA": str(self.installation.path),
            "PYTHONPATH": str(CODE),
            pulse.VARIABLE: str(self._pulses.directory),
            "C_FORCE_ROOT": "1",
            "MALLOC_ARENA_MAX": "2",  # threads take turns in Python, and need no heap each
            **self.settings,
            **more,
        }
        return Process(name, [sys.executable, "-P", "-m", *module], log=log, env=env)

    def prepare(self, *tasks: str) -> None:
        """Run tasks of `preparation` side by side. This process stays free of Django."""
        with ExitStack() as running:
            for process in [
                running.enter_context(
                    self.python(f"Preparing {task}", ["deploy.runtime.preparation", task])
                )
                for task in tasks
            ]:
                process.wait()

    def wait_for_web(self) -> None:
        self.processes["web"].wait_until(lambda: listens(*self._web_address))

    def supervise(
        self, after_restart: Callable[[], None] = lambda: None, *, backups: bool = False
    ) -> NoReturn:
        backing_up, looked = self.enter_context(ExitStack()), -math.inf
        backup: Process | None = None
        while True:
            time.sleep(LOOK_SECONDS)
            idle = backup is None or not backup.running
            if backups and idle and time.monotonic() > looked + BACKUP_LOOK_SECONDS:
                backing_up.close()
                task, looked = ["deploy.runtime.preparation", "backup"], time.monotonic()
                backup = backing_up.enter_context(self.python("The backup", task))
            if database := self.processes.get("postgres"):
                (reserve.keep if database.running else reserve.give_up_if_full)(self._reserve)
            names = {process.pid: process.name for process in self._ours}
            for group in self._pulses.kill_hung(names):  # whatever started it starts another
                _warn(f"A {names[group]} process hung. Replacing it.")
            if self._restarts and self.installation.restart_request.exists():
                self._restart()
                after_restart()
                self.installation.restart_request.unlink()
            for process in self.processes.values():
                if not process.running:
                    _warn(f"{process.name} stopped. Starting it again.")
                    process.kill()
                    process.start()

    def _restart(self) -> None:
        stale = [self.processes[name] for name in ("web", "worker")]
        for process in stale:
            process.ask_to_stop()
        for process in stale:
            process.stop()
            process.start()
        self.wait_for_web()

    def __exit__(self, *details: Any) -> bool:
        for process in self._ours:  # all at once, and before the services that they use
            process.ask_to_stop()
        return bool(super().__exit__(*details))
