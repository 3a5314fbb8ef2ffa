"""A company's details, its quotations and pro-formas, and the accountant's export."""

import datetime as dt
import io
from urllib.parse import urlsplit

from django.utils.timezone import localdate
from python_calamine import CalamineWorkbook

from booking.guests.links import manage_url
from booking.messages.papers import paper_url
from booking.models import Company
from booking.models.money import Paper
from booking.payments.receipts import forget_papers
from tenants.jobs.running import run_due
from tests.fixtures.bookings import amend, catalog, day, edit, fresh, hold, pay_cash

ACME = {"company": "<Acme> 贸易 Sdn Bhd", "taxNumber": "C123456789", "orderNumber": "=PO-77"}


def save(client, party, **fields):
    return client.post(f"/admin/desk/reservations/{party.pk}/company/", ACME | fields)


def opened(client, paper):
    return client.get(urlsplit(paper_url(paper)).path).text


def with_a_bank():
    edit(catalog().profile, transfer_details="Made-up Bank 5140 0000")


def test_a_pro_forma_has_what_a_company_pays_against(desk_client, jixing_client):
    with_a_bank()
    party = hold()
    save(desk_client, party, issue="PF")
    save(desk_client, party, issue="PF")
    paper = Paper.objects.get()
    page = opened(jixing_client, paper)
    for words in (f"PF-{paper.pk:05}", "&lt;Acme&gt; 贸易", "C123456789", "=PO-77"):
        assert words in page
    for words in ("Made-up Bank 5140 0000", party.reference, "RM 631.04", "not a tax invoice"):
        assert words in page
    assert party.token not in page


def test_a_paper_says_when_it_is_out_of_date_and_is_erased(desk_client, jixing_client):
    with_a_bank()
    party = hold()
    save(desk_client, party, issue="QT")
    amend(party, partySize=20, tables=2)
    old = opened(jixing_client, Paper.objects.get())
    assert "has changed since" in old and "RM 631.04" in old and "Made-up Bank" not in old
    save(desk_client, party, issue="QT")
    assert "Made-up Bank" in opened(jixing_client, Paper.objects.last())
    forget_papers([party.pk])
    assert not Paper.objects.exists()


def test_a_pro_forma_needs_bank_details(desk_client):
    edit(catalog().profile, transfer_details="", transfer_details_zh="", transfer_qr=None)
    assert "needs your bank details" in save(desk_client, hold(), issue="PF").text


def test_a_paper_is_emailed(desk_client, mailoutbox):
    party = hold()
    save(desk_client, party, issue="QT")
    paper = Paper.objects.get()
    save(desk_client, party, send=paper.number)
    run_due()
    [mail] = [each for each in mailoutbox if paper.number in each.subject]
    assert mail.to == [party.email] and paper_url(paper) in mail.body


def test_a_due_date_keeps_the_hold_until_then(desk_client):
    party, zone = hold(), catalog().outlet.zone
    today = localdate(timezone=zone)
    refused = save(desk_client, party, dueOn=today - dt.timedelta(days=1))
    assert "from today" in refused.text and "C123456789" in refused.text
    assert not Company.objects.exists()
    save(desk_client, party, dueOn=today + dt.timedelta(days=2))
    party = fresh(party)
    until = dt.datetime.combine(today + dt.timedelta(days=2), dt.time(23, 59), zone)
    assert (party.hold_until, party.lapses) == (until, False)


def test_a_guest_who_empties_their_form_leaves_what_staff_entered(desk_client, jixing_client):
    party = pay_cash(hold())
    save(desk_client, party, registration="2027-X", dueOn=day())
    emptied = {"company": "", "registration": "", "address": ""}
    shown = jixing_client.post(manage_url(party, "receipts/"), emptied, follow=True).text
    assert party.name in shown and "Acme" not in shown and "2027-X" not in shown
    kept = Company.objects.get()
    assert (kept.tax_number, kept.order_number, str(kept.due_on)) == ("C123456789", "=PO-77", day())
    assert "C123456789" in desk_client.get(f"/admin/desk/reservations/{party.pk}/company/").text


def test_the_export_names_the_outlet_and_the_company(manager_client):
    save(manager_client, pay_cash(hold()))
    content = b"".join(manager_client.get("/admin/money/report/?download"))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    rows = book.get_sheet_by_index(1, load_merged_cells=False).to_python()
    row = dict(zip(*rows, strict=True))
    assert (row["Outlet"], row["Company"]) == (catalog().outlet.name, ACME["company"])
    assert (row["Their order number"], row["Currency"]) == ("=PO-77", "MYR")
    assert str(row["Day of the meal"]) == day()
