"""A cell with a phone in it, as Excel leaves it and with whatever was written beside it."""

import re

from django.utils.translation import gettext as _
from phonenumbers import country_code_for_region

from booking.spreadsheets.reader.cells import as_unreadable
from booking.spreadsheets.reader.problems import Question, Unreadable
from booking.spreadsheets.reader.questions import Answers
from festivals.countries import COUNTRIES
from festivals.refusals import Refusal
from festivals.typed import plain, read_phone

_NUMBER = re.compile(r"[+(]*\d[\d ().\-‐‑–—]{4,40}\d")


def read_phones(cell: str, country: str, answers: Answers) -> tuple[str, str]:
    """The first number as E.164, and the rest of the cell: a second number, or whose it is."""
    text = _as_typed(cell)
    found = _NUMBER.search(text)
    number = found[0] if found else text
    rest = (part.strip(" /;,:()-") for part in text.split(number, 1)) if found else ()
    others = re.sub(r"^or\b ?", "", " ".join(filter(None, rest)))
    try:
        return read_phone(number, country), others
    except Refusal as refusal:
        if not (abroad := [code for code in COUNTRIES if _is_a_phone(number, code)]):
            why = refusal.message.for_staff()
            raise Unreadable("“%(value)s”: %(why)s", value=cell, why=why) from None
    asked = _("Which country are phones such as “%(value)s” in? The answer is for the whole file.")
    options = {code: COUNTRIES[code].name for code in (*abroad, country) if code in COUNTRIES}
    meant = answers.ask(Question("country", "country", asked % {"value": number}, options))
    with as_unreadable():
        return read_phone(f"+{country_code_for_region(meant)} {number}", meant), others


def _as_typed(cell: str) -> str:
    text = re.sub(r"""^['’]|^="(.*)"$""", r"\1", plain(cell))
    if match := re.fullmatch(r"(\d)[.,](\d+)[eE]\+?(\d\d?)", text):
        if len(match[2]) < int(match[3]):
            message = _("Excel has cut the phone “%(value)s” short. Format the column as text.")
            raise Unreadable(message, value=cell)
        return match[1] + match[2]
    if re.fullmatch(r"\d{1,3}(?:,\d{3})+(?:\.00?)?", text):  # formatted as a sum
        text = text.replace(",", "")
    return re.sub(r"[.,]00?$", "", text)


def _is_a_phone(number: str, country: str) -> bool:
    try:
        return bool(read_phone(number, country))
    except Refusal:
        return False
