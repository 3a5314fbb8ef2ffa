"""An installation's data directory: its database, uploads and secrets."""

import os
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path


class Problem(Exception):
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
    with tempfile.NamedTemporaryFile("w", dir=path.parent, encoding="utf-8") as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        if replace:
            path.unlink(missing_ok=True)
        os.link(draft.name, path)


@dataclass(frozen=True)
class Installation:
    path: Path

    @classmethod
    def from_environment(cls) -> "Installation":
        data_home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
        return cls(Path(os.environ.get("REUNION_DATA") or data_home / "reunion").absolute())

    @property
    def media(self) -> Path:
        return self.path / "media"

    @property
    def environment_file(self) -> Path:
        """The settings that it was last started with, for other commands to find."""
        return self.path / "environment.json"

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
