"""A backup's file: a zip whose comment, and so its last bytes, is the SHA-256 of all before."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from deploy.runtime.installation import OperatorError

DIGEST_BYTES = 64


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.is_dir() or not path.parent.is_dir():
        raise OperatorError(f"Cannot write {path}: name a file in a directory that exists.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".reunion-") as scratch:
        draft = Path(scratch, "backup")
        draft.touch(0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = bytes(DIGEST_BYTES)
            yield archive
        with draft.open("r+b") as file:
            digest = _digest_up_to_the_comment(file)
            file.write(digest)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


@contextmanager
def reading(path: Path) -> Iterator[ZipFile]:
    with path.open("rb") as file:
        if _digest_up_to_the_comment(file) != file.read():
            raise OperatorError(
                f"{path} is damaged, or is not a Reunion backup. Nothing was changed."
            )
        with ZipFile(file) as archive:
            yield archive


def _digest_up_to_the_comment(file: IO[bytes]) -> bytes:
    digest = hashlib.sha256()
    left = max(os.fstat(file.fileno()).st_size - DIGEST_BYTES, 0)
    while chunk := file.read(min(left, 1 << 20)):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()
