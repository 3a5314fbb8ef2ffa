"""Whatever a phone or a browser saves is taken, as a receipt or as an owner's photo."""

from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image as Picture
from wagtail.images.models import Image

from booking.models import TransferReceipt
from tests.cms.money.conftest import photo
from tests.fixtures.bookings import hold


def from_a_big_camera():
    """108 megapixels, in a file of about the size that such a camera writes."""
    Picture.new("L", (12000, 9000), 200).save(content := BytesIO(), "JPEG")
    return content.getvalue() + bytes(30 * 2**20)


FILES = {
    "IMG_0001.HEIC": lambda: photo((400, 300), "HEIF"),
    "saved.jfif": lambda: photo((400, 300), "JPEG"),
    "really-a-png.jpg": lambda: photo((400, 300), "PNG"),
    "108mp.jpg": from_a_big_camera,
}


@pytest.mark.parametrize("name", FILES)
def test_it_is_taken(upload, manager_client, name):
    content = FILES[name]()
    assert upload(hold(), content, name).status_code == 303
    receipt = Picture.open(TransferReceipt.objects.get().file)
    assert receipt.format == "JPEG" and receipt.width * 3 == receipt.height * 4

    file = SimpleUploadedFile(name, content)
    sent = {"image-chooser-upload-title": "Ours", "image-chooser-upload-file": file}
    manager_client.post("/admin/images/chooser/create/", sent)
    assert Image.objects.get(title="Ours").get_rendition("width-200").height == 150
