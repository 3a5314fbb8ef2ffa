"""A guest's upload, made safe to keep: a picture is drawn again, and loses its metadata."""

import secrets
from typing import IO

from django.core.files.base import ContentFile

from booking.ordering.inputs import invalid
from festivals.pictures import MOST_MEGABYTES, as_jpeg, opened

MOST_PDF_MEGABYTES = 10  # it is kept as it is, where a picture is made small
LONGEST_SIDE = 2400


def safe_copy(upload: IO[bytes] | None) -> ContentFile[bytes]:
    """A JPEG or a PDF, judged by its content, under a random name."""
    content = upload.read(MOST_MEGABYTES * 2**20 + 1) if upload else b""
    if not content:
        raise invalid("receipt", "Choose the receipt's picture or PDF.", "请选择收据图片或 PDF。")
    is_pdf = content.startswith(b"%PDF-")
    most = MOST_PDF_MEGABYTES if is_pdf else MOST_MEGABYTES
    if len(content) > most * 2**20:
        raise invalid("receipt", "Send a file under {n} MB.", "文件不能超过{n} MB。", n=most)
    name = secrets.token_hex(16)
    if is_pdf:
        return ContentFile(content, f"{name}.pdf")
    with opened(content, field="receipt") as picture:
        return ContentFile(as_jpeg(picture, LONGEST_SIDE), f"{name}.jpg")
