"""Each restaurant's uploads, into and out of a backup, wherever they are stored."""

from contextlib import AbstractContextManager
from zipfile import ZipFile

from django.core.files import File
from django.core.files.storage import default_storage

from booking.guests import erased
from cms.privacy.export import add_upload
from tenants.context import entered
from tenants.models import Restaurant
from tenants.storage import stored_names

PREFIX = "media/"


def save(archive: ZipFile, slugs: list[str]) -> None:
    for slug in slugs:
        with _files_of(slug):
            for name in stored_names():
                add_upload(archive, name, f"{PREFIX}{slug}/{name}")


def put_back(archive: ZipFile) -> None:
    for member in archive.namelist():
        if member.startswith(PREFIX):
            slug, name = member.removeprefix(PREFIX).split("/", 1)
            with _files_of(slug), archive.open(member) as source:
                default_storage.delete(name)
                default_storage.save(name, File(source))


def delete_others(archive: ZipFile, slugs: list[str]) -> None:
    kept = set(archive.namelist())
    for slug in slugs:
        with _files_of(slug):
            for name in list(stored_names()):
                if f"{PREFIX}{slug}/{name}" not in kept and not name.startswith(erased.DIRECTORY):
                    default_storage.delete(name)


def _files_of(slug: str) -> AbstractContextManager[None]:
    """Storage needs only the slug, and the row may be in the other of the two databases."""
    return entered(Restaurant(slug=slug, schema_name=slug))
