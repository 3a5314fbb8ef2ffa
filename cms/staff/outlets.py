"""Limiting a person to some outlets: for their requests, no other outlet's rows exist.

A table's foreign keys say whose each row is, so a new model or screen needs nothing more.
One of Reunion's that leads to no outlet is hidden whole, unless `_SHARED` names it.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User

from cms.staff.models import Posting
from festivals.models import Outlet
from tenants.versions import per_version

_OURS = ("booking.", "cms.", "festivals.")
# These hold nothing of any outlet's guests or sales.
_SHARED = {"profile", "meaning", "retention", "attempt"}
# Rows whose owner no foreign key of their own names: the owners' table, and how they match.
_OWNED_THROUGH = {
    "wagtailcore_page": ("owner_festivalpage", "{owner}.page_ptr_id = {row}.id"),
    "booking_family": (
        "booking_visit",
        "{owner}.family_id = coalesce({row}.merged_into_id, {row}.id)",
    ),
    "tenants_job": (
        "booking_reservation",
        "{owner}.id = ({row}.arguments ->> 'reservation_id')::bigint",
    ),
}


@dataclass(frozen=True)
class OnlyOutlets:
    ids: tuple[int, ...]

    def condition(self, table: str, alias: str) -> str:
        return _condition(self.ids, table, alias)


def limit_of(user: User) -> OnlyOutlets | None:
    return _limits().get(user.pk)


@per_version
def _limits() -> dict[int, OnlyOutlets]:
    ids = defaultdict(list)
    for user, outlet in Posting.objects.order_by("outlet_id").values_list("user", "outlet"):
        ids[user].append(outlet)
    return {user: OnlyOutlets(tuple(outlets)) for user, outlets in ids.items()}


@lru_cache(maxsize=4096)
def _condition(ids: tuple[int, ...], table: str, row: str) -> str:
    if table == Outlet._meta.db_table:
        return f"{row}.id IN ({', '.join(map(str, ids))})"
    if table in _OWNED_THROUGH:
        owners, match = _OWNED_THROUGH[table]
        theirs = f'SELECT FROM "{owners}" whose WHERE {match.format(owner="whose", row=row)}'
        own = _condition(ids, owners, "whose")
        return f"(NOT EXISTS ({theirs}) OR EXISTS ({theirs} AND {own}))"
    keys = _keys_to_outlets().get(table)
    if keys is None:
        return ""
    tests = []
    for key in keys:
        parent, column = key.related_model._meta.db_table, f'{row}."{key.column}"'
        seen = _condition(ids, parent, f'"{parent}"')
        test = f'{column} IN (SELECT "{key.target_field.column}" FROM "{parent}" WHERE {seen})'
        tests.append(f"({column} IS NULL OR {test})" if key.null else test)
    return " AND ".join(tests) or "false"


@cache
def _keys_to_outlets() -> dict[str, list[Any]]:
    """By table: the nearest key that every row has or, failing that, all that some rows have."""
    models: list[Any] = [
        model._meta
        for model in apps.get_models(include_auto_created=True)
        if model.__module__.startswith(_OURS) and not model._meta.proxy
    ]
    found: dict[str, list[Any]] = {Outlet._meta.db_table: []}

    def nearer(*, optional: bool) -> dict[str, list[Any]]:
        leading = {
            meta.db_table: [
                key
                for key in meta.local_concrete_fields
                if key.is_relation
                and key.related_model._meta.db_table in found
                and (optional or not key.null)
            ]
            for meta in models
            if meta.db_table not in found
        }
        return {table: keys if optional else keys[:1] for table, keys in leading.items() if keys}

    while more := nearer(optional=False) or nearer(optional=True):
        found |= more
    return {meta.db_table: [] for meta in models if meta.model_name not in _SHARED} | found
