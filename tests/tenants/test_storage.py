"""Uploads when the disk is full, or the bucket is away."""

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client

from tenants import disk
from tenants.gate import Gate
from tenants.storage import StorageUnavailable, bucket_gate
from tests.fixtures.bookings import catalog
from tests.fixtures.bucket import use_bucket


def test_a_full_disk_takes_no_upload_and_is_not_ready_but_serves_pages(
    jixing, jixing_client, monkeypatch
):
    monkeypatch.setattr(disk, "KEPT_FREE_BYTES", 10**18)
    with pytest.raises(StorageUnavailable):
        default_storage.save("receipts/one.png", ContentFile(b"receipt"))
    assert jixing_client.get(f"/{catalog().festival.slug}/").status_code == 200
    assert Client().get("/readyz").status_code == 503
    assert Client().get("/readyz?exclude=disk").status_code == 200


def test_a_bucket_that_does_not_answer_is_left_alone_for_a_while(
    jixing, jixing_client, settings, dead_port
):
    use_bucket(settings, dead_port)
    jixing_client.raise_request_exception, calls = False, []
    events = default_storage.connection.meta.client.meta.events
    events.register("before-send", lambda **_: calls.append("sent"))
    with bucket_gate.set(Gate(at_once=2, queue_seconds=0)):
        for _ in range(3):
            assert jixing_client.get("/media/jixing/images/dish.png").status_code == 503
    assert len(calls) == 2
