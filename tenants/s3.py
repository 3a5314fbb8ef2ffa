"""Uploads in a private S3 bucket, for web servers that share no disk."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore import exceptions
from botocore.config import Config
from s3transfer.exceptions import RetriesExceededError
from storages.backends.s3 import S3Storage

from tenants.context import current_restaurant, current_restaurant_or_none
from tenants.gate import TooSlow
from tenants.storage import StorageUnavailable, bucket_gate, media_url

_NO_ANSWER = (exceptions.ConnectionError, exceptions.HTTPClientError, RetriesExceededError)


@contextmanager
def _call() -> Iterator[None]:
    gate = bucket_gate.get()
    try:
        with gate.passage() if gate else nullcontext():
            try:
                yield
            except _NO_ANSWER as error:
                raise TooSlow from error
    except TooSlow as error:
        raise StorageUnavailable("The bucket does not answer.") from error


class RestaurantS3Storage(S3Storage):
    # botocore would wait a minute, five times over.
    client_config = Config(connect_timeout=2, read_timeout=4, retries={"total_max_attempts": 2})
    transfer_config = TransferConfig(use_threads=False, num_download_attempts=1)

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

    @_call()
    def _open(self, name: str, mode: str = "rb") -> Any:
        """Fetched whole, or the wait would fall on whoever reads it."""
        file = super()._open(name, mode)
        file.seek(0)
        return file

    _save = _call()(S3Storage._save)
    delete = _call()(S3Storage.delete)
    exists = _call()(S3Storage.exists)
    listdir = _call()(S3Storage.listdir)
    size = _call()(S3Storage.size)
