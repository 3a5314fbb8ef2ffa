"""Caching without invalidation: every edit raises the restaurant's version, and keys hold it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any

from django.db import connection, transaction

from tenants.context import current_restaurant, entered, make_current
from tenants.directory import directory
from tenants.models import Restaurant
from tenants.prepared import objects
from tenants.visibility import current_limit

# What a process keeps. A restaurant's last few versions are in use at once just after an edit.
RESTAURANTS, VERSIONS, RESULTS_PER_FUNCTION = 500, 3, 256

# The clock makes each version new: one that was rolled back is never given out again.
_RAISE = """
    UPDATE public.tenants_restaurant
    SET version = greatest(version + 1, (extract(epoch FROM clock_timestamp()) * 1e6)::bigint)
    WHERE id = %s
"""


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
    [fresh] = objects(Restaurant, "id = %s", stale.pk)
    fresh.provisional = stale.provisional and connection.in_atomic_block
    make_current(fresh)
    return fresh


@lru_cache(maxsize=RESTAURANTS)
def _caches_of(_restaurant: int) -> Callable[[int, bool], dict[Any, Any]]:
    return lru_cache(maxsize=VERSIONS)(lambda _version, _provisional: {})


def per_version[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Keep results in this process, by restaurant, version, limit and (hashable) arguments."""

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        restaurant = current_restaurant()
        if restaurant.provisional:
            # The transaction may have rolled back since. And what is computed halfway through
            # it is kept apart from what is computed after its commit.
            restaurant = refresh_restaurant()
        caches = _caches_of(restaurant.pk)(restaurant.version, restaurant.provisional)
        key = function, current_limit()
        if key not in caches:
            caches[key] = lru_cache(maxsize=RESULTS_PER_FUNCTION)(function)
        result: R = caches[key](*args, **kwargs)
        return result

    return wrapper


def forget_everything() -> None:
    """Empty this process's caches, for when the database itself has been swapped."""
    directory.forget()
    _caches_of.cache_clear()
