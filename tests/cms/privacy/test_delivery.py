"""The address of a delivery is personal data like any other."""

import io
from zipfile import ZipFile

from django.utils.timezone import now

from booking.actors import SYSTEM
from booking.erasure import erase_before, records_of
from cms.privacy.guests_copy import write_guests_copy
from tests.fixtures.bookings import catalog, edit, fresh, pay_cash, takeaway


def test_an_address_is_in_the_guests_copy_until_it_is_erased(jixing, wait):
    edit(catalog().festival, delivery_postcodes=["55100"])
    order = pay_cash(takeaway(deliverTo="8 Jalan Rahsia, 55100 KL"))
    write_guests_copy(records_of(order.reference), file := io.BytesIO())
    assert b"Jalan Rahsia" in ZipFile(file).read("your-data.json")
    wait(days=800)
    erase_before(now().date(), actor=SYSTEM)
    assert fresh(order).deliver_to == ""
