"""Sixty bookings owe the same sum, and each bank's statement has two hundred made-up lines."""

import random
from collections import defaultdict
from decimal import Decimal

import pytest
from django.db import transaction

from booking.models import BankLine, Reservation, Statement
from booking.payments.account import accounts_of
from booking.spreadsheets.reader.questions import Answers
from booking.statements.reading import read_statement
from festivals.models import Slot
from tenants.versions import raise_version
from tests.booking.statements import banks
from tests.booking.statements.banks import Line, as_csv, as_excel
from tests.booking.statements.office import Screen, command, owing
from tests.fixtures.bookings import catalog, day
from tests.fixtures.staff import client_for

SURNAMES = ["TAN", "LIM", "LEE", "WONG", "NG", "CHONG"]
GIVEN = ["MEI LING", "AH KOW", "WEI JIE", "SIEW LAN", "KOK WAI"]
GIVEN += ["MEI FONG", "JIA HUI", "BOON HOCK", "SOO YIN", "CHEE KEONG"]
WHOLE = [
    lambda ref: ref,
    lambda ref: ref.lower().replace("-", " "),
    lambda ref: ref.replace("-", "") + "DEPOSIT",
    lambda ref: f"CNY DINNER {ref[-5:]}",
    lambda ref: f"{ref[:-3]} {ref[-3:]}",
]
MANGLED = [
    lambda ref: ref.replace("-", "")[:-1],
    lambda ref: ref[:-3] + "0" + ref[-2:],
    lambda ref: ref[:-2] + ref[-1] + ref[-2],
    lambda ref: f"DEPOSIT{ref[-5:]}",
]


def sixty(wishes):
    Slot.objects.update(tables=80)
    raise_version()
    chance, start = (
        random.Random(18),
        f"{catalog().profile.reference_prefix}-{catalog().festival.code}-",
    )
    bookings = [owing(f"{a} {b}".title(), **wishes) for a in SURNAMES for b in GIVEN]
    for each in bookings:
        each.reference = start + "".join(chance.sample("234679CFHKMQRWY", 5))
    Reservation.objects.bulk_update(bookings, ["reference"])
    return bookings


def two_hundred(bookings):
    """Each line with the booking that it is for, and what kind of line it is."""
    chance, due, made = random.Random(8), bookings[0].deposit, []

    def add(kind, booking, amount, words, payer=None, number=None):
        payer = booking.name.upper() if payer is None else payer
        line = Line(amount, payer, words, booking.pk % 20, number or 700_000 + 37 * len(made))
        made.append((line, booking, kind))

    for n, each in enumerate(bookings):
        if n < 30:  # every third is paid by another guest's namesake
            payer = bookings[n + 1].name.upper() if n % 3 == 0 else None
            add("sure", each, due, WHOLE[n % 5](each.reference), payer)
        elif n < 42:
            add("mangled", each, due, MANGLED[n % 4](each.reference))
        elif n < 46:
            for _twin in range(2):
                add("part", each, Decimal(100), each.reference, number=1)
        elif n < 48:
            add("sure", each, due, each.reference, number=2)
            add("twice", each, due, each.reference, number=2)
        elif n < 54:
            add("nameOnly", each, due, "REUNION DINNER")
        else:
            add("out", each, -due, f"REFUND {each.reference}")
    while len(made) < 200:
        amount = chance.choice([due, -due, Decimal(chance.randrange(-90_000, 90_000, 7)) / 100])
        words = f"INV {chance.randrange(10**6, 10**7)}"
        add("other" if amount > 0 else "out", bookings[0], amount, words, "MAJU TRADING")
    return sorted(made, key=lambda each: -each[0].days_ago)


@pytest.fixture(params=["jixing", "orchid"])
def restaurant(request):
    """Its slug, its country's banks, and a table there."""
    request.getfixturevalue(request.param)
    if request.param == "jixing":
        return "jixing", banks.MALAYSIAN, {"setId": "8a", "partySize": 8}
    sitting = next(iter(catalog().sittings))
    return "orchid", banks.SINGAPOREAN, {"setId": "head", "sitting": sitting, "date": day(3)}


def test_no_line_is_matched_wrongly_and_each_reference_comes_first(restaurant):
    slug, layouts, wishes = restaurant
    bookings, office = sixty(wishes), client_for("owner", slug)
    made = two_hundred(bookings)
    owed = defaultdict(Decimal)
    for line, booking, kind in made:
        owed[booking.pk] += line.amount if kind in ("sure", "mangled", "part") else 0
    for bank in layouts:
        content = banks.statement([line for line, *_ in made], bank)
        said = command(content, "--dry-run")
        assert sorted(x["reference"] for x in said["matched"]) == references(made, "sure"), bank
        unsure = references(made, "mangled", "part", "twice", "nameOnly")
        assert sorted(x["references"][0] for x in said["unsure"]) == unsure, bank
        assert len(said["unmatched"]) == len(references(made, "other"))
        with transaction.atomic():
            screen = Screen(office, content)
            screen.press("confirm", **screen.firsts("likely"))
            accounts = accounts_of(Reservation.objects.filter(pk__in=owed))
            assert {pk: each.paid for pk, each in accounts.items()} == owed, bank
            assert "Still awaiting payment (16)" in screen.text
            screen.press("finish")
            assert not Statement.objects.exists()
            assert set(BankLine.objects.filter(payment=None).values_list("words", "date")) == {
                ("", None)
            }
            assert command(content)["matched"] == []
            transaction.set_rollback(True)


def references(made, *kinds):
    return sorted(booking.reference for _line, booking, kind in made if kind in kinds)


def test_saved_again_each_reads_as_the_same_lines(restaurant):
    lines = [
        Line(Decimal("1631.04"), "陈美玲", "JX-CNY27-7KQ4M", 30),
        Line(Decimal("-631.04"), days_ago=20),
        *[Line(Decimal("500.00"), "LIM, AH KOW", '"DEPOSIT"')] * 2,
    ]
    for bank in restaurant[1]:
        rows = list(bank(lines))
        first = read_statement(as_csv(rows), Answers())
        wanted = sorted((x.date, x.amount) for x in lines if x.amount > 0)
        assert sorted((x.date, x.amount) for x in first.credits) == wanted, bank
        for content in (
            as_csv(rows, "utf-8-sig", delimiter=";"),
            as_csv(rows, "utf-16", delimiter="\t"),
            as_csv(rows, "gbk", lineterminator="\n"),
            as_excel(rows),
        ):
            assert read_statement(content, Answers()) == first, bank
