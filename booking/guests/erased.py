"""A list of what was erased, kept with the uploads so that it outlives a restore of the database.

It holds each row's id and the instant at which it was made, and so nothing about anyone.
"""

import json
import secrets
from collections.abc import Iterable

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from booking.models import Family, Reservation, WaitlistEntry
from tenants.storage import stored_names

DIRECTORY = "erased/"


def mark_of(row: Family | Reservation | WaitlistEntry) -> str:
    """An id alone would not do: after a restore, the same ones are given out again."""
    return f"{row._meta.model_name} {row.pk} {row.created_at.timestamp():.6f}"


def write_down(marks: Iterable[str]) -> None:
    if listed := sorted(marks):
        name = f"{DIRECTORY}{secrets.token_hex(16)}.json"
        default_storage.save(name, ContentFile(json.dumps(listed).encode()))


def written_down() -> set[str]:
    marks = set()
    for name in stored_names(DIRECTORY):
        with default_storage.open(name) as file:
            marks.update(json.load(file))
    return marks
