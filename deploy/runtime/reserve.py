"""Disk that is set aside for the embedded PostgreSQL.

It stops when it cannot write its log, and cannot start again without a little room.
"""

import os
from contextlib import suppress
from pathlib import Path

from tenants.disk import has_room

BYTES = 64 << 20  # four files of that log


def keep(file: Path) -> None:
    if not file.exists() and has_room(file, for_bytes=BYTES):
        with suppress(OSError), file.open("wb") as reserve:  # the room may have just gone
            reserve.write(os.urandom(BYTES))  # zeros take none on a disk that compresses


def give_up_if_full(file: Path) -> None:
    if not has_room(file):
        file.unlink(missing_ok=True)
