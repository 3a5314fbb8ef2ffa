import datetime as dt
import re
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from booking.actions import invite as inviting
from booking.actions.arrive import mark_no_show, seat
from booking.actions.join_waitlist import join_waitlist
from booking.actors import GUEST, Actor, Channel
from booking.guests.links import manage_url
from booking.messages import invitations as messaging
from booking.models import Invitation, Reservation, Status, Visit
from booking.ordering.orders import Contact
from booking.spreadsheets.history import import_families
from booking.stock.crowding import crowds
from cms.owner.copying import copy_festival
from festivals.calendar import years_on
from tenants.jobs.kinds import Lane
from tenants.jobs.running import claim, run, run_due
from tests.cms.books.test_books import after_the_worker, press
from tests.cms.families.screens import invite_page, send_as_it_stands, soup, tally, words
from tests.fixtures.bookings import (
    DESK,
    amend,
    book,
    catalog,
    day,
    edit,
    fresh,
    guest,
    hold,
    left,
    order,
    pay_cash,
    slot,
)
from tests.fixtures.families import (
    ask_everyone,
    book_of,
    came_last_year,
    in_days,
    invited,
    last_year,
    row,
)
from tests.fixtures.staff import client_for
from tests.fixtures.stripe import pay_online, subjects

pytestmark = pytest.mark.usefixtures("jixing")

WAITING, AGAIN = "Your table is waiting", "Your table is still waiting"


def test_an_owner_imports_last_years_book_and_a_family_pays_in_three_taps(
    owner_client, jixing_client, mailoutbox, standin
):
    file = SimpleUploadedFile("old.csv", book_of(row(1, pax=20), row(2, offset=2, time="lunch")))
    sent = {"festival": catalog().festival.pk, "year": last_year(), "file": file}
    address = owner_client.post("/admin/books/families/", sent).url
    assert "New families: 2" in after_the_worker(owner_client, address)
    assert "Invite last year" in press(owner_client, address, "import")
    assert not (Reservation.objects.exists() or mailoutbox)

    assert send_as_it_stands(owner_client, invite_page(owner_client)).status_code == 302
    assert tally(owner_client) == ["2 All", "2 Being sent"]
    run_due()
    assert (left(), left(date=day(2), sitting="lunch")) == (13, 14)

    [mail] = [each for each in mailoutbox if each.to == ["family1@example.com"]]
    page = soup(jixing_client.get(re.search(r"http\S+", mail.body)[0]))  # the first tap
    assert WAITING in words(page.h1) and "20 guests, 2 tables" in words(page)
    button = page.select_one("main .button")
    assert words(button).startswith("Accept and pay RM 1,262.08")
    checkout = jixing_client.get(button["href"]).url  # the second
    standin.pay(checkout)  # the third
    party = Reservation.objects.get(name="Family 1")
    jixing_client.get(manage_url(party, "paid/"))
    assert fresh(party).status == Status.CONFIRMED
    assert tally(owner_client) == ["2 All", "1 No answer yet", "1 Accepted"]


def test_a_copied_festival_repeats_its_bookings_before_it_is_published(
    owner_client, jixing_client, time_machine, mailoutbox
):
    old = catalog()
    plan = [{"setId": "10a", "guests": 11}, {"setId": "6b", "guests": 6}]
    came = book(setId=None, partySize=17, tablePlan=plan, dietary=["noBeef"], notes="A birthday")
    missed, unpaid = book(), hold()
    time_machine.move_to(came.when.ends_at)
    mark_no_show(reservation_id=missed.pk, actor=DESK)
    run_due()
    copy_festival(old.festival.pk, year=last_year() + 2, outlet=old.outlet)
    owner_client = client_for("owner")  # the first session is over

    page = invite_page(owner_client)
    assert [each.has_attr("checked") for each in page.select("[name=visit]")] == [True, False]
    assert "did not come last year" in words(page) and unpaid.name not in words(page)
    send_as_it_stands(owner_client, page)
    run_due()
    [again] = Reservation.objects.filter(festival=catalog().festival)
    assert again.when.day.date == years_on("cny", came.when.day.date, 1)
    assert (again.when.day.name_zh, again.when.sitting.key) == ("除夕", "dinner-1")
    assert list(again.tables.values_list("sold__menu__key", "guests")) == [("10a", 11), ("6b", 6)]
    assert (again.email, again.dietary, again.notes) == (came.email, ["noBeef"], "")
    assert subjects(mailoutbox, again)[-1] == WAITING
    assert jixing_client.get(manage_url(again, "change/")).status_code == 200


def test_the_year_offered_for_a_book_is_the_one_before_the_festival_offered(owner_client):
    old, this_year = catalog(), last_year() + 1
    copy_festival(old.festival.pk, year=this_year + 1, outlet=old.outlet)
    page = soup(owner_client.get("/admin/books/families/"))
    assert words(page.select_one("[name=festival] option")).endswith(str(this_year + 1)[2:])
    assert words(page.select_one("[name=year] [selected]")) == str(this_year)


def test_a_book_that_names_no_set_is_not_said_to_have_had_another(owner_client):
    came_last_year(row(1, menu=""), row(2, menu="Old set"), row(3))
    rows = invite_page(owner_client).select(".families-invite tbody tr")
    assert [words(x.strong) for x in rows if "Another set" in words(x)] == ["Family 2"]


@pytest.mark.parametrize("name", ["初二", "年初二", "正月初二"])
def test_day_2_is_known_in_a_festival_that_starts_a_month_before(name):
    early = min(catalog().days) - dt.timedelta(days=25)
    long = replace(catalog(), days={early: catalog().days[min(catalog().days)], **catalog().days})
    book = book_of(f"{name},17:30,Goh,016-2000001,,10,10a,Main Hall,")
    import_families(long, book, year=last_year())
    assert years_on("cny", Visit.objects.get().date, 1).isoformat() == day(1)


def test_those_who_no_longer_fit_are_set_apart_with_the_reason(owner_client):
    came_last_year(
        row(1, menu="Old set", pax=8),
        row(2, offset=9),
        row(3, time="lunch"),
        row(4, room="VIP Room", menu="10b"),
        row(5, room="VIP Room", menu="10b"),
        row(6),
        row(7, pax=200),
        row(8, status="cancelled"),
    )
    book(contact=Contact("Family 6", "+60162000006"), actor=DESK, sitting="dinner-2")
    hold(contact=Contact("A stranger", "+60162000001", "x@example.com"))
    page = invite_page(owner_client)
    listed = {words(x.strong): x for x in page.select(".families-invite tbody tr")}
    assert {name: x.input.has_attr("checked") for name, x in listed.items()} == {
        "Family 1": True,
        "Family 4": True,
        "Family 5": False,
    }
    assert "Peace and Plenty Another set" in words(listed["Family 1"])
    apart = {words(x.a): words(x.select("td")[-1]) for x in page.select("#apart ~ table tbody tr")}
    assert apart.pop("Family 2").startswith("You are not open on")
    assert "is closed" in apart.pop("Family 3")
    assert apart == {
        "Family 6": "They have booked that day already.",
        "Family 7": "Main Hall has too few tables at this sitting: 14 left.",
    }
    send_as_it_stands(owner_client, page, visit=[x.input["value"] for x in listed.values()])
    run_due()
    assert tally(owner_client) == ["3 All", "2 No answer yet", "1 Could not be invited"]


def test_sending_twice_invites_once_and_leaves_the_desks_own_tables(owner_client, mailoutbox):
    edit(slot(), tables=3, kept_back=1)
    came_last_year(*map(row, range(3)))
    page = invite_page(owner_client)
    for _ in range(2):
        send_as_it_stands(owner_client, page, csrfmiddlewaretoken=f"page {_}")
        run_due()
    assert (left(), left(staff=True), len(mailoutbox)) == (0, 1, 2)
    assert crowds() == []


def test_whatsapp_needs_an_owners_word_and_a_refused_form_keeps_its_ticks(
    owner_client, manager_client
):
    came_last_year(row(1, email=""), row(2))
    page = invite_page(owner_client)
    only = page.select_one("[name=visit]")["value"]
    for client, more in ((owner_client, {}), (manager_client, {"whatsapp": "on"})):
        again = soup(send_as_it_stands(client, page, visit=only, deadline=in_days(3), **more))
        assert "no email: 1" in words(again.select_one("#error"))
        assert [x["value"] for x in again.select("[name=visit][checked]")] == [only]
        assert again.select_one("[name=deadline]")["value"] == str(in_days(3))
    late = send_as_it_stands(owner_client, page, whatsapp="on", deadline=in_days(800))
    assert "Choose a day from tomorrow" in late.text and not Invitation.objects.exists()
    send_as_it_stands(owner_client, page, whatsapp="on")
    words_given = Invitation.objects.values_list("by", "whatsapp_agreed")
    assert set(words_given) == {("owner@jixing.example", True)}


def test_the_silent_are_reminded_once_and_what_lapses_goes_on_sale(
    owner_client, jixing_client, mailoutbox, wait
):
    edit(slot(), tables=4)
    silent, paid, declined, changed = invited(*map(row, range(4)))
    pay_cash(paid)
    for _ in range(2):
        page = soup(jixing_client.post(manage_url(declined, "decline/"), follow=True))
        assert "no longer kept for you" in words(page.h1)
    jixing_client.post(manage_url(paid, "decline/"))
    amend(changed, date=day(2))
    assert (fresh(changed).hold_until, left()) == (silent.hold_until, 2)
    book(partySize=20)
    entry = join_waitlist(catalog(), order(), contact=guest(), actor=GUEST)
    for _ in range(4):
        wait(days=1)
    assert fresh(silent).upcoming
    wait(seconds=(silent.hold_until - dt.datetime.now(dt.UTC)).total_seconds() + 1)
    assert subjects(mailoutbox, silent) == [WAITING, AGAIN]
    assert subjects(mailoutbox, paid) == [WAITING, "Your table is confirmed"]
    assert subjects(mailoutbox, declined) == [WAITING]
    entry.refresh_from_db()
    assert (fresh(silent).status, entry.state) == (Status.EXPIRED, "offered")
    owner_client = client_for("owner")  # the first session is over
    assert tally(owner_client) == ["4 All", "1 Accepted", "1 Declined", "2 Lapsed"]


def test_an_invitation_with_no_deposit_is_accepted_with_one_press(jixing_client):
    edit(catalog().festival, deposit_kind="none")
    [party] = invited(row(1))
    form = soup(jixing_client.get(manage_url(party))).select_one("main form")
    jixing_client.post(form["action"])
    assert fresh(party).status == Status.CONFIRMED


def test_an_invitation_never_counts_as_unpaid_or_is_cut_short(standin):
    [party] = invited(row(1, pax=90))
    home = Actor(Channel.PAGE, address="203.0.113.9")
    edit(catalog().profile, transfer_details="Maybank 123")
    amend(party, partySize=100, actor=home)
    hold(
        actor=home, contact=Contact("Son", party.phone, "s@example.com"), date=day(2), partySize=90
    )
    assert fresh(party).hold_until == party.hold_until
    pay_online(standin, party)
    assert fresh(party).status == Status.CONFIRMED


def test_sending_is_long_work_in_batches_and_a_confirmation_waits_behind_few(
    monkeypatch, mailoutbox
):
    monkeypatch.setattr(inviting, "BATCH", 4)
    monkeypatch.setattr(messaging, "BATCH", 2)
    came_last_year(*map(row, range(9)))
    ask_everyone()
    held = []
    while job := claim([Lane.LONG]):
        run(job)
        held.append(Reservation.objects.count())
    assert held == [4, 8, 9]
    run(claim([Lane.MESSAGES]))
    other = book()
    run_due()
    assert [each.to for each in mailoutbox].index([other.email]) == 2
    assert sum(WAITING in each.subject for each in mailoutbox) == 9


def test_those_who_came_are_thanked_once_and_their_answer_shows_next_year(
    owner_client, jixing_client, mailoutbox, time_machine, wait
):
    old, keeps, leaves, absent = catalog(), book(), book(), book()
    assert jixing_client.get(manage_url(keeps, "next-year/")).status_code == 404
    time_machine.move_to(keeps.when.starts_at)
    for party in (keeps, leaves):
        seat(reservation_id=party.pk, actor=DESK)
    wait(hours=3)
    mailoutbox.clear()
    wait(days=1)
    seat(reservation_id=book(actor=DESK, contact=Contact("Walk-in")).pk, actor=DESK)
    wait(days=1)
    assert [subjects(mailoutbox, x) for x in (keeps, absent)] == [["Thank you for coming"], []]
    thanks = next(each.body for each in mailoutbox if each.to == [keeps.email])
    assert manage_url(keeps, "next-year/") in thanks and "RM" not in thanks
    for party, answer in ((keeps, "yes"), (leaves, "no")):
        jixing_client.post(manage_url(party, "next-year/"), {"keep": answer})
    copy_festival(old.festival.pk, year=last_year() + 2, outlet=old.outlet)
    owner_client = client_for("owner")  # the first session is over
    rows = invite_page(owner_client).select(".families-invite tbody tr")
    assert [x.input.has_attr("checked") for x in rows] == [True, False, True]
    assert "Asked us to keep it" in words(rows[0]) and "said not to" in words(rows[1])
