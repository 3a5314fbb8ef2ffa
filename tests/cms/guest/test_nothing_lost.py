"""What a guest chose or typed survives each turn that the forms can take."""

import pytest
from django.test import Client

from booking.actions.cancel import cancel
from booking.models import Reservation, WaitlistEntry
from booking.stock.purchases import bought
from tenants.jobs.running import run_due
from tests.cms.guest.reading import AGREED, DETAILS, faulty, fields, path, soup, submit, words
from tests.fixtures.bookings import DESK, book, catalog, edit, hold, slot, wishes

pytestmark = pytest.mark.usefixtures("jixing")
ROOM = {"setId": "10b", "seatingType": "vipRoom"}


@pytest.fixture
def client():
    return Client(headers={"host": "jixing.localhost"})


def booking_form(client, **choices):
    return client.get(path("book/"), wishes(**choices))


def review(client, **choices):
    return submit(client, booking_form(client, **choices), intent="review")


def waitlist_form(client, **typed):
    return submit(client, booking_form(client, **ROOM), intent="wait", **typed)


def test_a_pasted_email_and_phone_lose_their_invisible_marks(client, mailoutbox):
    pasted = {"email": "mei@example.com\u200e", "phone": "\u202a012-345 6789\u202c"}
    submit(client, review(client), **AGREED | pasted)
    made = Reservation.objects.get()
    assert (made.email, made.phone) == ("mei@example.com", "+60123456789")


def test_a_singapore_mobile_in_malaysia_is_asked_about(client):
    answer = submit(client, review(client), **AGREED | {"phone": "9137 7948"})
    assert faulty(answer) == ["phone"] and not Reservation.objects.exists()
    assert "For Singapore, type +65 9137 7948" in words(answer)


@pytest.mark.parametrize("guests", [["9", "8", "8"], ["12", "4"]])
def test_table_by_table_starts_from_the_tables_as_booked(client, guests):
    plan = [{"setId": "10a", "guests": int(n)} for n in guests]
    made = book(tablePlan=plan, partySize=sum(map(int, guests)))
    planned = submit(client, client.get(path(f"r/{made.token}/change/")), intent="plan")
    assert fields(planned)["planGuests"] == guests


def test_table_by_table_needs_no_sitting(client):
    form = client.get(path("book/"), {"setId": "10a", "partySize": 25})
    assert fields(submit(client, form, intent="plan"))["planGuests"] == ["9", "8", "8"]


def test_a_suggested_number_of_tables_goes_with_its_set(client):
    suggested = booking_form(client, setId="6a", partySize=12, tables=2)
    assert "2 tables" in words(submit(client, suggested, intent="update"), "#total")
    live = submit(client, suggested, intent="total", setId="10a")
    assert "1 table" in words(live, "#total") and soup(live).select_one("#tables")["value"] == ""


def test_a_number_of_tables_that_the_guest_typed_stays(client):
    suggested = booking_form(client, setId="6a", partySize=12, tables=2)
    assert "3 tables" in words(submit(client, suggested, setId="10a", tables="3"), "#total")
    own = booking_form(client, partySize=12)
    assert "2 tables" in words(submit(client, own, setId="10b", tables="2"), "#total")


def test_contact_details_survive_a_sold_out_review_in_that_browser_alone(client):
    shown = review(client, **ROOM)
    book(**ROOM)
    ended = submit(client, shown, **AGREED)
    form = client.get(soup(ended).select_one("a.option")["href"])
    again = submit(client, form, intent="review")
    assert {name: fields(again)[name][0] for name in DETAILS} == DETAILS
    stranger = Client(headers={"host": "jixing.localhost"})
    assert fields(stranger.get(again.request["PATH_INFO"]))["phone"] == [""]
    submit(client, again, **AGREED)
    assert fields(review(client))["phone"] == [""]


def test_each_compromise_names_what_it_gives_up(client):
    asked = {"partySize": 6, "dietary": "noShellfish", "maxTotal": "RM 850"}
    answer = client.get(path("choose/"), asked)
    dearer, unsafe = soup(answer).select("a.option")
    assert "over your budget" in dearer.text and "not marked" not in dearer.text
    assert "not marked “No shellfish”" in unsafe.text
    assert "the budget or the dietary needs" in words(answer)
    assert "not marked “No shellfish”" in words(client.get(unsafe["href"]), "#verdict")


def test_eighty_guests_choose_between_seven_and_eight_tables(client):
    edit(catalog().menus["10a"], extra_guest_price=50)
    form = booking_form(client, partySize=80)
    seven, eight = soup(form).select("#verdict button")
    assert "7 tables" in seven.text and seven["aria-pressed"] == "true"
    assert "8 tables" in eight.text and "RM 10,096.64" in eight.text
    assert "RM 9,414.56" in seven.text and "RM 9,414.56" in words(form, "#total")
    chosen = words(submit(client, form, use=eight["value"]), "#total")
    assert "RM 10,096.64" in chosen and "8 tables" in chosen


def test_the_waitlist_is_joined_once_and_keeps_add_ons(client):
    taken = book(**ROOM)
    form = waitlist_form(client, **{"addOn.corkage": "2"})
    first, second = submit(client, form, **AGREED), submit(client, form, **AGREED)
    assert "You are on the waitlist" in words(second)
    assert first.redirect_chain == second.redirect_chain
    assert faulty(submit(client, form, **AGREED | {"email": "other@example.com"})) == ["phone"]
    cancel(reservation_id=taken.pk, actor=DESK)
    offered = bought(WaitlistEntry.objects.get().reservation)
    assert [(extra.key, extra.quantity) for extra in offered.extras] == [("corkage", 2)]


def test_an_add_on_that_sold_out_meanwhile_does_not_cost_the_table(client, mailoutbox):
    pig = next(each for each in catalog().add_ons.values() if each.stock)
    edit(pig, stock=3)
    taken = book(**ROOM)
    submit(client, waitlist_form(client, **{f"addOn.{pig.key}": "2"}), **AGREED)
    hold(addOns=[{"id": pig.key, "quantity": 2}])
    cancel(reservation_id=taken.pk, actor=DESK)
    run_due()
    assert [e.quantity for e in bought(WaitlistEntry.objects.get().reservation).extras] == [1]
    assert any("have sold out" in m.body for m in mailoutbox if m.to == [DETAILS["email"]])


def test_the_waitlist_is_offered_only_where_a_table_could_come(client):
    def offered(**choices):
        return bool(soup(booking_form(client, **choices)).select("[value=wait]"))

    edit(slot(), tables=3, kept_back=1)
    book()
    assert offered(partySize=20) and not offered(partySize=30)


def test_lookup_by_phone_finds_a_place_on_the_waitlist(client, mailoutbox):
    book(**ROOM)
    submit(client, waitlist_form(client), **AGREED)
    run_due()
    mailoutbox.clear()
    client.post(path("find/"), {"phone": DETAILS["phone"]})
    run_due()
    [mail] = mailoutbox
    assert mail.to == [DETAILS["email"]] and WaitlistEntry.objects.get().token in mail.body
