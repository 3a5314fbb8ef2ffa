"""Telling a process that hangs from one that is busy. Run this module with another's name.

A thread in it, and in each process that it forks, touches a file named for its id. That stops
only if the process is frozen, or never lets go of the interpreter's lock.
"""

import os
import runpy
import signal
import sys
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

VARIABLE = "REUNION_PULSES"
BEAT_SECONDS = 2.0


def _beat() -> None:
    file = Path(os.environ[VARIABLE], str(os.getpid()))
    while True:
        with suppress(OSError):  # with no file, it is only not watched
            file.touch()
        time.sleep(BEAT_SECONDS)


def _start() -> None:
    threading.Thread(target=_beat, name="pulse", daemon=True).start()


class Pulses:
    """Patience is counted in looks, so that a machine which was paused as a whole loses nothing."""

    def __init__(self, directory: Path, *, patience: int) -> None:
        self.directory, self.patience = directory, patience
        self._seen: dict[Path, tuple[int, int]] = {}

    def kill_hung(self, groups: Collection[int]) -> list[int]:
        """Look once. Gives the process group of each that it kills, which is one of these."""
        killed = []
        for file in self.directory.glob("*"):
            beat, (last, missed) = file.stat().st_mtime_ns, self._seen.get(file, (0, 0))
            self._seen[file] = beat, missed + 1 if beat == last else 0
            if self._seen[file][1] >= self.patience:
                del self._seen[file]
                file.unlink()
                with suppress(ProcessLookupError):  # it has ended, and its id may be another's
                    if (group := os.getpgid(int(file.name))) in groups:
                        os.kill(int(file.name), signal.SIGKILL)
                        killed.append(group)
        return killed


if __name__ == "__main__":
    _start()
    os.register_at_fork(after_in_child=_start)
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
