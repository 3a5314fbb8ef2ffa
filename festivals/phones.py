"""Phones are stored as E.164, and shown with spaces."""

from functools import lru_cache

import phonenumbers


@lru_cache(maxsize=2048)  # every tablet rereads its door list each few seconds
def phone_text(stored: str) -> str:
    """A stored number, spaced for reading."""
    if not stored:
        return ""
    return phonenumbers.format_number(
        phonenumbers.parse(stored), phonenumbers.PhoneNumberFormat.INTERNATIONAL
    )
