"""Uploads in a private S3 bucket, for web servers that share no disk."""

from typing import Any

from storages.backends.s3 import S3Storage

from tenants.context import current_restaurant, current_restaurant_or_none
from tenants.storage import media_url


class RestaurantS3Storage(S3Storage):
    @property
    def location(self) -> str:
        # Read once as the storage is made, which may be outside any restaurant.
        restaurant = current_restaurant_or_none()
        return restaurant.slug if restaurant else ""

    def _normalize_name(self, name: str) -> str:
        current_restaurant()  # outside one, there is no prefix to keep a name within
        return str(super()._normalize_name(name))

    def url(self, name: str, *args: Any, **kwargs: Any) -> str:
        return media_url(name)
