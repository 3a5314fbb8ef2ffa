"""Uploads. Each restaurant's files lie under its own prefix, and it can name no others."""

from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.utils.encoding import filepath_to_uri
from django.views.decorators.http import require_safe

from tenants.context import current_restaurant
from tenants.disk import has_room
from tenants.gate import Gate

# Where Wagtail puts what it has re-encoded. Originals and receipts lie elsewhere.
RENDITIONS = "images/"

# Set on the threads that answer requests. Jobs and commands can afford to wait.
bucket_gate: ContextVar[Gate | None] = ContextVar("bucket_gate", default=None)


class StorageUnavailable(Exception):
    """The disk is full, or the bucket hangs. Wagtail would take an OSError for a lost picture."""


def media_url(name: str | None) -> str:
    return f"{settings.MEDIA_URL}{current_restaurant().slug}/{filepath_to_uri(name)}"


class RestaurantFileStorage(FileSystemStorage):
    @property
    def base_location(self) -> str:
        return self.location

    @property
    def location(self) -> str:
        return str(Path(settings.MEDIA_ROOT, current_restaurant().slug))

    def url(self, name: str | None) -> str:
        return media_url(name)

    def _save(self, name: str, content: File) -> str:
        if not has_room(self.location):
            raise StorageUnavailable("The disk is full.")
        return str(super()._save(name, content))  # type: ignore[misc]


def stored_names(directory: str = "") -> Iterator[str]:
    """Every upload of the current restaurant."""
    try:
        directories, files = default_storage.listdir(directory)
    except FileNotFoundError:
        return
    yield from (directory + name for name in files)
    for name in directories:
        yield from stored_names(f"{directory}{name}/")


@require_safe
def serve_rendition(request: HttpRequest, slug: str, name: str) -> FileResponse:
    """Serve a re-encoded image: the only kind of upload that the public can fetch."""
    if slug != current_restaurant().slug:
        raise Http404
    try:
        response = FileResponse(default_storage.open(RENDITIONS + name))
    except FileNotFoundError:
        raise Http404 from None
    response["Cache-Control"] = "public, max-age=86400"
    return response
