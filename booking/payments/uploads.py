"""A guest's upload, made safe to keep: a picture is drawn again, and loses its metadata."""

import secrets
from io import BytesIO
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
        _require_a_page(content)
        return ContentFile(content, f"{name}.pdf")
    with opened(content, field="receipt") as picture:
        return ContentFile(as_jpeg(picture, LONGEST_SIDE), f"{name}.jpg")


def _require_a_page(content: bytes) -> None:
    from pypdf import PdfReader  # slow to import, and few guests send a PDF

    try:
        pdf = PdfReader(BytesIO(content))
        readable = pdf.is_encrypted or len(pdf.pages) > 0  # some banks lock their receipts
    except Exception:  # pypdf raises Python's own errors, too, on a damaged file
        readable = False
    if not readable:
        raise invalid(
            "receipt",
            "That PDF cannot be read. Download it again, or send a screenshot.",
            "无法读取此 PDF。请重新下载，或上传截图。",
        )
