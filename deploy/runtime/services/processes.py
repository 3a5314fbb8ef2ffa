"""Child processes that never outlive the process that started them."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from deploy.runtime.installation import OperatorError

LOOPBACK = "127.0.0.1"
PR_SET_PDEATHSIG = 1
STOP_SECONDS = 8


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def listens(port: int, host: str = LOOPBACK) -> bool:
    with socket.socket(address_family(host)) as probe:
        return probe.connect_ex((host, port)) == 0


def address_family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


class Process:
    """A program in a process group of its own. Leaving its `with` block stops all of the group."""

    def __init__(
        self,
        name: str,
        command: Sequence[str | Path | int],
        *,
        log: Path | None,
        stop_signal: signal.Signals = signal.SIGTERM,
        **options: Any,
    ) -> None:
        self.name, self.log, self.stop_signal = name, log, stop_signal
        self._command = [str(part) for part in command]
        self._options = options
        self.start()

    def start(self) -> None:
        self._asked_to_stop = False
        output = self.log.open("ab") if self.log else None
        self._child = subprocess.Popen(
            self._command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=self._stop_with_parent if sys.platform == "linux" else None,
            **self._options,
        )
        if output:
            output.close()

    def _stop_with_parent(self) -> None:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(self.stop_signal))

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def wait_until(self, ready: Callable[[], object], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not ready():
            if not self.running:
                raise self._problem(f"stopped with status {self._child.returncode}")
            if time.monotonic() > deadline:
                raise self._problem(f"did not answer within {seconds:.0f} seconds")
            time.sleep(0.03)

    def wait(self) -> None:
        """Wait for a program that has one thing to do, and must succeed."""
        if self._child.wait():
            raise self._problem(f"failed with status {self._child.returncode}")

    def ask_to_stop(self) -> None:
        if not self._asked_to_stop:  # some programs take a second signal as an order to abort
            self._child.send_signal(self.stop_signal)
        self._asked_to_stop = True

    def stop(self) -> None:
        self.ask_to_stop()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(STOP_SECONDS)
        self.kill()

    def kill(self) -> None:
        self._asked_to_stop = True
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self._child.wait()

    def _problem(self, what: str) -> OperatorError:
        if self.log is None:
            return OperatorError(f"{self.name} {what}.")
        tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-15:])
        return OperatorError(f"{self.name} {what}. The end of {self.log}:\n{tail}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
