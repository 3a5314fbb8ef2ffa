"""A PayNow code that carries a booking's sum and reference, as EMVCo's merchant payload."""

import re
from binascii import crc_hqx
from decimal import Decimal

import segno

from booking.models import Reservation

_MOBILE, _UEN = "0", "2"
_SINGAPORE_DOLLAR = "702"


def paynow_picture(reservation: Reservation, amount: Decimal) -> str:
    """A PNG, since a bank's app reads codes from the phone's gallery."""
    code = segno.make_qr(_payload(reservation, amount), error="m")
    return str(code.png_data_uri(scale=8, dark="#7c1a78", light="white"))


def _payload(reservation: Reservation, amount: Decimal) -> str:
    catalog = reservation.catalog
    payee = catalog.profile.paynow_id
    name = " ".join(re.findall("[A-Za-z0-9&'.-]+", catalog.restaurant.name))[:25].strip()
    account = {
        "00": "SG.PAYNOW",
        "01": _MOBILE if payee.startswith("+") else _UEN,
        "02": payee,
        "03": "0",  # the sum cannot be edited
    }
    fields = {
        "00": "01",  # the format's version
        "01": "12",  # for one payment
        "26": _joined(account),
        "52": "0000",  # no merchant category
        "53": _SINGAPORE_DOLLAR,
        "54": f"{amount:.2f}",
        "58": "SG",
        "59": name or "NA",
        "60": "Singapore",
        "62": _joined({"01": reservation.reference}),
    }
    checked = f"{_joined(fields)}6304"  # the checksum covers its own tag and length
    return f"{checked}{crc_hqx(checked.encode(), 0xFFFF):04X}"


def _joined(fields: dict[str, str]) -> str:
    return "".join(f"{tag}{len(value):02}{value}" for tag, value in fields.items())
