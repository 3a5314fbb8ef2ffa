"""Invitations, as the library behind Evolution and GNOME Calendar reads them."""

import ctypes
import ctypes.util
import datetime as dt
from ctypes import c_char_p, c_int, c_long, c_void_p
from dataclasses import replace

from booking.actions.cancel import cancel
from tenants.jobs.running import run_due
from tests.fixtures.bookings import DESK, amend, book, catalog, day, edit, guest
from tests.outside.programs import INSTALL


class Span(ctypes.Structure):
    _fields_ = [("start", c_long), ("end", c_long), ("is_busy", c_int)]


def call(name, result, *arguments):
    library = ctypes.util.find_library("ical")
    assert library, f"libical is missing. On Debian: {INSTALL}"
    function = getattr(ctypes.CDLL(library), name)
    function.restype = result
    return function(*arguments)


class Event:
    def __init__(self, ics):
        self.calendar = c_void_p(call("icalparser_parse_string", c_void_p, ics))
        assert self.calendar, "libical found no calendar"

    def text(self, name):
        return call(f"icalcomponent_get_{name}", c_char_p, self.calendar).decode()

    @property
    def sequence(self):
        return call("icalcomponent_get_sequence", c_int, self.calendar)

    @property
    def start(self):
        span = call("icalcomponent_get_span", Span, self.calendar)
        return f"{dt.datetime.fromtimestamp(span.start, dt.UTC):%F %R}"

    @property
    def errors(self):
        """Those of syntax, and those against RFC 5546's rules for its method."""
        call("icalrestriction_check", c_int, self.calendar)
        return call("icalcomponent_count_errors", c_int, self.calendar)


def test_libical_reads_a_booking_that_moves_and_is_cancelled(jixing, mailoutbox):
    edit(catalog().menus["10a"], name="Fish, rice; and\\more")
    reservation = book(contact=replace(guest(), name='陈美玲 "Mei"; Tan, Mrs'))
    run_due()
    amend(reservation, sitting="dinner-2")
    run_due()
    cancel(reservation_id=reservation.pk, actor=DESK)
    run_due()
    sent = [
        part.get_payload(decode=True)
        for mail in mailoutbox
        for part in mail.message().walk()
        if part.get_content_type() == "text/calendar"
    ]

    events = [Event(each) for each in sent]
    assert [each.errors for each in events] == [0, 0, 0]
    assert [each.sequence for each in events] == [0, 1, 2]
    assert [each.start for each in events[:2]] == [f"{day()} 09:30", f"{day()} 12:15"]
    assert len({each.text("uid") for each in events}) == 1
    assert "吉星饭厅" in events[0].text("summary")
    assert "Fish, rice; and\\more" in events[0].text("description")
    assert Event(sent[0].replace(b"DTSTAMP:", b"DTSTAMP:x")).errors
