"""Who has yet to pay, and finding bookings by their money."""

from decimal import Decimal

from django.core.files.uploadedfile import SimpleUploadedFile

from booking.actions.record_payment import record_payment
from booking.models import Reservation, Task, TransferReceipt
from booking.payments.account import account_of
from festivals.models import Outlet
from tenants.jobs.running import run_due
from tests.booking.statements.office import owing
from tests.cms.money.conftest import photo
from tests.cms.money.screens import money_url, words
from tests.fixtures.bookings import DESK, book, day, fresh, hold, later, pay_cash


def test_it_lists_who_owes_what_with_the_soonest_first(desk_client):
    part, late, checking, settled = owing("Part"), owing("Late"), owing("Checking"), book()
    for booking in (part, late, checking):
        Reservation.objects.filter(pk=booking.pk).update(deposit=600)
    pay_cash(part, 100)
    Reservation.objects.filter(pk=late.pk).update(hold_until=later(hours=-1))
    TransferReceipt.objects.create(reservation=checking, amount=600)
    said = words(desk_client.get(money_url("awaiting")))
    assert "Bookings 3 Deposit to pay RM 1,100.00 Of that, overdue RM 600.00" in said
    assert "Being checked RM 600.00" in said
    assert said.index(late.reference) < said.index(part.reference)
    assert settled.reference not in said
    assert "Bookings 0" in words(desk_client.get(money_url("awaiting"), {"day": day(3)}))


def test_chasing_tells_each_guest_who_still_owes_once(desk_client, mailoutbox):
    mailed, phoned, paid = owing(email="tan@example.com"), owing(phone="+60123456789"), book()
    run_due()
    mailoutbox.clear()
    Reservation.objects.filter(pk=mailed.pk).update(hold_until=later(hours=-1))
    for _ in range(2):
        ticked = {"parties": [mailed.pk, phoned.pk, paid.pk]}
        shown = desk_client.post(money_url("awaiting"), ticked, follow=True)
    run_due()
    assert [(x.to, "deposit is due" in x.subject) for x in mailoutbox] == [([mailed.email], True)]
    assert "was due by" in mailoutbox[0].body
    assert Task.objects.filter(reservation=phoned, about="chaser").count() == 1
    assert "within 12 hours: 3" in words(shown)


def test_a_slip_from_the_desk_pauses_the_hold_and_waits_to_be_checked(desk_client):
    booking = hold()
    address = money_url("attach", booking.pk)
    refused = desk_client.post(address, {"receipt": SimpleUploadedFile("slip.png", b"words")})
    assert (refused.status_code, fresh(booking).lapses) == (200, True)
    desk_client.post(address, {"receipt": SimpleUploadedFile("slip.png", photo())})
    booking = fresh(booking)
    assert (booking.lapses, account_of(booking).checking) == (False, booking.deposit)
    assert booking.events.get(what="receiptSent").channel == "desk"


def test_reservations_are_filtered_and_found_by_their_money(desk_client):
    unpaid, lapsed, paid = owing(), hold(), owing(date=day(3), setId="8a", partySize=8)
    Reservation.objects.filter(pk=lapsed.pk).update(hold_until=later(minutes=-1))
    amount = paid.deposit + Decimal("0.07")
    record_payment(
        reservation_id=paid.pk, amount=amount, method="transfer", actor=DESK, note="MBB 88120034Q"
    )
    elsewhere = Outlet.objects.create(name="Ipoh", time_zone="Asia/Kuala_Lumpur")

    def found(**asked):
        page = desk_client.get("/admin/desk/reservations/", asked).text
        return [each for each in (unpaid, lapsed, paid) if each.reference in page]

    assert found(money="awaited") == found(status="held") == found(day=day(2)) == [unpaid]
    # Without a method, Wagtail's script posts the filters, and the list ignores them.
    assert 'role="search" method="get"' in desk_client.get("/admin/desk/reservations/").text
    assert found(status="expired") == [lapsed]
    assert found(money="paid") == found(q=f"RM {amount}") == found(q="88120034q") == [paid]
    assert found(q=str(paid.deposit)) == found(q=f"{paid.total:,}") == [paid]
    assert found(outlet=elsewhere.pk) == found(day="soon") == found(money="overdue") == []
    assert len(found(outlet=paid.festival.outlet_id)) == 3
