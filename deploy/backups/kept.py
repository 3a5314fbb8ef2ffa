"""The backups that `reunion serve` takes for itself: where they are, and which of them stay."""

import datetime as dt
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage
from django.utils.timezone import now
lazy from botocore.config import Config
lazy from storages.backends.s3 import S3Storage

from deploy.runtime.installation import Installation, OperatorError
from tenants.disk import has_room

EVERY = dt.timedelta(hours=6)
NEWEST, DAYS, WEEKS = 4, 7, 4
NAME = "reunion-%Y%m%d-%H%M%SZ.zip"
PREFIX = "_backups"  # no restaurant's slug


class _Draft(File):
    def temporary_file_path(self) -> str:
        """A storage on the same disk then moves it, so that it appears whole."""
        return str(self.name)


class Shelf:
    """In the bucket if there is one, and else in the data directory."""

    def __init__(self) -> None:
        self._installation, self._storage = Installation.from_environment(), _storage()

    def __str__(self) -> str:
        if isinstance(self._storage, FileSystemStorage):
            return str(self._storage.location)
        return f"s3://{vars(self._storage)['bucket_name']}/{PREFIX}"

    def backups(self) -> dict[dt.datetime, str]:
        """Their names by the time that they were taken, oldest first. Other files are not ours."""
        found = {}
        for name in sorted(self._storage.listdir("")[1]):
            with suppress(ValueError):
                found[dt.datetime.strptime(name, NAME).replace(tzinfo=dt.UTC)] = name
        return found

    def size(self, name: str) -> int:
        return self._storage.size(name)

    def add(self, write: Callable[[Path], None]) -> None:
        """Have a backup written, keep it, and only then delete those that it makes needless."""
        drafts = self._installation.path / "backup-draft"
        shutil.rmtree(drafts, ignore_errors=True)  # left by one that was killed
        last = list(self.backups().values())[-1:]
        if not has_room(drafts, for_bytes=sum(map(self.size, last))):
            raise OperatorError(f"{self._installation.path} has no room for a backup.")
        draft = self._installation.directory(drafts.name) / now().strftime(NAME)
        try:
            write(draft)
            with draft.open("rb") as file:
                self._storage.save(draft.name, _Draft(file))
        finally:
            shutil.rmtree(drafts)
        backups = self.backups()
        for taken in backups.keys() - worth_keeping(backups):
            self._storage.delete(backups[taken])

    @contextmanager
    def fetched(self, name: str) -> Iterator[Path]:
        if name not in self.backups().values():
            raise OperatorError(f"There is no file {name}, and no such backup in {self}.")
        with TemporaryDirectory(dir=self._installation.directory("run")) as scratch:
            with self._storage.open(name) as source, Path(scratch, name).open("wb") as copy:
                shutil.copyfileobj(source, copy)
            yield Path(scratch, name)


def worth_keeping(times: Collection[dt.datetime]) -> set[dt.datetime]:
    """Counted, and not aged, so that a long pause cannot cost all the old ones."""
    ordered = sorted(times)
    days = {each.date(): each for each in ordered}
    weeks = {each.isocalendar()[:2]: each for each in ordered}
    return {*ordered[-NEWEST:], *[*days.values()][-DAYS:], *[*weeks.values()][-WEEKS:]}


def _storage() -> Storage:
    uploads: dict[str, object] = dict(settings.STORAGES["default"])
    if uploads["BACKEND"] != "tenants.s3.RestaurantS3Storage":
        directory = Installation.from_environment().directory("backups")
        return FileSystemStorage(directory, file_permissions_mode=0o600)
    bucket: Storage = S3Storage(
        **uploads.get("OPTIONS", {}),  # type: ignore[arg-type]
        location=PREFIX,
        max_memory_size=1 << 20,
        client_config=Config(connect_timeout=5, read_timeout=30, retries={"total_max_attempts": 3}),
    )
    return bucket
