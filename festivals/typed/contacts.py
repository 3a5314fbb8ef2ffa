"""Phones and email addresses."""

import phonenumbers
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from phonenumbers import PhoneNumber, PhoneNumberFormat, format_number, normalize_digits_only

from festivals.countries import COUNTRIES
from festivals.refusals import Code, Refusal
from festivals.text import Text
from festivals.typed.marks import plain

_NO_EMAIL = Text("That is not an email address.", "电邮地址不正确。")
_NO_PHONE = Text(
    "That is not a phone number. For one abroad, start with its country code, such as +65.",
    "电话号码不正确。外国号码请加国家区号，例如 +65。",
)
_WHICH_COUNTRY = Text(
    "Which country is this number in? For {country}, type {abroad}. "
    "For any other, start with its country code too, such as +{home}.",
    "这是哪个国家的号码？如果是 {abroad}，请照此填写。其他国家的号码也请加区号，例如 +{home}。",
)


def read_email(typed: str) -> str:
    email = plain(typed).replace("。", ".")  # a Chinese keyboard's full stop
    try:
        validate_email(email)
    except ValidationError:
        raise Refusal(Code.INVALID_INPUT, _NO_EMAIL, field="email") from None
    return email


def read_phone(typed: str, country: str) -> str:
    """The E.164 form of a number. One with no country code is in `country`, if it looks so."""
    text = plain(typed)
    # People often leave the + off a foreign number, or dial it with 00.
    number = _valid(text, country) or _valid("+" + text.removeprefix("00"), country)
    if "+" not in text and not _is_written_locally(number, text):
        _refuse_a_neighbours(text, country)
    if number is None:
        raise Refusal(Code.INVALID_INPUT, _NO_PHONE, field="phone")
    return format_number(number, PhoneNumberFormat.E164)


def _refuse_a_neighbours(text: str, country: str) -> None:
    """Most Singapore mobiles would also pass for a Malaysian landline that has lost its 0."""
    for code, neighbour in COUNTRIES.items():
        number = _valid(text, code)
        if number and _is_written_locally(number, text):
            message = _WHICH_COUNTRY.fill(
                country=neighbour.name,
                abroad=format_number(number, PhoneNumberFormat.INTERNATIONAL),
                home=phonenumbers.country_code_for_region(country),
            )
            raise Refusal(Code.INVALID_INPUT, message, field="phone")


def _valid(text: str, country: str) -> PhoneNumber | None:
    try:
        number = phonenumbers.parse(text, country)
    except phonenumbers.NumberParseException:
        return None
    return number if phonenumbers.is_valid_number(number) else None


def _is_written_locally(number: PhoneNumber | None, text: str) -> bool:
    """Whether the text has just the digits that the number's own country would write."""
    if number is None:
        return False
    local = normalize_digits_only(format_number(number, PhoneNumberFormat.NATIONAL))
    return normalize_digits_only(text) == local
