"""Needs attention, the money panel, connecting Stripe and the report."""

import datetime as dt
import re
from decimal import Decimal
from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.timezone import now
from python_calamine import CalamineWorkbook

from booking.actions.cancel import cancel
from booking.actions.stripe.checkout import checkout_url
from booking.actions.whatsapp.receive_reply import receive_reply
from booking.actors import GUEST
from booking.desk.attention import KINDS, needs_attention
from booking.desk.to_send import to_send
from booking.messages.notices import send_notice
from booking.messages.records import report
from booking.messages.whatsapp.account import disconnect
from booking.models import LedgerEntry, Message, Reservation, Status, Task, WhatsAppAccount
from booking.ordering.orders import Contact
from booking.payments.ledger import balance, balances, due
from cms.money.views.outcomes import reservation_url
from tenants.jobs.queue import jobs_of
from tenants.jobs.running import run_due
from tenants.models import Job
from tests.cms.money.conftest import photo
from tests.fixtures.bookings import DESK, amend, book, catalog, day, edit, fresh, hold
from tests.fixtures.staff import client_for
from tests.fixtures.stripe import ACCOUNT, open_page, pay_online, subjects
from tests.fixtures.whatsapp import listed, whatsapp_text

CALLER = Contact("Madam Lim", "+60123456789")


def url(name, *arguments):
    return reverse(f"money:{name}", args=arguments)


def kinds(html):
    return re.findall('data-kind="(.*?)"', html)


def call_off(reservation):
    cancel(reservation_id=reservation.pk, actor=GUEST)


def one_of_each(standin, deliver_webhooks, upload, wait):
    """Bring about every kind of matter, by the road that leads to it."""
    standin.set_balance_short(ACCOUNT, False)
    failed, disputed, refunded, stuck, late = (hold(date=day(2)) for _ in range(5))
    intents = {each: pay_online(standin, each) for each in (failed, disputed, refunded, stuck)}
    standin.pay(checkout_url(late))
    standin.pay(open_page().id)
    for each in (failed, late, book(date=day(2))):
        call_off(each)
    run_due()
    standin.fail_refund(standin.books.under("refund", intents[failed])[0]["id"])
    standin.dispute(intents[disputed])
    standin.refund(intents[refunded])
    standin.set_balance_short(ACCOUNT)
    for method in ("card", "fpx"):
        pay_online(standin, pending := hold(date=day(3)), method=method)
        call_off(pending)
    deliver_webhooks()
    upload(hold(date=day(2)))
    hold(date=day(2), actor=DESK)
    amend(book(date=day(2), actor=DESK, contact=CALLER), actor=DESK, sitting="dinner-2")
    edit(catalog().festival, menu_later_deposit=300, menu_deadline_days=365)
    book(date=day(3), actor=DESK, setId=None)
    run_due()
    jobs_of(send_notice).filter(pk=jobs_of(send_notice).first().pk).update(state=Job.State.FAILED)
    bounced = book(date=day(3))
    run_due()
    report(bounced.messages.get().key, Message.State.BOUNCED)
    receive_reply(whatsapp_id=bounced.token, phone="", text="Hello", payload="", at=now())
    WhatsAppAccount.objects.get_or_create(state="refused")
    standin.faults.down = True
    call_off(stuck)
    wait(hours=25)
    standin.faults.down = False
    hold(date=day(4), partySize=80, tables=8)


@pytest.fixture
def troubles(standin, deliver_webhooks, upload, wait):
    return lambda: one_of_each(standin, deliver_webhooks, upload, wait)


def test_every_kind_is_listed_and_its_action_resolves_it(
    troubles, desk_client, standin, hear, wait
):
    assert "Nothing is waiting" in desk_client.get("/admin/").text
    troubles()
    every = [kind for kind in KINDS if kind != "tellGuest"]  # which "toSend" stands for
    assert kinds(desk_client.get(url("attention")).text) == every
    assert f"See all {len(every)}" in desk_client.get("/admin/").text
    for matter in needs_attention():
        subject, reservation = matter.subject, matter.reservation
        if matter.kind == "receipt":
            target, values = url("confirm_receipt", subject.pk), {"amount": subject.amount}
        elif matter.kind in ("refundFailed", "refundByHand"):
            target, values = url("refunded", subject.pk), {"method": "transfer"}
        elif matter.kind == "overdue":
            target, values = url("more_time", reservation.pk), {}
        elif matter.kind == "menuOverdue":
            amend(reservation, actor=DESK, setId="10a")
            continue
        elif matter.kind == "strayPayment":
            target, values = url("finish_stray", subject.pk), {}
        elif matter.kind in ("refundShort", "refundPending"):
            standin.finish_refund(subject.stripe_id)
            continue
        elif matter.kind == "reply":
            target, values = reverse("whatsapp:answered", args=[subject.pk]), {}
        elif isinstance(subject, Job):
            target, values = url("job", subject.pk), {"again": ""}
        elif isinstance(subject, Task):
            target, values = url("finish", subject.pk), {"answer": "owed 631.04"}
        else:
            continue
        assert f'action="{target}"' in desk_client.get(url("attention")).text
        assert desk_client.post(target, values | {"next": "/admin/"})["Location"] == "/admin/"
    standin.set_balance_short(ACCOUNT, False)
    disconnect()
    hear()
    wait(minutes=21)  # by when the crowd has lapsed
    for task in to_send():
        desk_client.post(reverse("whatsapp:told", args=[task.reservation_id, task.about]))
    assert needs_attention() == []


def test_the_lists_queries_do_not_grow(troubles, desk_client):
    counts = []
    for _ in range(2):
        troubles()
        desk_client.get(url("attention"))
        with CaptureQueriesContext(connection) as queries:
            desk_client.get(url("attention"))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_kitchen_is_not_shown_it(kitchen_client):
    assert "Needs attention" not in kitchen_client.get("/admin/").text


def test_a_guest_without_email_is_told_by_whatsapp(desk_client):
    booked = book(actor=DESK, contact=CALLER)
    amend(booked, actor=DESK, partySize=11)
    call_off(booked)
    assert listed() == [(booked.reference, "cancelled")]  # the change is old news
    assert "is cancelled" in whatsapp_text(desk_client, booked, "cancelled")


def test_a_receipt_is_confirmed_once_and_seen_only_by_staff(
    upload, desk_client, jixing_client, mailoutbox
):
    held = hold(setId="10b")
    upload(held)
    upload(held, photo(kind="PDF"))
    picture, pdf = held.transfer_receipts.all()
    assert desk_client.get(url("receipt_file", picture.pk))["Content-Type"] == "image/jpeg"
    assert "attachment" in desk_client.get(url("receipt_file", pdf.pk))["Content-Disposition"]
    assert jixing_client.get(url("receipt_file", picture.pk)).status_code == 302
    assert jixing_client.get(picture.file.url).status_code == 404
    neighbour = client_for("owner", "orchid")
    assert neighbour.get(url("receipt_file", picture.pk)).status_code == 404
    for _ in range(2):
        desk_client.post(url("confirm_receipt", picture.pk), {"amount": "747.04"})
    desk_client.post(url("reject_receipt", pdf.pk))
    run_due()
    assert (fresh(held).status, balance(held).paid) == (Status.CONFIRMED, Decimal("747.04"))
    assert subjects(mailoutbox, held) == ["Your table is confirmed"]


@pytest.mark.parametrize("typed", ["1000.5", "RM 1,000.50", " １０００．５０ ", "rm1000.5"])
def test_a_sum_is_read_as_people_type_it_and_counted_once(desk_client, typed):
    held = hold(actor=DESK)
    for _ in range(2):
        desk_client.post(url("record", held.pk), {"amount": typed, "method": "cash", "seen": "0"})
    assert (fresh(held).status, balance(held).paid) == (Status.CONFIRMED, Decimal("1000.50"))


def test_a_bad_sum_is_refused_and_the_form_keeps_it(desk_client):
    held = hold(actor=DESK)
    for typed in ("", "0", "-5", "S$747", "1.005", "NaN", "1e999999999", "9" * 40, "63104", "\0"):
        answer = desk_client.post(
            url("record", held.pk), {"amount": typed, "method": "cash", "note": "At the door"}
        )
        assert "error-message" in answer.text and 'value="At the door"' in answer.text, typed
    assert not held.ledger.exists()


def test_cash_for_a_lapsed_hold_whose_table_is_gone_is_refused(jixing, wait):
    held = hold(setId="10b", seatingType="vipRoom")
    wait(minutes=21)
    book(setId="10b", seatingType="vipRoom")
    values = {"amount": "747.04", "method": "cash", "next": "https://example.com/admin/"}
    answer = client_for("desk").post(url("record", held.pk), values)
    assert (answer["Location"], held.ledger.count()) == (reservation_url(held), 0)


def test_a_manager_strikes_out_a_mistake_and_the_desk_settles_the_bill(manager_client, desk_client):
    booked = book(setId="10b")
    void = url("void", booked.ledger.get().pk)
    assert void in manager_client.get(reservation_url(booked)).text
    assert void not in desk_client.get(reservation_url(booked)).text
    for _ in range(2):
        manager_client.post(void, {"reason": "Another family's money"})
    assert (balance(booked).paid, booked.ledger.count()) == (0, 2)
    assert "Deposit to pay" in desk_client.get(reservation_url(booked)).text
    desk_client.post(url("till", booked.pk))
    assert "Deposit to pay" not in desk_client.get(reservation_url(booked)).text
    desk_client.post(url("till", booked.pk), {"undo": ""})
    assert fresh(booked).settled_at is None


def test_a_managers_refund_sent_twice_is_given_once(manager_client):
    booked = book(setId="10b")
    assert 'value="747.04"' in manager_client.get(url("refund", booked.pk)).text
    for _ in range(2):
        values = {"amount": "50", "reason": "The wrong fish", "seen": "747.04"}
        manager_client.post(url("refund", booked.pk), values)
    assert balance(booked).owed == 50
    assert due(fresh(booked), balance(booked)) == 0


def test_the_reports_totals_equal_the_ledgers(jixing, standin, time_machine):
    whole, half, kept = (hold(setId="10b") for _ in range(3))
    for each in (whole, half, kept):
        pay_online(standin, each)
    book(setId="10b", contact=Contact("=1+1", "+60123456780"))
    call_off(whole)
    run_due()
    # Half past midnight in Kuala Lumpur is still the day before in UTC.
    night = (half.when.starts_at - dt.timedelta(days=3)).replace(hour=0, minute=30)
    time_machine.move_to(night.astimezone(dt.UTC))
    call_off(half)
    run_due()
    client, period = client_for("manager"), {"first": "2020-01-01", "last": night.date()}
    report = client.get(url("report"), period).context["report"]
    money = balances(Reservation.objects.all()).values()
    paid, refunded = sum(each.paid for each in money), sum(each.refunded for each in money)
    assert report.total.columns == (paid, refunded, 0, paid - refunded)
    assert (paid, refunded) == (Decimal("2988.16"), Decimal("1120.56"))
    assert (report.days[0].date, report.days[0].columns[1]) == (
        now().date() + dt.timedelta(1),
        Decimal("373.52"),
    )
    assert half.reference in client.get(url("report"), period | {"first": night.date()}).text

    download = client.get(url("report"), period | {"download": ""})
    book_of = CalamineWorkbook.from_filelike(BytesIO(download.getvalue()))
    rows = book_of.get_sheet_by_name("Entries", load_merged_cells=False).to_python()[1:]
    assert len(rows) == LedgerEntry.objects.count()
    assert sum(row[2] for row in rows) == pytest.approx(1867.60)
    assert "=1+1" in [row[5] for row in rows]


@pytest.mark.parametrize("first", ["soon", "0001-01-01", "9999-12-31", "2998-01-01", "\0"])
def test_a_bad_period_is_refused(manager_client, first):
    assert "error-message" in manager_client.get(url("report"), {"first": first}).text
