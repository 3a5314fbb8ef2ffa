from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from booking.guests.links import manage_url
from tests.fixtures.bookings import catalog, edit


def photo(size=(300, 600), kind="PNG", **options):
    Image.new("RGB", size, "ivory").save(content := BytesIO(), kind, **options)
    return content.getvalue()


@pytest.fixture
def takes_transfers(jixing):
    edit(catalog().profile, transfer_details="DuitNow to 000-000 (made up)")


@pytest.fixture
def upload(takes_transfers, jixing_client):
    def send(reservation, content=None, name="receipt.png"):
        file = SimpleUploadedFile(name, photo() if content is None else content)
        return jixing_client.post(manage_url(reservation, "transfer/"), {"receipt": file})

    return send
