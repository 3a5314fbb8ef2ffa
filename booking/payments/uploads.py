"""A guest's upload, made safe to keep: a picture is drawn again, and loses its metadata."""

import secrets
from io import BytesIO
from typing import IO

from django.core.files.base import ContentFile
from PIL import Image, ImageOps

from booking.ordering.inputs import invalid

MOST_MEGABYTES = 10
MOST_PIXELS = 30_000_000
LONGEST_SIDE = 2400
FORMATS = ("JPEG", "PNG", "WEBP")


def safe_copy(upload: IO[bytes] | None) -> ContentFile[bytes]:
    """A JPEG or a PDF, judged by its content, under a random name."""
    content = upload.read(MOST_MEGABYTES * 2**20 + 1) if upload else b""
    if not content:
        raise invalid("receipt", "Choose the receipt's picture or PDF.", "请选择收据图片或 PDF。")
    if len(content) > MOST_MEGABYTES * 2**20:
        raise invalid(
            "receipt", "Send a file under {n} MB.", "文件不能超过{n} MB。", n=MOST_MEGABYTES
        )
    name = secrets.token_hex(16)
    if content.startswith(b"%PDF-"):
        return ContentFile(content, f"{name}.pdf")
    try:
        return ContentFile(_redrawn(content), f"{name}.jpg")
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        raise invalid(
            "receipt",
            "That file cannot be read. Send a screenshot, a JPEG or PNG photo, or a PDF.",
            "无法读取此文件。请上传截图、JPEG 或 PNG 照片，或 PDF。",
        ) from None


def _redrawn(content: bytes) -> bytes:
    with Image.open(BytesIO(content), formats=FORMATS) as opened:
        opened.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
        if opened.width * opened.height > MOST_PIXELS:
            raise ValueError("Too many pixels.")
        opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        upright = ImageOps.exif_transpose(opened).convert("RGBA")
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    page.save(jpeg := BytesIO(), "JPEG", quality=85)
    return jpeg.getvalue()
