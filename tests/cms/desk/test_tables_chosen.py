"""The booking screen never changes a party's tables unasked."""

from tests.cms.desk.screens import fields_of, refused, typed, url
from tests.fixtures.bookings import book

BOOK = "/admin/desk/book/"


def test_the_rows_start_as_the_tables_that_were_booked(desk_client):
    made = book(partySize=16, tablePlan=[{"setId": "10a", "guests": n} for n in (12, 4)])
    sent = fields_of(desk_client.get(url(made, "change/"))) | {"look": "1"}
    rows = desk_client.post(url(made, "change/"), sent).json()["tables"]
    assert rows == [{"setId": "10a", "guests": n, "seatingType": "mainHall"} for n in (12, 4)]


def test_a_row_without_guests_is_asked_about_and_kept(desk_client):
    rows = {"planSet": ["10a", "10b"], "planGuests": ["10", ""], "planSeating": ["mainHall"] * 2}
    assert "How many sit at table 2?" in refused(desk_client, **rows)
    assert fields_of(desk_client.post(BOOK, typed(**rows)))["planSet"] == ["10a", "10b"]


def test_eighty_guests_are_shown_seven_and_eight_tables(desk_client):
    summary = desk_client.post(BOOK, typed(partySize=80, look="1")).json()["summary"]
    assert "7 tables of up to 12 <span>RM" in summary
    assert "8 tables of up to 10 <span>RM 10,096.64" in summary
