"""An installation's data directory: its database, uploads and secrets."""

import fcntl
import json
import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


class OperatorError(Exception):
    """Something that the operator can put right. The message says what."""


def cache_directory() -> Path:
    """Where downloaded programs are kept. Root's must be in reach of the user that runs them."""
    if named := os.environ.get("REUNION_CACHE"):
        return Path(named).absolute()
    if os.geteuid() == 0:
        return Path("/var/cache/reunion")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "reunion"


def write_private(path: Path, text: str, *, replace: bool = True) -> None:
    """Write a file that only this user can read, whole or not at all."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.touch(0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        (os.replace if replace else os.link)(draft, path)


@dataclass(frozen=True)
class Installation:
    path: Path

    @classmethod
    def from_environment(cls) -> Installation:
        data_home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        return cls(Path(os.environ.get("REUNION_DATA") or data_home / "reunion").absolute())

    @property
    def media(self) -> Path:
        return self.path / "media"

    def require_own(self) -> None:
        """Root would leave files that the installation's own user cannot read."""
        kept = self.path / "secrets"
        if os.geteuid() == 0 and kept.exists() and (owner := kept.stat().st_uid):
            raise OperatorError(f"{self.path} belongs to user {owner}. Run this as that user.")

    @property
    def restart_request(self) -> Path:
        """While this file exists, the running installation is to restart its web and workers."""
        return self.path / "run" / "restart"

    def restart(self) -> bool:
        """Have that done, and wait for it. False if all roles are not running here."""
        self.directory("run")
        self.restart_request.touch()
        while self.restart_request.exists():
            with self.claimed("supervisor") as nobody_runs_it:
                if nobody_runs_it:
                    self.restart_request.unlink()
                    return False
            time.sleep(0.1)
        return True

    def remember(self, variables: dict[str, str]) -> None:
        """Keep the settings that it was started with, for other commands to find."""
        write_private(self.directory("run") / "environment.json", json.dumps(variables, indent=2))

    def remembered(self) -> dict[str, str]:
        """Those settings. The embedded database is not among them: see `database_url_file`."""
        file = self.path / "run" / "environment.json"
        return json.loads(file.read_text()) if file.exists() else {}

    @property
    def database_url_file(self) -> Path:
        """Holds the embedded database's address while it runs."""
        return self.path / "run" / "database-url"

    @contextmanager
    def claimed(self, what: str = "services") -> Iterator[bool]:
        """True if this process may now run the services; False if another already does."""
        with (self.directory("run") / f"{what}.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                ours = False
            else:
                ours = True
            yield ours

    def directory(self, name: str) -> Path:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.path / name).mkdir(mode=0o700, exist_ok=True)
        return self.path / name

    def secret(self, name: str, *, length: int = 24) -> str:
        """A random value, made the first time that it is asked for."""
        file = self.directory("secrets") / name
        if not file.exists():
            try:
                write_private(file, secrets.token_hex(length), replace=False)
            except FileExistsError:
                return file.read_text()  # another process made it first
        return file.read_text()
