"""The guest's side: `pay/`, `paid/`, transfers and receipts."""

from decimal import Decimal
from urllib.parse import unquote

import pytest
from django.core.files.storage import default_storage
from PIL import Image

from booking.actions.check_receipt import confirm_receipt, reject_receipt
from booking.desk.attention import needs_attention
from booking.guests.links import manage_url, payment_url
from booking.messages.whatsapp.by_hand import whatsapp_url
from booking.messages.wording import Notice
from booking.models import Company, Status, TransferReceipt
from booking.payments.ledger import balance
from booking.payments.receipts import forget_papers
from booking.payments.stripe import accounts
from deploy.standin import demo_account_id
from festivals.models import Profile
from tenants.jobs.running import run_due
from tests.cms.money.conftest import photo
from tests.fixtures.bookings import DESK, amend, book, catalog, edit, fresh, guest, hold, left
from tests.fixtures.stripe import pay_online, subjects

VIP = {"setId": "10b", "seatingType": "vipRoom"}


def test_the_way_back_from_checkout_confirms_and_shows_fpx_facts(jixing, standin, jixing_client):
    held = hold(setId="10b")
    page = jixing_client.get(payment_url(held))["Location"]
    assert jixing_client.get(payment_url(held))["Location"] == page
    session = standin.pay(page, method="fpx", webhook="never")
    shown = jixing_client.get(session["success_url"], follow=True).text
    details = held.ledger.get().paid_with
    for fact in ("is confirmed", "Ji Xing", held.reference, "RM 747.04", "Successful", "Paid on"):
        assert fact in shown
    assert details["transaction_id"] in shown and details["bank"].upper() in shown
    assert jixing_client.get(payment_url(held))["Location"].endswith("/confirmation/")


def test_visiting_the_return_page_pays_nothing(jixing, standin, jixing_client):
    held = hold()
    jixing_client.get(payment_url(held))
    assert "is held" in jixing_client.get(manage_url(held, "paid/"), follow=True).text


def test_with_stripe_down_the_guest_keeps_the_hold(jixing, standin, jixing_client, wait):
    held = hold()
    standin.faults.down = True
    wait(minutes=19)
    answer = jixing_client.get(payment_url(held))
    assert answer.status_code == 503
    assert "still held" in answer.text and catalog().phone in answer.text
    standin.faults.down = False
    wait(minutes=5)
    standin.pay(jixing_client.get(payment_url(held))["Location"], webhook="never")
    standin.faults.down = True
    assert "do not pay again" in jixing_client.get(manage_url(held, "paid/")).text
    standin.faults.down = False
    wait(minutes=1)
    assert fresh(held).status == Status.CONFIRMED


def test_a_restricted_account_stops_being_offered(jixing, standin, jixing_client):
    held = hold()
    standin.set_account_ready(demo_account_id("jixing"), False)
    assert "cannot take this payment online" in jixing_client.get(payment_url(held)).text
    run_due()
    assert "pay/" not in jixing_client.get(manage_url(held)).text


def test_with_two_ways_the_guest_chooses(takes_transfers, standin, jixing_client, wait):
    held = hold()
    shown = jixing_client.get(payment_url(held)).text
    assert "online" in shown and "by transfer" in shown
    assert jixing_client.post(payment_url(held))["Location"].startswith(standin.url)
    chosen = jixing_client.post(manage_url(held, "transfer/"), {"choose": "transfer"}, follow=True)
    assert "DuitNow to 000-000" in chosen.text
    wait(hours=23)
    assert fresh(held).status == Status.HELD
    wait(hours=2)
    assert fresh(held).status == Status.EXPIRED


def test_a_restaurant_without_stripe_takes_transfers(takes_transfers, jixing_client):
    accounts.disconnect()
    assert "DuitNow to 000-000" in jixing_client.get(payment_url(hold()), follow=True).text


def test_the_hold_does_not_lapse_while_a_receipt_waits(upload, jixing_client, wait, mailoutbox):
    held = hold(**VIP)
    upload(held)
    wait(days=3)
    assert (fresh(held).status, left(seating="vipRoom")) == (Status.HELD, 0)
    shown = jixing_client.get(manage_url(held)).text
    assert "We have your receipt" in shown and "Deposit, being checked" in shown
    assert "Deposit to pay" not in shown
    assert "Transfer this sum" not in jixing_client.get(manage_url(held, "transfer/")).text
    assert [matter.kind for matter in needs_attention()] == ["receipt"]
    assert subjects(mailoutbox, held) == []


def test_no_message_asks_for_the_deposit_while_a_receipt_waits(upload, mailoutbox):
    held = hold(**VIP)
    upload(held)
    amend(held, notes="By the window")
    run_due()
    [said] = [each.body for each in mailoutbox if "has changed" in each.subject]
    assert "Deposit, being checked 订金核对中: RM 747.04" in said
    for message in (said, unquote(whatsapp_url(fresh(held), Notice.HELD))):
        assert "Please pay" not in message and payment_url(held) not in message


def test_a_rejected_receipt_leaves_time_and_then_lapses(upload, wait, mailoutbox):
    held = hold(**VIP)
    upload(held)
    wait(days=1)
    reject_receipt(held.transfer_receipts.get(), actor=DESK)
    wait(minutes=30)
    assert fresh(held).status == Status.HELD
    assert subjects(mailoutbox, held) == ["We could not verify your transfer"]
    wait(hours=14)
    assert (fresh(held).status, left(seating="vipRoom")) == (Status.EXPIRED, 1)


@pytest.mark.parametrize("resold", [False, True])
def test_a_late_receipt_takes_a_free_table_or_is_owed_back(upload, wait, resold):
    held = hold(**VIP)
    wait(minutes=21)
    if resold:
        book(**VIP)
    upload(held)
    receipt = held.transfer_receipts.get()
    confirm_receipt(receipt, amount=receipt.amount, actor=DESK)
    expected = (Status.EXPIRED, Decimal("747.04")) if resold else (Status.CONFIRMED, 0)
    assert (fresh(held).status, balance(held).owed) == expected


def test_receipts_cannot_bring_back_more_holds_than_the_limit(upload, wait):
    contact, lapsed = guest(), []
    for _ in range(2):
        lapsed.append(hold(contact=contact, partySize=70))
        wait(minutes=21)
    for each in lapsed:
        upload(each)
    assert [fresh(each).status for each in lapsed] == [Status.HELD, Status.EXPIRED]
    assert [matter.kind for matter in needs_attention()].count("receipt") == 2


BAD_FILES = {
    "empty": (lambda: b"", "Choose the receipt"),
    "script": (lambda: b"<svg onload='alert(1)'/>", "cannot be read"),
    "cut short": (lambda: photo()[:100], "cannot be read"),
    "too many pixels": (lambda: photo((6000, 6000)), "too many pixels"),
    "too large": (lambda: b"%PDF-" + bytes(11 * 2**20), "under 10 MB"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(upload, fault):
    make, said = BAD_FILES[fault]
    answer = upload(hold(), make())
    assert (answer.status_code, said in answer.text) == (400, True)
    assert not TransferReceipt.objects.exists()


def test_a_photo_is_turned_upright_and_loses_its_metadata(upload):
    held, exif = hold(), Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A phone's maker"
    upload(held, photo((4000, 3000), "JPEG", exif=exif), name="../../x.html")
    file = held.transfer_receipts.get().file
    with file.open(), Image.open(file) as kept:
        assert (kept.size, dict(kept.getexif()), file.name[-4:]) == ((1800, 2400), {}, ".jpg")


def test_a_guest_sends_five_receipts_at_most(upload):
    held = hold()
    assert [upload(held).status_code for _ in range(6)] == [303] * 5 + [429]


def test_receipts_are_numbered_and_can_name_a_company(jixing, standin, jixing_client):
    first, second = hold(), book()
    pay_online(standin, first)
    url = manage_url(first, "receipts/")
    numbers = [f"JX-R{each.ledger.get().pk:06}" for each in (first, second)]
    shown = jixing_client.get(url).text
    assert numbers[0] in shown and numbers[1] not in shown and "not a tax invoice" in shown

    edit(Profile.objects.get(), reference_prefix="NEW")
    assert numbers[0] in jixing_client.get(url).text

    nameless = jixing_client.post(url, {"company": " ", "registration": "2027-X"})
    assert (nameless.status_code, 'value="2027-X"' in nameless.text) == (400, True)
    typed = {"company": "<Tan> & 陈 Sdn Bhd", "registration": "2027-X", "address": "1 Jalan\r\nKL"}
    shown = jixing_client.post(url, typed, follow=True).text
    assert "&lt;Tan&gt; &amp; 陈 Sdn Bhd" in shown and numbers[0] in shown
    jixing_client.post(url, dict.fromkeys(typed, ""))
    assert not Company.objects.exists()


def test_erasing_removes_the_file(upload, django_capture_on_commit_callbacks):
    held = hold()
    upload(held)
    name = held.transfer_receipts.get().file.name
    assert default_storage.exists(name)
    with django_capture_on_commit_callbacks(execute=True):
        forget_papers([held.pk])
    assert not default_storage.exists(name)
