from decimal import Decimal

import pytest

from booking.models import Reservation, WaitlistEntry
from booking.payments.ledger import balance, due
from booking.stock.purchases import bought
from tenants.jobs.running import run_due
from tests.cms.desk.screens import act, fields_of, refused, resubmit, save, sitting, typed, url
from tests.fixtures.bookings import amend, book, catalog, day, edit, fresh, hold, left, slot
from tests.fixtures.whatsapp import listed, whatsapp_text

BOOK = "/admin/desk/book/"
VIP = {"seatingType": "vipRoom", "setId": "10b"}


def look(client, **fields):
    return client.post(BOOK, typed(look=1, **fields)).json()


def test_a_name_a_sitting_and_a_set_are_enough(desk_client):
    made = save(desk_client, phone="")
    assert (made.status, made.party_size, made.channel, made.lapses) == ("held", 10, "desk", False)
    assert made.events.get().by == "desk@jixing.example"


def test_the_live_quote_has_the_price_the_stock_and_the_caller(desk_client):
    before = save(desk_client, email="mei@example.com")
    answer = look(desk_client, phone="＋６０ 12 3456789", setId="10b", partySize="20")
    assert "RM 2,988.16" in answer["summary"] and "RM 1,494.08" in answer["summary"]
    assert answer["hints"][f"hint-when-{sitting().pk}"] == ["14 · 4 · 1", "open"]
    assert answer["caller"] == {"name": "Tan Mei Ling", "email": "mei@example.com"}
    assert before.reference in answer["booked"]
    assert look(desk_client, phone="012")["caller"] is None


def test_staff_take_the_tables_kept_back(desk_client):
    edit(slot(), tables=2, kept_back=2)
    assert left() == 0
    assert save(desk_client, tables="2").party_size == 20
    assert "is full" in refused(desk_client)


def test_a_deposit_in_hand_confirms_at_once(desk_client, mailoutbox):
    made = save(desk_client, deposit="cash", email="mei@example.com")
    assert (made.status, balance(made).paid) == ("confirmed", made.deposit)
    run_due()
    assert [mail.subject[:23] for mail in mailoutbox] == ["Your table is confirmed"]
    part = save(desk_client, deposit="transfer", amount="RM 100")
    assert (part.status, balance(part).paid) == ("held", 100)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": " "}, "Name: This is needed"),
        ({"name": "a\x00b"}, "cannot be stored"),
        ({"phone": "12"}, "not a phone number"),
        ({"email": "mei@"}, "not an email"),
        ({"when": "x"}, "Choose a day"),
        ({"setId": ""}, "Choose a set"),
        ({"setId": "-"}, "How many"),
        ({"partySize": "2.5"}, "Guests: Give a whole number"),
        ({"partySize": "5000"}, "at most 200 tables"),
        ({"tables": "0"}, "Tables: Give 1 or more"),
        ({"deposit": "cash", "amount": "99999"}, "at most RM"),
        ({"deposit": "cash", "amount": "S$10"}, "Amount received: “S$10” is not a sum in MYR"),
        ({"deposit": "cash", "amount": "NaN"}, "Amount received: “NaN” is not a sum"),
        ({"deposit": "stripe"}, "cash or transfer"),
        ({"deposit": "waived"}, "Give a reason"),
        ({"price": "1"}, "Give a reason"),
        ({"lineText": "", "lineAmount": "5"}, "Bill lines: This is needed"),
        ({"lineText": "Tea", "lineAmount": "0.001"}, "whole cents"),
        ({"lineText": "Off", "lineAmount": "-5000"}, "Only a manager"),
        ({"planSet": "10a", "planGuests": "x"}, "Tables that differ: Give a whole number"),
        ({"agreed": "1.00 1.00 0.00"}, "The sums have changed"),
    ],
)
def test_bad_input_is_named_and_saves_nothing(desk_client, fields, words):
    assert words in refused(desk_client, **fields)


def test_a_refused_form_keeps_what_was_typed(desk_client):
    sent = typed(phone="12", notes="<b>靠窗</b>", dietary="noPork", lineText="Tea", deposit="cash")
    kept = fields_of(desk_client.post(BOOK, sent))
    assert {name: kept[name] for name in sent} == {name: [str(v)] for name, v in sent.items()}


def test_a_form_sent_twice_books_once_even_for_the_last_table(desk_client):
    first = save(desk_client, formId="once", deposit="cash", **VIP)
    assert save(desk_client, formId="once", deposit="cash", **VIP) == first
    assert first.ledger.count() == 1


def test_only_a_manager_sets_a_rule_or_a_price_aside(desk_client, manager_client):
    wanted = {"seatingType": "vipRoom", "reason": "The owner's aunt", "price": "1,000"}
    assert "sold only with" in refused(manager_client, seatingType="vipRoom")
    assert desk_client.post(BOOK, typed(**wanted)).url == "/admin/"
    made = save(manager_client, deposit="waived", **wanted)
    assert (made.status, made.total, due(made, balance(made))) == ("confirmed", 1160, 0)
    assert made.events.first().override == "The owner's aunt"
    assert "is full" in refused(manager_client, **wanted)


def test_a_walk_in_needs_no_name_and_is_seated(desk_client):
    made = save(desk_client, walkIn=1, name="", phone="")
    assert (made.name, made.status, left()) == ("Walk-in", "seated", 14)


def test_a_caller_joins_the_waitlist_and_is_booked_from_it(desk_client):
    book(**VIP)
    assert "on the waitlist" in look(desk_client, **VIP)["summary"]
    desk_client.post(BOOK, typed(wait="", **VIP))
    entry = WaitlistEntry.objects.get()
    assert b"Tan Mei Ling" in desk_client.get("/admin/desk/waitlist/").content
    form = fields_of(desk_client.get(f"{BOOK}?waiting={entry.pk}"))
    desk_client.post(BOOK, form | {"seatingType": "privateRoom", "agreed": ""})
    assert Reservation.objects.latest("id").phone == "+60123456789"
    assert WaitlistEntry.objects.get().state == "left"


def test_staff_see_an_offer_and_take_a_party_off_the_waitlist(desk_client):
    leaving = book(**VIP)
    for phone in ("012-345 6781", "012-345 6782"):
        desk_client.post(BOOK, typed(wait="", phone=phone, **VIP))
    resubmit(desk_client, url(leaving, "cancel/"))
    desk_client.post(f"/admin/desk/waitlist/{WaitlistEntry.objects.last().pk}/remove/")
    listed = desk_client.get("/admin/desk/waitlist/").content.decode()
    assert "Offered a table until" in listed and "6782" not in listed


def test_staff_see_why_a_waiting_party_would_be_passed_over(desk_client):
    book(**VIP)
    desk_client.post(BOOK, typed(wait="", **VIP))
    assert "will not be offered" not in desk_client.get("/admin/desk/waitlist/").text
    edit(catalog().menus[VIP["setId"]], live=False)
    listed = desk_client.get("/admin/desk/waitlist/").text
    assert "will not be offered" in listed and "Their set is no longer sold" in listed


def test_the_change_screen_starts_as_the_reservation_stands(desk_client, manager_client):
    add_on = next(iter(catalog().add_ons))
    made = save(
        manager_client,
        reason="A regular",
        planSet=["10a", "8b"],
        planGuests=["11", "7"],
        planSeating=["mainHall", "privateRoom"],
        lineText=["Swap the fish", "Discount"],
        lineAmount=["", "-50"],
        lineBasis=["++", "nett"],
        dietary=["noPork"],
        notes="靠窗",
        babyChairs="2",
        wheelchair="on",
        **{f"addOn.{add_on}": "2"},
    )
    assert "Nothing would change" in resubmit(desk_client, url(made, "change/")).context["error"]
    emptied = {
        "notes": "",
        "dietary": [],
        "babyChairs": "",
        f"addOn.{add_on}": "",
        **{name: [] for name in ("planSet", "planGuests", "planSeating")},
    }
    resubmit(desk_client, url(made, "change/"), partySize="10", wheelchair=[], **emptied)
    after = bought(fresh(made))
    assert [(table.set_id, table.guests) for table in after.tables] == [("10a", 10)]
    assert [extra.amount for extra in after.extras] == [0, -25]
    assert after.needs == type(after.needs)()


def test_a_change_never_overwrites_one_made_meanwhile(desk_client):
    made = book()
    form = fields_of(desk_client.get(url(made, "change/")))
    amend(made, partySize=12)
    response = desk_client.post(url(made, "change/"), form | {"notes": "Cake"})
    assert "has changed since" in response.context["error"]
    assert (fresh(made).party_size, fresh(made).notes) == (12, "")


def test_a_manager_changes_only_the_price(manager_client):
    made = book()
    resubmit(manager_client, url(made, "change/"), price="1000", reason="Matched last year")
    assert fresh(made).total == 1160


def test_a_withdrawn_set_stays_on_its_own_change_screen(desk_client):
    made = book()
    edit(catalog().menus["10a"], live=False)
    resubmit(desk_client, url(made, "change/"), partySize="12")
    assert fresh(made).total == Decimal("1514.50")


def test_cancelling_follows_the_terms_unless_a_manager_says_why(desk_client, manager_client):
    by_terms, kindly = book(), book()
    stale = fields_of(desk_client.get(url(by_terms, "cancel/")))
    edit(sitting().day, date=by_terms.created_at.date())
    assert "just changed" in desk_client.post(url(by_terms, "cancel/"), stale).context["error"]
    unexplained = resubmit(desk_client, url(by_terms, "cancel/"), refund="100")
    assert "Give a reason" in unexplained.context["error"]
    resubmit(desk_client, url(by_terms, "cancel/"))
    resubmit(manager_client, url(kindly, "cancel/"), refund="100", reason="In hospital")
    assert [balance(fresh(each)).owed for each in (by_terms, kindly)] == [0, 100]
    assert desk_client.get(url(by_terms, "cancel/")).url == url(by_terms)


def test_a_manager_confirms_an_overdue_hold_without_its_deposit(desk_client, manager_client):
    made = save(desk_client)
    assert "Give a reason" in act(desk_client, made, "waive")
    assert act(manager_client, made, "waive", reason="A regular") == ""
    assert (fresh(made).status, fresh(made).deposit) == ("confirmed", 0)


def test_a_corrected_email_is_sent_the_reservation(desk_client, mailoutbox):
    made = save(desk_client, deposit="cash")
    assert (
        "phone number" in resubmit(desk_client, url(made, "contact/"), phone="1").context["error"]
    )
    resubmit(desk_client, url(made, "contact/"), phone="+65 9123 4567", email="mei@example.com")
    run_due()
    assert fresh(made).phone == "+6591234567"
    assert [mail.to for mail in mailoutbox] == [["mei@example.com"]]
    assert b"Contact details corrected" in desk_client.get(url(made)).content


def test_whatsapp_offers_what_is_true_in_both_languages(desk_client):
    def messages(reservation):
        offered = desk_client.get(url(reservation)).context["whatsapp"]
        return {label: whatsapp_text(desk_client, reservation, each) for label, each in offered}

    [held] = messages(save(desk_client, name="Tan & Lim #1")).values()
    assert all(words in held for words in ("Tan & Lim #1", "已为您留位", "/pay/", "RM 631.04"))
    confirmed = messages(save(desk_client, deposit="cash"))
    assert list(confirmed) == ["Confirmation", "Reminder"]
    assert "/pay/" not in confirmed["Reminder"]
    assert messages(save(desk_client, phone="")) == {}


def clear(client, **fields):
    return resubmit(client, f"/admin/desk/sittings/{sitting().pk}/clear/", why="Flooded", **fields)


def test_cancelling_a_sitting_refunds_and_tells_everyone(manager_client, mailoutbox):
    edit(catalog().festival, refund_tiers=[])
    paid, unpaid, by_phone = book(**VIP), hold(), save(manager_client, deposit="cash")
    manager_client.post(BOOK, typed(wait="", **VIP))
    run_due()
    mailoutbox.clear()
    clear(manager_client, outcome="cancel", whyZh="水灾")
    run_due()
    assert not Reservation.objects.standing().exists() and sitting().closed_reason_zh == "水灾"
    assert [balance(fresh(r)).owed for r in (paid, by_phone)] == [paid.deposit, by_phone.deposit]
    assert {mail.to[0] for mail in mailoutbox if "Flooded" in mail.body} == {
        paid.email,
        unpaid.email,
    }
    assert {reference for reference, _ in listed()} == {by_phone.reference}


def test_moving_a_sitting_is_all_or_nothing_and_costs_the_guest_no_more(manager_client):
    hall, room = book(), book(**VIP)
    book(date=day(2), **VIP)
    edit(catalog().menus["10a"], price=2000)
    target = sitting(date=day(2))
    error = clear(manager_client, outcome=target.pk).context["error"]
    assert room.reference in error and "is full" in error
    assert (
        "cannot close" in clear(manager_client, outcome=target.pk, parties=hall.pk).context["error"]
    )
    assert fresh(hall).when == sitting() and not sitting().closed

    clear(manager_client, outcome=target.pk, parties=hall.pk, close=[])
    assert (fresh(hall).when, fresh(hall).total, fresh(hall).terms) == (
        target,
        hall.total,
        hall.terms,
    )
    assert fresh(room).when == sitting()
