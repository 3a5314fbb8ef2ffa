"""The transfer page's code, read by ZXing and parsed by sgqrgen, neither of which is ours."""

import re
from base64 import b64decode
from io import BytesIO

import pytest
import zxingcpp
from PIL import Image
from sgqrgen import SgQRGenerator

from booking.guests.links import manage_url
from booking.models import TransferReceipt
from festivals.typed.paynow import read_paynow_id
from tests.booking.statements.office import owing
from tests.fixtures.bookings import catalog, edit, pay_cash, refusal

PICTURE = re.compile(r'src="data:image/png;base64,([^"]+)"')
fields_of = SgQRGenerator.parse_sgqr


@pytest.fixture
def booking(orchid):
    return owing(setId="head", partySize=4, sitting=next(iter(catalog().sittings)))


@pytest.mark.parametrize(
    ("typed", "kind", "payee"),
    [("uen 201912345k", "2", "201912345K"), ("9123 4567", "0", "+6591234567")],
)
def test_the_code_carries_the_sum_due_and_the_reference(booking, orchid_client, typed, kind, payee):
    edit(catalog().profile, paynow_id=read_paynow_id(typed))
    pay_cash(booking, booking.deposit - 100)
    page = orchid_client.get(manage_url(booking, "transfer/")).text
    payload = zxingcpp.read_barcode(Image.open(BytesIO(b64decode(PICTURE.search(page)[1])))).text
    fields = fields_of(payload)
    assert SgQRGenerator.build_sgqr(fields) == payload  # with a checksum of its own making
    assert fields_of(fields["26"]) == {"00": "SG.PAYNOW", "01": kind, "02": payee, "03": "0"}
    said = [fields[tag] for tag in ("00", "01", "53", "54", "58", "59")]
    assert said == ["01", "12", "702", "100.00", "SG", "Orchid Pavilion"]
    assert fields_of(fields["62"]) == {"01": booking.reference}
    assert re.findall(r'data-copy="([^"]*)"', page) == ["100.00", booking.reference, payee]


def test_no_code_asks_again_for_money_that_is_being_checked(booking, orchid_client):
    edit(catalog().profile, paynow_id="201912345K")
    TransferReceipt.objects.create(reservation=booking, amount=booking.deposit)
    assert not PICTURE.search(orchid_client.get(manage_url(booking, "transfer/")).text)


@pytest.mark.parametrize("typed", ["6123 4567", "20191234", "+60123456789", "201912345K!"])
def test_what_paynow_cannot_reach_is_refused(typed):
    assert "UEN" in refusal(read_paynow_id, typed).message.en
