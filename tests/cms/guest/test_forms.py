"""Booking, changing, finding and waiting, through the forms that work without JavaScript."""

import random
from decimal import Decimal
from urllib.parse import urlsplit

import pytest
import time_machine
from django.test import Client

from booking.actions.cancel import cancel
from booking.actions.reviews import review_booking
from booking.actors import GUEST
from booking.guests.links import lookup_token
from booking.models import Reservation, WaitlistEntry
from festivals.terms import DepositKind
from tenants.jobs.running import run_due
from tests.cms.guest.reading import AGREED, DETAILS, faulty, fields, path, soup, submit, words
from tests.fixtures.bookings import (
    book,
    catalog,
    day,
    edit,
    fresh,
    hold,
    later,
    order,
    pay_cash,
    wishes,
)

pytestmark = pytest.mark.usefixtures("jixing")
JSON = {"accept": "application/json"}


@pytest.fixture
def client():
    return a_browser()


def a_browser():
    return Client(enforce_csrf_checks=True, headers={"host": "jixing.localhost"})


def booking_form(client, **choices):
    return client.get(path("book/"), wishes(**choices))


def review_path(**choices):
    return path(f"review/{review_booking(catalog(), order(**choices), actor=GUEST).token}/")


def confirm(client, address, **typed):
    token = fields(client.get(address))["csrfmiddlewaretoken"]
    return client.post(address, AGREED | {"csrfmiddlewaretoken": token} | typed, headers=JSON)


@pytest.mark.parametrize(
    ("name", "typed", "field"),
    [
        *[("partySize", size, "partySize") for size in ("0", "-1", "2.5", "5000", "ten", "")],
        ("tables", "11", "tables"),
        ("infants", "a few", "infants"),
        ("notes", "x" * 1001, "notes"),
        ("addOn.corkage", "two", "addOns"),
        ("seatingType", "vipRoom", "seatingType"),
    ],
)
def test_a_bad_choice_is_named_and_the_form_keeps_what_was_typed(client, name, typed, field):
    sent = {"notes": "By the <window>", "babyChairs": "2", name: typed}
    refused = submit(client, booking_form(client), intent="review", **sent)
    assert refused.status_code in (400, 409)
    assert faulty(refused) == [field]
    assert soup(refused).select(f"#{field}")
    kept = fields(refused)
    assert {name: kept[name][0] for name in sent} == sent


def test_input_as_people_type_it_gives_the_same_booking(client):
    review = submit(client, booking_form(client), intent="review", partySize=" １２ ")
    typed = {
        "name": "  陈  美玲 ",
        "phone": "（０１２）３４５ ６７８９",
        "email": " mei@example.com ",
    }
    submit(client, review, **AGREED | typed)
    mine = Reservation.objects.get()
    assert (mine.name, mine.phone, mine.total) == ("陈 美玲", "+60123456789", Decimal("1514.50"))


def test_every_fault_in_the_details_is_named_at_once(client):
    typed = {"name": "", "phone": "123", "email": "mei@", "confirm": "yes"}
    refused = submit(client, client.get(review_path()), **typed)
    assert set(faulty(refused)) == {"name", "phone", "email", "agree"}
    assert fields(refused)["email"] == ["mei@"]
    assert not Reservation.objects.exists()


def test_no_junk_in_any_field_is_a_server_error(client):
    junk = [
        "",
        " ",
        "\x00",
        "0",
        "-1",
        "²",
        "9" * 5000,
        "9999-12-31",
        "0001-01-01",
        "/",
        "{}",
        "[]",
    ]
    junk += ["{x}", "\n", "陈", "remove-1", "plan", "add", "alike", "total", "wait", "selection"]
    names = [*fields(booking_form(client)), "intent", "use", "wishes", "turn", "review", "set"]
    names += ["planSet", "planGuests", "planSeating", "maxTotal", "ref", "phone", "reference"]
    names += ["suggested", "destination", "dietary", "intent", "intent", "intent"]
    own = f"r/{book().token}/change/"
    dice = random.Random(2027)
    for rest in ["", "book/", "book/", own, "choose/", "days/", "find/", "view/"] * 25:
        values = wishes() | {name: dice.choice(junk) for name in dice.sample(names, 8)}
        for send in (client.get, client.post):
            assert send(path(rest), values).status_code < 500


def test_a_refusal_offers_choices_that_work(client):
    form = booking_form(client, seatingType="vipRoom")
    assert "sold only with Lucky Star Signature" in words(form, "#verdict")
    chosen = submit(client, form, use=soup(form).select_one("[name=use]")["value"])
    assert "RM 1,494.08" in words(chosen, "#total")


def test_confirming_answers_in_json_acts_once_and_tells_one_browser(client):
    address, other = review_path(), a_browser()
    forms = [fields(browser.get(address)) | AGREED for browser in (client, other)]
    first, again = (client.post(address, forms[0], headers=JSON).json() for _ in range(2))
    mine = Reservation.objects.get()
    assert first == again
    assert (first["status"], first["reference"]) == ("held", mine.reference)
    assert first["paymentUrl"] == first["manageUrl"] + "pay/"
    assert first["holdUntil"].endswith("+08:00")
    assert client.get(urlsplit(first["manageUrl"]).path).status_code == 200

    elsewhere = other.post(address, forms[1], headers=JSON)
    assert elsewhere.json()["ok"]
    assert mine.token not in elsewhere.text + other.get(address, follow=True).text


def test_confirming_needs_the_forms_own_token(client):
    refused = client.post(review_path(), AGREED, headers=JSON)
    assert (refused.status_code, refused.json()["ok"]) == (403, False)
    assert not Reservation.objects.exists()


def test_a_review_that_cannot_be_confirmed_has_a_typed_answer(client):
    assert confirm(client, review_path(), phone="12").json()["error"]["field"] == "phone"

    dearer = review_path()
    edit(catalog().menus["10a"], price=1188)
    error = confirm(client, dearer).json()["error"]
    assert (error["code"], error["total"]) == ("STALE_REVIEW", "1378.08")

    for address, code in [(review_path(), "DECLINED"), (review_path(), "STALE_REVIEW")]:
        page = client.get(address)
        if code == "DECLINED":
            assert fields(submit(client, page, decline="yes"))["setId"] == ["10a"]
        with time_machine.travel(later(minutes=31)):
            refused = client.post(address, fields(page) | AGREED, headers=JSON)
        assert (refused.status_code, refused.json()["error"]["code"]) == (409, code)
    assert not Reservation.objects.exists()


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        ({"partySize": "12"}, "1514.50"),
        ({"setId": "10b", "seatingType": "vipRoom"}, "1494.08"),
        ({"partySize": "20"}, "2524.16"),
        ({"notes": "A birthday"}, "1262.08"),
    ],
)
def test_a_change_is_reviewed_and_then_made(client, typed, total):
    mine = book()
    form = client.get(path(f"r/{mine.token}/change/"))
    review = submit(client, form, intent="review", **typed)
    assert fresh(mine).revision == mine.revision
    assert "has been changed" in words(submit(client, review, confirm="yes"))
    assert str(fresh(mine).total) == total


def test_a_change_form_holds_all_that_was_booked(client):
    plan = [{"setId": "10a", "guests": 10}, {"setId": "6a", "guests": 6}]
    extras = {"addOns": [{"id": "corkage", "quantity": 2}], "dietary": ["noPork"], "infants": 1}
    for mine in (book(tablePlan=plan, partySize=16, **extras), book(partySize=20, tables=3)):
        form = client.get(path(f"r/{mine.token}/change/"))
        assert "Nothing would change" in words(submit(client, form, intent="review"))


def test_a_set_that_is_no_longer_sold_survives_a_change_of_notes(client):
    mine = book()
    edit(catalog().menus["10a"], live=False)
    form = client.get(path(f"r/{mine.token}/change/"))
    assert "Happy Reunion" in words(form, "#chosen-set")
    submit(client, submit(client, form, intent="review", notes="Early"), confirm="yes")
    assert (fresh(mine).notes, fresh(mine).total) == ("Early", mine.total)


def test_the_menu_can_be_chosen_later(client):
    edit(catalog().festival, menu_later=True, menu_deadline_days=1)
    review = submit(client, booking_form(client), intent="review", setId="")
    assert "Deposit to pay now 现付订金RM 300.00" in words(review)
    submit(client, review, **AGREED)
    mine = pay_cash(Reservation.objects.get())
    link = soup(client.get(path(f"r/{mine.token}/"))).select_one(".framed a[href$='change/']")
    review = submit(client, client.get(link["href"]), intent="review", setId="10b")
    assert "Your table is confirmed" in words(submit(client, review, confirm="yes"))


def test_a_hold_has_no_invitation(client):
    mine = hold()
    address = path(f"r/{mine.token}/invitation.ics")
    assert client.get(address).status_code == 404
    pay_cash(mine)
    assert b"METHOD:PUBLISH" in client.get(address).content


def test_the_lookup_needs_the_phone_and_a_phone_alone_only_mails(client, mailoutbox):
    mine = book()
    form = client.get(path(f"?ref={mine.reference.lower()}"))
    wrong = submit(client, form, phone="012-999 9999")
    assert (wrong.status_code, fields(wrong)["phone"]) == (404, ["012-999 9999"])
    assert mine.reference in words(submit(client, form, phone=mine.phone), ".reference")

    asked = submit(client, form, phone=mine.phone, reference="")
    assert mine.token not in asked.text
    run_due()
    assert mine.token in mailoutbox[-1].body
    assert "Your bookings" in mailoutbox[-1].subject


def test_the_end_of_a_reference_will_do_and_gives_no_more_tries(client):
    mine, other = book(), book()
    end = mine.reference[-5:]

    def find(reference, phone=mine.phone, address="198.51.100.1"):
        typed = {"reference": reference, "phone": phone}
        return client.post(path("find/"), typed, REMOTE_ADDR=address)

    assert lookup_token(mine) in find(" ".join(end.lower())).url
    for wrong in (end[1:], "%", f"XX-CNY27-{end}", other.reference[-5:]):
        assert find(wrong).status_code == 404
    for n in range(9):
        typed = end if n % 2 else mine.reference
        assert find(typed, other.phone, f"203.0.113.{n}").status_code == 404
    assert find(end).status_code == find(mine.reference).status_code == 429


def test_a_change_of_time_strikes_out_the_old_day_with_its_hours(client):
    form = client.get(path(f"r/{book().token}/change/"))
    review = submit(client, form, intent="review", when=f"{day()}/dinner-2")
    day_was, hours_were = (each.get_text() for each in soup(review).select("del"))
    assert "Reunion Eve" in day_was and "17:30" in hours_were


def join_the_waitlist(client):
    full = booking_form(client, setId="10b", seatingType="vipRoom")
    assert soup(full).select("[name=intent][value=wait]")
    joining = submit(client, full, intent="wait")
    assert faulty(submit(client, joining, **DETAILS)) == ["agree"]
    return submit(client, joining, **AGREED)


def test_a_guest_joins_and_leaves_the_waitlist(client):
    book(setId="10b", seatingType="vipRoom")
    waiting = join_the_waitlist(client)
    assert "You are on the waitlist" in words(waiting)
    assert "You have left" in words(submit(client, waiting))
    assert WaitlistEntry.objects.get().state == "left"


def test_a_guest_takes_the_table_that_the_waitlist_offers(client):
    edit(catalog().festival, deposit_kind=DepositKind.NONE)
    taken = hold(setId="10b", seatingType="vipRoom")
    waiting = join_the_waitlist(client)
    cancel(reservation_id=taken.pk, actor=GUEST)
    offer = client.get(waiting.request["PATH_INFO"], follow=True)
    assert "Your table is confirmed" in words(submit(client, offer, "form[action$='accept/']"))


def test_a_review_warns_of_a_need_that_the_set_is_not_marked_with(client):
    assert "not marked “No pork”" in words(client.get(review_path(setId="10b", dietary=["noPork"])))
    assert "not marked" not in words(client.get(review_path(setId="10a", dietary=["noPork"])))


def test_a_link_may_spell_its_codes_in_any_case(client):
    form = fields(booking_form(client, setId="10B", sitting="Dinner-1", seatingType="viproom"))
    chosen = [form[name] for name in ("setId", "when", "seatingType")]
    assert chosen == [["10b"], [f"{day()}/dinner-1"], ["vipRoom"]]


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        ({"planSet": ["10a", "10b", "6a"], "planGuests": ["10", "10", "6"]}, "RM 3,554.24"),
        ({"tables": "2"}, "RM 2,524.16"),
        ({"addOn.corkage": "2"}, "RM 1,332.88"),
    ],
)
def test_a_reload_keeps_all_that_sets_the_price_and_no_notes(client, typed, total):
    if "planSet" in typed:
        typed = typed | {"planSeating": ["mainHall"] * 3}
    priced = submit(client, booking_form(client), intent="total", notes="Diabetic", **typed)
    address = priced["HX-Replace-Url"]
    assert total in words(client.get(address), "#total")
    assert "Diabetic" not in address


def test_an_email_may_be_typed_on_a_chinese_keyboard(client):
    assert confirm(client, review_path(), email="lim＠example。com").json()["ok"]
    assert Reservation.objects.get().email == "lim@example.com"
