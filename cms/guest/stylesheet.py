"""The guest's stylesheet as text. The home page carries it, and so paints after one round trip."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from django.utils.safestring import SafeString


@cache
def stylesheet() -> SafeString:
    return SafeString((Path(__file__).parent / "static/guest/page.css").read_text("utf-8"))


def stylesheet_source() -> str:
    """What a content security policy must name for it."""
    digest = hashlib.sha256(stylesheet().encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
