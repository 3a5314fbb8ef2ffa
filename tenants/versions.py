"""Caching without invalidation: every edit raises the restaurant's version, and keys hold it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import connection, transaction

from tenants.context import current_restaurant, entered, make_current
from tenants.directory import directory
from tenants.models import Restaurant

P = ParamSpec("P")
R = TypeVar("R")

ENTRIES_PER_FUNCTION = 512

# The clock makes each version new: one that was rolled back is never given out again.
_RAISE = """
    UPDATE public.tenants_restaurant
    SET version = greatest(version + 1, (extract(epoch FROM clock_timestamp()) * 1e6)::bigint)
    WHERE id = %s
"""
_COLUMNS = [field.attname for field in Restaurant._meta.fields]
_READ = f"SELECT {', '.join(_COLUMNS)} FROM public.tenants_restaurant WHERE id = %s"

_cache_clearers: list[Callable[[], None]] = []


def raise_version() -> None:
    """Outdate the restaurant's caches: here at once, elsewhere within a second of the commit."""
    with connection.cursor() as cursor:
        cursor.execute(_RAISE, [current_restaurant().pk])
    refresh_restaurant().provisional = connection.in_atomic_block
    directory.forget()
    transaction.on_commit(directory.forget)


@transaction.atomic
def change_restaurant(restaurant: Restaurant, **fields: Any) -> None:
    """Change a restaurant's row from anywhere, and have every process take it up."""
    Restaurant.objects.filter(pk=restaurant.pk).update(**fields)
    with entered(restaurant):
        raise_version()


def refresh_restaurant() -> Restaurant:
    """Reread the current restaurant's row now, and make that copy current."""
    stale = current_restaurant()
    with connection.cursor() as cursor:
        cursor.execute(_READ, [stale.pk])
        fresh = Restaurant.from_db(connection.alias, _COLUMNS, cursor.fetchone())
    fresh.provisional = stale.provisional and connection.in_atomic_block
    make_current(fresh)
    return fresh


def per_version(function: Callable[P, R]) -> Callable[P, R]:
    """Keep results in this process, by restaurant, version and (hashable) arguments."""

    @lru_cache(maxsize=ENTRIES_PER_FUNCTION)
    def remembered(_key: tuple[int, int, bool], /, *args: Any, **kwargs: Any) -> R:
        return function(*args, **kwargs)

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        restaurant = current_restaurant()
        if restaurant.provisional:
            # The transaction may have rolled back since. And what is computed halfway through
            # it is kept apart from what is computed after its commit.
            restaurant = refresh_restaurant()
        key = (restaurant.pk, restaurant.version, restaurant.provisional)
        return remembered(key, *args, **kwargs)  # type: ignore[arg-type]

    _cache_clearers.append(remembered.cache_clear)
    return wrapper


def forget_everything() -> None:
    """Empty this process's caches, for when the database itself has been swapped."""
    directory.forget()
    for clear in _cache_clearers:
        clear()
