"""The owner's images, re-encoded for the page."""

from typing import NamedTuple

from wagtail.images import get_image_model
from wagtail.images.shortcuts import get_rendition_or_not_found

from tenants.versions import per_version

SIZES = {
    "logo": "max-240x88|format-webp",
    "qr": "max-720x720|format-png",  # for a bank's app to read from the gallery
    "thumb": "fill-240x180|format-webp",
    "photo": "fill-900x600|format-webp",
    "wide": "fill-1600x700|format-webp",
    "share": "fill-1200x630|format-jpeg",  # WhatsApp's previews want a JPEG
}


class Picture(NamedTuple):
    url: str
    width: int
    height: int
    alt: str


@per_version
def picture(image_id: int, size: str) -> Picture | None:
    """None for an image that was deleted after the page was published."""
    image = get_image_model().objects.filter(pk=image_id).first()
    if image is None:
        return None
    rendition = get_rendition_or_not_found(image, SIZES[size])
    return Picture(rendition.url, rendition.width, rendition.height, image.description)
