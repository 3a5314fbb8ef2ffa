"""Phones are stored as E.164, and shown with spaces."""

from functools import lru_cache
from urllib.parse import quote

import phonenumbers


@lru_cache(maxsize=2048)  # every tablet rereads its door list each few seconds
def phone_text(stored: str) -> str:
    """A stored number, spaced for reading."""
    if not stored:
        return ""
    return phonenumbers.format_number(
        phonenumbers.parse(stored), phonenumbers.PhoneNumberFormat.INTERNATIONAL
    )


def chat_url(stored: str, text: str = "") -> str:
    """Opens WhatsApp on a chat with this phone, with the text ready to send."""
    return f"https://wa.me/{stored.removeprefix('+')}" + (
        f"?text={quote(text, safe='')}" if text else ""
    )
