"""Which restaurant the running code is inside.

It is kept on the database connection, so it can never disagree with the schema that queries
read. A new thread has a new connection, and is inside no restaurant.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

from tenants.models import Restaurant


class NoRestaurant(RuntimeError):
    """Code that needs a restaurant ran outside one."""


def _connection() -> Any:
    return connections[DEFAULT_DB_ALIAS]


def current_restaurant_or_none() -> Restaurant | None:
    tenant = _connection().tenant
    return tenant if isinstance(tenant, Restaurant) else None


def current_restaurant() -> Restaurant:
    restaurant = current_restaurant_or_none()
    if restaurant is None:
        raise NoRestaurant("No restaurant is entered on this thread: use tenants.context.entered.")
    return restaurant


def make_current(restaurant: Restaurant) -> None:
    """Swap in a fresher copy of the row, until the enclosing `entered` block ends."""
    _connection().set_tenant(restaurant)


@contextmanager
def entered(restaurant: Restaurant | None) -> Iterator[None]:
    """Run the block in the restaurant's schema, or with None in the public schema alone."""
    connection = _connection()
    previous = connection.tenant
    if restaurant is None:
        connection.set_schema_to_public()
    else:
        connection.set_tenant(restaurant)
    try:
        yield
    finally:
        _connection().set_tenant(previous)  # a job may have been lent another meanwhile
