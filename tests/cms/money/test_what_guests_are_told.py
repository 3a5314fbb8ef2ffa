"""While money is in flight, the page, the reviews and the messages say how it really stands."""

import datetime as dt
from decimal import Decimal

import pytest

from booking.actions import reviews
from booking.actions.cancel import cancel
from booking.actions.stripe.checkout import checkout_url
from booking.actors import GUEST
from booking.guests.links import confirm_url, manage_url
from booking.ordering.orders import Contact
from tenants.jobs.running import run_due
from tests.cms.money.screens import (
    answer,
    last_mail,
    money_url,
    page_of,
    sums_in,
    sums_on,
    words,
)
from tests.fixtures.bookings import DESK, amend, book, confirm, fresh, hold
from tests.fixtures.stripe import pay_online
from tests.fixtures.tools import Agent
from tests.fixtures.whatsapp import whatsapp_text

pytestmark = pytest.mark.usefixtures("jixing")

DEPOSIT, HALF = Decimal("631.04"), Decimal("315.52")


@pytest.fixture
def told(jixing_client, mailoutbox):
    """The last mail's subject, and the sums and words that it and the page agree on."""

    def read(reservation, *phrases):
        mail, page = last_mail(mailoutbox, reservation), page_of(jixing_client, reservation)
        for phrase in phrases:
            assert phrase in mail.body and phrase in words(page)
        return mail.subject, dict(sums_in(mail.body).items() & sums_on(page).items())

    return read


@pytest.fixture
def paid(standin):
    reservation = hold()
    reservation.intent = pay_online(standin, reservation)
    return reservation


def cancelled_on_review(client, reservation):
    review = reviews.review_cancellation(fresh(reservation), actor=GUEST)
    shown = words(client.get(confirm_url(review)))
    confirm(review)
    return shown


def decide(client, reservation, how, **fields):
    receipt = reservation.transfer_receipts.filter(state="waiting").first()
    assert client.post(money_url(f"{how}_receipt", receipt.pk), fields).status_code == 302


def test_a_rejected_receipt_is_explained(upload, desk_client, jixing_client, told, mailoutbox):
    upload(held := hold())
    decide(desk_client, held, "reject")
    told(held, "your receipt was rejected", "do not pay again", "Send the receipt again")
    assert "/pay/" not in mailoutbox[-1].body
    page = page_of(jixing_client, held).text
    assert page.index("I have not paid yet") < page.index("Pay RM 631.04")
    upload(held)
    assert "rejected" not in words(page_of(jixing_client, held))


@pytest.mark.parametrize("verified", [True, False])
def test_a_receipt_outlives_a_cancellation(upload, desk_client, jixing_client, told, verified):
    upload(held := hold())
    review = cancelled_on_review(jixing_client, held)
    assert "RM 631.04 is still being checked. Once it is verified, all of it comes back" in review
    assert "RM 0.00" not in review
    told(held, "Once we have verified the transfer, all of it comes back to you")
    if verified:
        decide(desk_client, held, "confirm", amount="631.04")
        assert told(held, "Our staff will return RM 631.04")[1]["Refund owed to you"] == DEPOSIT
    else:
        decide(desk_client, held, "reject")
        assert told(held, "your receipt was rejected")[0].startswith("We could not verify")


def test_a_dearer_set_leaves_the_rest_to_pay(upload, desk_client, jixing_client, told, standin):
    upload(held := hold())
    upload(held)  # a second picture of the same transfer
    amend(held, setId="10b")
    assert told(held)[1] == {
        "Deposit, being checked": DEPOSIT,
        "Deposit to pay": Decimal("116.00"),
        "To pay at the restaurant": Decimal("747.04"),
    }
    assert "Pay RM 116.00 by transfer" in words(page_of(jixing_client, held))
    assert standin.books.all("checkout.session") == [] and checkout_url(fresh(held))
    assert standin.books.all("checkout.session")[0]["amount_total"] == 11600
    assert "RM 116.00" in words(jixing_client.get(manage_url(held, "transfer/")))
    upload(held)
    assert sums_on(page_of(jixing_client, held))["Deposit, being checked"] == Decimal("747.04")
    decide(desk_client, held, "confirm", amount="631.04")
    assert sums_on(page_of(jixing_client, held))["Deposit, being checked"] == Decimal("116.00")


@pytest.mark.parametrize("verdict", ["won", "lost"])
def test_a_dispute_is_not_a_refund(
    paid, standin, deliver_webhooks, jixing_client, told, time_machine, verdict
):
    dispute = standin.dispute(paid.intent)
    deliver_webhooks()
    assert told(paid, "is disputed with your bank")[1]["Disputed"] == DEPOSIT
    assert "631.04 disputed" in words(jixing_client.get(manage_url(paid, "receipts/")))
    time_machine.move_to(paid.when.starts_at - dt.timedelta(days=3))
    assert "we refund RM 315.52 of it" in cancelled_on_review(jixing_client, paid)
    assert told(paid, "we refund RM 315.52 of it")[1] == {"Paid": DEPOSIT, "Disputed": DEPOSIT}
    standin.close_dispute(dispute["id"], verdict)
    deliver_webhooks()
    assert told(paid)[0].startswith("Your bank has decided")
    shown = sums_on(page_of(jixing_client, paid))
    if verdict == "won":
        assert (shown["Refunded"], shown["Not refunded"]) == (HALF, HALF)
        assert standin.statement()[0]["refunded"] == 31552
    else:
        assert (shown["Returned by your bank"], shown.get("Refunded")) == (DEPOSIT, None)


def test_a_forfeit_that_is_disputed_is_kept_again_on_a_win(
    standin, deliver_webhooks, jixing_client, time_machine
):
    intent = pay_online(standin, late := hold())
    time_machine.move_to(late.when.starts_at - dt.timedelta(days=1))
    cancel(reservation_id=late.pk, actor=GUEST)
    dispute = standin.dispute(intent)
    deliver_webhooks()
    run_due()
    standin.close_dispute(dispute["id"], "won")
    deliver_webhooks()
    run_due()
    assert sums_on(page_of(jixing_client, late))["Not refunded"] == DEPOSIT
    assert not late.refunds.exists()


def test_each_step_of_a_failed_refund_is_told(paid, standin, deliver_webhooks, desk_client, told):
    cancel(reservation_id=paid.pk, actor=GUEST)
    run_due()
    standin.fail_refund(standin.books.all("refund")[0]["id"])
    deliver_webhooks()
    subject, sums = told(paid, "could not be sent to your card or account")
    assert subject.startswith("Your refund did not go through")
    assert sums == {"Paid": DEPOSIT, "Refund owed to you": DEPOSIT}
    owed = paid.refunds.get(state="owed")
    desk_client.post(money_url("refunded", owed.pk), {"method": "transfer"})
    subject, sums = told(paid)
    assert subject.startswith("We have returned your money")
    assert sums == {"Paid": DEPOSIT, "Refunded": DEPOSIT}
    said = whatsapp_text(desk_client, paid, "refundMade")
    assert "returned RM 631.04 by bank transfer" in said and "same card" not in said


@pytest.mark.parametrize(("button", "due"), [("No: they pay", None), ("Yes: ask", DEPOSIT)])
def test_staff_say_whether_a_dashboard_refund_is_owed_again(
    paid, standin, deliver_webhooks, desk_client, told, button, due
):
    standin.refund(paid.intent)
    deliver_webhooks()
    whole = {"Paid": DEPOSIT, "Refunded": DEPOSIT, "To pay at the restaurant": 2 * DEPOSIT}
    assert told(paid)[1] == whole
    asked = desk_client.post(money_url("finish", paid.tasks.get().pk))
    assert "The deposit is RM 631.04 short. Is it still owed?" in words(asked)
    answer(desk_client, asked, button)
    assert told(paid)[1].get("Deposit to pay") == due
    assert paid.tasks.get().done_at


def test_another_day_to_pay_is_told(desk_client, wait, mailoutbox):
    held = hold(actor=DESK)
    wait(hours=25)
    desk_client.post(money_url("more_time", held.pk))
    mail, until = last_mail(mailoutbox, held), fresh(held).hold_until
    assert mail.subject.startswith("We are holding your table for longer")
    assert f"{until.astimezone(held.catalog.outlet.zone):%-d %b %Y, %H:%M}" in mail.body


def test_a_payment_struck_out_is_corrected(manager_client, told):
    booked = book()
    manager_client.post(money_url("void", booked.ledger.get().pk), {"reason": "Wrong party"})
    subject, sums = told(booked)
    assert subject.startswith("A correction to your payments")
    assert sums == {"Deposit to pay": DEPOSIT, "To pay at the restaurant": DEPOSIT}


def test_whatsapp_carries_the_words_of_the_mail(desk_client, mailoutbox):
    mailed, called = book(), book(actor=DESK, contact=Contact("Tan", "+60123456789"))
    for each in (mailed, called):
        cancel(reservation_id=each.pk, actor=DESK)
    how = "Our staff will return RM 631.04 by transfer or in cash."
    assert how in whatsapp_text(desk_client, called, "cancelled")
    mail = last_mail(mailoutbox, mailed).body
    for line in whatsapp_text(desk_client, mailed, "cancelled").splitlines():
        assert all(word in mail for word in line.strip("*:").split())


def test_an_agent_is_given_the_rest_of_the_bill_and_each_refund():
    booked = book()
    result = Agent()("getReservation", reference=booked.reference, phone=booked.phone)
    steps = [(168, "631.04"), (48, "315.52"), (0, "0.00")]
    assert result["dueAtRestaurant"] == "631.04"
    assert result["refundSchedule"] == [
        {"until": (booked.when.starts_at - dt.timedelta(hours=hours)).isoformat(), "refund": refund}
        for hours, refund in steps
    ]


def test_the_door_list_allows_for_a_receipt(upload, desk_client):
    upload(held := hold())
    door = words(desk_client.get(f"/admin/desk/sittings/{held.day_sitting_id}/"))
    assert "RM 631.04 if RM 631.04 being checked arrives" in door
