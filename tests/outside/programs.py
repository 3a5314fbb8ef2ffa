"""Finding and running those programs. One that is missing fails its check."""

import os
import pwd
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

INSTALL = "apt install libical3 libreoffice-calc zbar-tools postfix pgbouncer firefox-esr"


def found(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    assert path, f"`{name}` is missing. On Debian: {INSTALL}"
    return path


def run(name, *arguments):
    command = [found(name), *map(str, arguments)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert not ended.returncode, ended.stdout + ended.stderr
    return ended.stdout


@contextmanager
def open_directory():
    """One that a server can reach after it has given up being root."""
    with tempfile.TemporaryDirectory(prefix="reunion-outside-") as directory:
        Path(directory).chmod(0o755)
        yield Path(directory)


def not_as_root():
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid} if os.geteuid() == 0 else {}
