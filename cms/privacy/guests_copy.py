"""A guest's copy of what is kept about them: a page to read, the same as JSON, and their files.

Each fact is named here, so nothing about staff or the system gets in by being a column.
"""

import datetime as dt
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.template.loader import render_to_string
from django.utils import translation

from booking.erasure import Records
from booking.messages.facts import Fact, money_facts, reservation_facts
from booking.messages.records import title_of
from booking.messages.whatsapp.phones import has_stopped
from booking.models import BankLine, Company, Reservation, TransferReceipt, WaitlistEntry
from booking.ordering.quotes import Needs
from booking.payments import papers
from booking.payments.account import account_of
from booking.payments.receipts import receipts_of
from booking.stock.purchases import bought
from cms.desk.wording import EVENTS
from cms.privacy.export import add_upload, as_json
from cms.privacy.family_copy import family_facts
from festivals.catalog import Catalog, catalog_of
from festivals.phones import phone_text
from festivals.text import Text, listed
from tenants.context import current_restaurant


class Section(NamedTuple):
    heading: Text
    facts: list[Fact]


def write_guests_copy(records: Records, file: IO[bytes]) -> None:
    sections = [part for each in records.reservations for part in _booking(each)]
    sections += map(_waiting, records.waitlist)
    heading = Text("Your family's record", "家庭记录")
    sections += (Section(heading, list(family_facts(each))) for each in records.families)
    sections = [
        Section(heading, [f for f in facts if f[1]]) for heading, facts in sections if facts
    ]
    context = {"restaurant": current_restaurant(), "sections": sections}
    data = [
        {"heading": heading.en, "facts": [[label.en, value.en] for label, value in facts]}
        for heading, facts in sections
    ]
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("your-data.html", render_to_string("privacy/copy.html", context))
        archive.writestr("your-data.json", as_json(data, indent=2))
        uploads = TransferReceipt.objects.filter(reservation__in=records.reservations)
        for upload in uploads.exclude(file=""):
            add_upload(archive, str(upload.file.name), _file_name(upload))


def _file_name(upload: TransferReceipt) -> str:
    return f"receipts/{upload.pk}{PurePath(str(upload.file.name)).suffix}"


def _booking(reservation: Reservation) -> Iterator[Section]:
    catalog = reservation.catalog
    facts = [
        *reservation_facts(reservation, bought(reservation)),
        *_contact(reservation),
        (Text("Status", "状态"), reservation.status_text),
        *money_facts(account_of(reservation)),
    ]
    for company in Company.objects.filter(reservation=reservation):
        facts += papers.company_facts(company)
    for paper in reservation.papers.all():
        said = [Text(paper.number), *(value for _label, value in papers.facts_of(paper))]
        facts.append((papers.TITLES[paper.kind], _joined(said)))
    parts = {
        Text("Booking {it}", "预订"): facts,
        Text("Payments for {it}", "付款记录"): list(_payments(reservation)),
        Text("History of {it}", "预订记录"): [
            (_when(each.at, catalog), _joined([_both(EVENTS.get(each.what, "")), Text(each.note)]))
            for each in reservation.events.all()
        ],
        Text("Messages about {it}", "通知记录"): list(_messages(reservation, catalog)),
        Text("Your replies about {it}", "您的回复"): [
            (_when(each.at, catalog), Text(each.text)) for each in reservation.replies.all()
        ],
    }
    return (Section(name.fill(it=reservation.reference), rows) for name, rows in parts.items())


def _payments(reservation: Reservation) -> Iterator[Fact]:
    catalog = reservation.catalog
    receipts = {each.payment.pk: each for each in receipts_of(reservation)}
    for entry in reservation.ledger.select_related("memo"):
        said = [_both(entry.Kind(entry.kind).label), Text(catalog.money(entry.amount))]
        if receipt := receipts.get(entry.pk):
            said += [
                receipt.way,
                *map(Text, (receipt.bank, receipt.transaction_id, receipt.number)),
            ]
        yield _when(entry.at, catalog), _joined([*said, Text(entry.note)])
    for line in BankLine.objects.filter(payment__reservation=reservation, entered=False):
        yield (
            Text(str(line.date)),
            _joined([Text("Bank statement", "银行月结单"), Text(line.words)]),
        )
    for upload in reservation.transfer_receipts.exclude(file=""):
        said = [Text("Your bank's receipt", "转账收据"), _both(upload.State(upload.state).label)]
        yield _when(upload.sent_at, catalog), _joined([*said, Text(_file_name(upload))])


def _waiting(entry: WaitlistEntry) -> Section:
    catalog, wishes = catalog_of(entry.festival_id), entry.wishes
    slot = catalog.slots[entry.slot_id]
    needs = Needs(
        tuple(wishes.get("dietary", ())),
        wishes.get("notes", ""),
        wishes.get("infants", 0),
        wishes.get("babyChairs", 0),
        wishes.get("wheelchair", False),
        children=wishes.get("children", 0),
    )
    facts = [
        (Text("Name", "姓名"), Text(entry.name)),
        *_contact(entry),
        (Text("Joined", "加入时间"), _when(entry.created_at, catalog)),
        (Text("Sitting", "时段"), _joined([slot.day_sitting.title, slot.seating.title])),
        (Text("Guests", "人数"), Text(str(wishes["partySize"]))),
        (Text("Needs", "特别需求"), listed(needs.said)),
        (Text("Notes", "备注"), Text(needs.notes)),
        *_messages(entry, catalog),
    ]
    return Section(Text("Waitlist", "候补名单"), facts)


def _messages(guest: Reservation | WaitlistEntry, catalog: Catalog) -> Iterator[Fact]:
    for each in guest.messages.all():
        said = [title_of(each.what, guest), Text(each.to), _both(each.State(each.state).label)]
        yield _when(each.at, catalog), _joined(said)


def _contact(guest: Reservation | WaitlistEntry) -> list[Fact]:
    return [
        (Text("Phone", "电话"), Text(phone_text(guest.phone))),
        (Text("Email", "电邮"), Text(guest.email)),
        (Text("WhatsApp"), _whatsapp(guest)),
    ]


def _whatsapp(guest: Reservation | WaitlistEntry) -> Text:
    if has_stopped(guest.phone):
        return Text("You replied STOP", "您已回复 STOP")
    return Text("You agreed to messages", "您同意接收通知") if guest.whatsapp else Text()


def _when(at: dt.datetime, catalog: Catalog) -> Text:
    return Text(f"{at.astimezone(catalog.outlet.zone):%Y-%m-%d %H:%M}")


def _joined(texts: Iterable[Text]) -> Text:
    said = list(filter(None, texts))
    return Text(" · ".join(t.en for t in said), " · ".join(t.zh for t in said if t.zh))


def _both(label: object) -> Text:
    """A staff screen's word, in both of a guest's languages."""
    with translation.override("en"):
        english = str(label)
    with translation.override("zh-hans"):
        return Text(english, str(label))
