import pytest
from icalendar import Calendar

from booking.actions.cancel import cancel
from booking.actions.correct_contact import correct_contact
from booking.guests.links import family_token, family_url, lookup_token, manage_url, page_url
from booking.ordering.orders import Contact
from tenants.jobs.running import run_due
from tests.fixtures.bookings import DESK, amend, book, catalog, day, fresh, hold

pytestmark = pytest.mark.usefixtures("jixing")


def looked_up(client, reservation):
    asked = {"reference": reservation.reference, "phone": reservation.phone}
    return client.post(
        page_url(catalog(), "tools/getReservation"), asked, "application/json"
    ).json()


def test_the_card_and_its_calendar_file_give_the_meal_and_nothing_private(jixing_client):
    party = book(contact=Contact("<b>Tan</b>", "+60123456789", "tan@example.com"), notes="Surprise")
    url = looked_up(jixing_client, party)["familyUrl"]
    card, event = jixing_client.get(url), jixing_client.get(f"{url}calendar.ics")
    for shown in (
        "Reunion Eve",
        "17:30–19:45",
        "88 Jalan Contoh",
        "google.com/maps",
        "&lt;b&gt;Tan",
    ):
        assert shown in card.text
    assert catalog().served("10a").courses[2].zh in card.text
    [entry] = Calendar.from_ical(event.content).walk("VEVENT")
    assert entry["url"] == url
    everything = card.text + event.text.replace("\r\n ", "")
    private = [party.token, lookup_token(party), party.reference, party.email, "Surprise"]
    assert [x for x in [*private, "RM ", "+60", "tel:", "<form", "/r/"] if x in everything] == []
    assert not card.cookies


def test_it_follows_a_change_and_a_cancellation(jixing_client):
    url = family_url(party := book())
    amend(party, date=day(2), sitting="lunch", setId="10b")
    moved = jixing_client.get(url).text
    assert "Day 3" in moved and "12:00–14:30" in moved and "Reunion Eve" not in moved
    assert catalog().served("10b").title.zh in moved
    cancel(reservation_id=party.pk, actor=DESK)
    gone = jixing_client.get(url).text
    assert "no longer booked" in gone and "Day 3" not in gone
    assert jixing_client.get(f"{url}calendar.ics").status_code == 404


def test_it_opens_nothing_else_and_is_replaced_with_the_private_link(jixing_client):
    party = book()
    assert jixing_client.get(page_url(catalog(), f"r/{family_token(party)}/")).status_code == 404
    for token in (party.token, lookup_token(party)):
        assert jixing_client.get(page_url(catalog(), f"family/{token}/")).status_code == 404
    correct_contact(reservation_id=party.pk, contact=Contact("Lim", "+60129998888"), actor=DESK)
    assert jixing_client.get(family_url(party)).status_code == 404
    assert jixing_client.get(family_url(fresh(party))).status_code == 200


def test_only_a_confirmed_booking_is_given_it(jixing_client, mailoutbox):
    assert "familyUrl" not in looked_up(jixing_client, hold())
    party = book()
    run_due()
    [mail] = [each for each in mailoutbox if each.to == [party.email]]
    assert family_url(party) in mail.body
    assert family_url(party) in jixing_client.get(manage_url(party)).text
    own = jixing_client.get(manage_url(party, "invitation.ics")).content
    for ics in (own, mail.attachments[0].content):
        described = Calendar.from_ical(ics).walk("VEVENT")[0]["description"]
        assert family_url(party) in described and party.token not in described
