"""Phones are read in any usual spelling, and stored as E.164."""

from functools import lru_cache

import phonenumbers

from festivals.refusals import Code, Refusal
from festivals.text import Text


def read_phone(typed: str, country: str) -> str:
    """The E.164 form of a number; without a country code, it is taken to be in `country`."""
    # People often leave the + off a foreign number, or dial it with 00.
    for spelling in (typed, "+" + typed.strip().removeprefix("00")):
        try:
            number = phonenumbers.parse(spelling, country)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(number):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    raise Refusal(
        Code.INVALID_INPUT,
        Text(
            "That is not a phone number. For one abroad, start with its country code, such as +65.",
            "电话号码不正确。外国号码请加国家区号，例如 +65。",
        ),
        field="phone",
    )


@lru_cache(maxsize=2048)  # every tablet rereads its door list each few seconds
def phone_text(stored: str) -> str:
    """A stored number, spaced for reading."""
    if not stored:
        return ""
    return phonenumbers.format_number(
        phonenumbers.parse(stored), phonenumbers.PhoneNumberFormat.INTERNATIONAL
    )
