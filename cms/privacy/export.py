"""A copy of all that a restaurant keeps."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.models import Model, QuerySet
from wagtail.blocks import StreamValue

from cms.staff.members import members
from cms.staff.roles import role_of
from tenants.context import current_restaurant
from tenants.storage import RENDITIONS, stored_names

OUR_PACKAGES = ("booking", "cms.", "festivals")
OF_WAGTAIL = ["wagtailcore.Page", "wagtailcore.Revision", "wagtailimages.Image"]
# These are short-lived, or only add up the rest.
NOT_RECORDS = {
    "booking.Review",
    "booking.Attempt",
    "booking.VerificationCode",
    "books.Upload",
    "booking.Statement",
}
NOT_RECORDS |= {"booking.WhatsAppAccount"}  # which holds its secrets
# A token opens a guest's booking, and these addresses are hashes that mean nothing elsewhere.
LEFT_OUT = {
    "booking.BankLine": {"key"},
    "books.ImportedRow": {"key", "said", "kept"},
    "books.Meaning": {"words"},
    "booking.Paper": {"token"},
    "booking.Reservation": {"token", "ip_hash"},
    "booking.WaitlistEntry": {"token", "ip_hash"},
}


def write_everything(file: IO[bytes]) -> None:
    """A zip: each table as JSON Lines, as of one instant, and every upload."""
    restaurant = current_restaurant()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        outermost = not connection.in_atomic_block
        with transaction.atomic(), connection.cursor() as cursor:
            if outermost:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            about = {
                **{key: getattr(restaurant, key) for key in ("name", "name_zh", "currency")},
                "domains": [domain.name for domain in restaurant.domains.all()],
                "stripe_accounts": [each.account_id for each in restaurant.stripe_accounts.all()],
                "staff": [
                    {"email": each.email, "name": each.get_full_name(), "role": role_of(each)}
                    for each in members().prefetch_related("groups")
                ],
            }
            archive.writestr("restaurant.json", as_json(about, indent=2))
            for model in _models():
                name = f"data/{model._meta.label_lower}.jsonl"
                with archive.open(name, "w", force_zip64=True) as lines:
                    for row in _rows(model._base_manager.all()):
                        lines.write(as_json(row) + b"\n")
        for name in stored_names():
            if not name.startswith(RENDITIONS):
                add_upload(archive, name, f"uploads/{name}")


def add_upload(archive: ZipFile, name: str, as_name: str) -> None:
    with (
        suppress(FileNotFoundError),  # deleted since it was listed
        default_storage.open(name) as source,
        archive.open(as_name, "w", force_zip64=True) as copy,
    ):
        shutil.copyfileobj(source, copy)


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return list(o.raw_data) if isinstance(o, StreamValue) else super().default(o)


def as_json(value: Any, indent: int | None = None) -> bytes:
    return json.dumps(value, cls=_Encoder, ensure_ascii=False, indent=indent).encode()


def _models() -> Iterator[type[Model]]:
    for app in apps.get_app_configs():
        if app.name in settings.TENANT_APPS and app.name.startswith(OUR_PACKAGES):
            ours = (m for m in app.get_models(include_auto_created=True) if not m._meta.proxy)
            yield from (model for model in ours if model._meta.label not in NOT_RECORDS)
    yield from map(apps.get_model, OF_WAGTAIL)


def _rows(rows: QuerySet[Any]) -> Iterator[dict[str, Any]]:
    meta = rows.model._meta
    hidden = LEFT_OUT.get(meta.label, set())
    columns = [field.attname for field in meta.concrete_fields if field.name not in hidden]
    return rows.order_by("pk").values(*columns).iterator()
