"""Each restaurant's uploads, into and out of a backup, wherever they are stored."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from zipfile import ZipFile

from django.core.files import File
from django.core.files.storage import default_storage

from tenants.context import entered
from tenants.models import Restaurant

PREFIX = "media/"


def save(archive: ZipFile, slugs: list[str]) -> None:
    for slug in slugs:
        with _files_of(slug):
            for name in _walk():
                with (
                    suppress(FileNotFoundError),  # deleted since it was listed
                    default_storage.open(name) as source,
                    archive.open(f"{PREFIX}{slug}/{name}", "w", force_zip64=True) as copy,
                ):
                    shutil.copyfileobj(source, copy)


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
            for name in list(_walk()):
                if f"{PREFIX}{slug}/{name}" not in kept:
                    default_storage.delete(name)


def _files_of(slug: str) -> AbstractContextManager[None]:
    """Storage needs only the slug, and the row may be in the other of the two databases."""
    return entered(Restaurant(slug=slug, schema_name=slug))


def _walk(directory: str = "") -> Iterator[str]:
    try:
        directories, files = default_storage.listdir(directory)
    except FileNotFoundError:
        return
    yield from (directory + name for name in files)
    for name in directories:
        yield from _walk(f"{directory}{name}/")
