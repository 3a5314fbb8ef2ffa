"""Import a book, edit it and the bookings at random, and import it again, twice over."""

from dataclasses import dataclass, field

from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from booking.actions.cancel import cancel
from booking.actions.correct_contact import correct_contact
from booking.models import Claim, Reservation
from booking.ordering.orders import Contact
from booking.payments.ledger import balance
from booking.spreadsheets.importing import import_book
from booking.spreadsheets.reader.questions import Answers
from tests.booking.spreadsheets.conftest import as_csv, row
from tests.fixtures.bookings import DESK, amend, catalog, day, pay_cash

NAMES = ["Tan", "Lim", "Wong", "陈", "Goh", "Teh", "Low", "Ng", "Yap", "Ong", "Koh", "Ho", "李"]
IN_THE_BOOK = ["phone", "day", "name", "grow", "pay", "less", "cxl", "drop", "sort", "add"]
AT_THE_DESK = ["move", "cancel", "cash", "contact"]
EDITS = st.lists(
    st.tuples(st.sampled_from(IN_THE_BOOK + AT_THE_DESK), st.integers(0, 3)), max_size=4
)


@dataclass
class Party:
    """One real party. Its remark, which no matching uses, tells whose booking is whose."""

    cells: dict
    in_book: bool = True
    most_in_book: int = 100
    cash: int = 0
    done: set = field(default_factory=set)

    @property
    def bookings(self):
        return Reservation.objects.filter(notes=self.cells["Remarks"])


def add_party(parties):
    n = len(parties)
    own = {"Name": NAMES[n], "Phone": f"01622{n:02}000", "Remarks": f"party {n}"}
    parties.append(Party(row(Date=day(2), Deposit="100", Status="", **own)))


def make(edit, party, parties):
    cells, booking = party.cells, party.bookings.first()
    # With its name, phone and day all changed at once, nobody could tell whose row it is.
    party.done.add(edit)
    if party.done >= {"phone", "day", "name"}:
        return
    match edit:
        case "phone":
            cells["Phone"] = f"0{int(cells['Phone']) + 37}"
        case "day":
            cells["Date"] = day(3) if cells["Date"] == day(2) else day(2)
        case "name":
            cells["Name"] += " family"
        case "grow":
            cells["Pax"] = "20"
        case "pay" | "less":
            cells["Deposit"] = str(int(cells["Deposit"]) + (50 if edit == "pay" else -10))
            party.most_in_book = max(party.most_in_book, int(cells["Deposit"]))
        case "cxl":
            cells["Status"] = "CXL"
        case "drop":
            party.in_book = party is parties[0] or sum(x.in_book for x in parties) < 3
        case "sort":
            parties.reverse()
        case "add":
            add_party(parties)
        case _ if booking is None or not booking.upcoming:
            pass
        case "move":
            amend(
                booking,
                actor=DESK,
                sitting="lunch" if booking.when.sitting.key != "lunch" else "dinner-2",
            )
        case "cancel":
            cancel(reservation_id=booking.pk, actor=DESK)
        case "cash":
            party.cash += 50
            pay_cash(booking, 50)
        case "contact":
            contact = Contact(booking.name, f"+60179{booking.pk % 10**6:06}")
            correct_contact(reservation_id=booking.pk, contact=contact, actor=DESK)


def import_as_staff_would(listed, changed):
    """They know their guests, so they add a row only if the booking shown is somebody else's."""
    content, given = as_csv(*(each.cells for each in listed)).encode(), {}
    while (
        report := import_book(catalog(), content, answers=Answers(given), changed=changed)
    ).problems:
        for problem in report.problems:
            question, party = problem.question, listed[problem.place.row - 2]
            assert question, problem.message
            assert question.words not in given.setdefault(question.kind, {})
            if question.kind == "deposit":
                answer = "kept"
            elif party.bookings.filter(reference=question.details["reference"]).exists():
                answer = changed if changed in question.options else "keep"
            else:
                answer = "add"
            given[question.kind][question.words] = answer
    return report


def check(parties, changed):
    listed = [each for each in parties if each.in_book]
    ended = set(Reservation.objects.filter(status="cancelled"))
    report = import_as_staff_would(listed, changed)
    assert [place.row for place in sorted(report.outcomes, key=lambda x: x.row)] == list(
        range(2, len(listed) + 2)
    )
    for n, party in enumerate(listed, 2):
        [booking] = party.bookings
        paid, outcome = (
            balance(booking).paid,
            report.outcomes[next(x for x in report.rows if x.row == n)],
        )
        assert party.cash <= paid <= party.most_in_book + party.cash
        if booking in ended:
            assert booking.status == "cancelled"
        elif outcome != "keep":
            assert (booking.status == "cancelled") == bool(party.cells["Status"])
            assert int(party.cells["Deposit"]) <= paid
        claimed = sum(Claim.objects.filter(reservation=booking).values_list("quantity", flat=True))
        assert claimed == (booking.table_count if booking.upcoming else 0)
    assert Reservation.objects.count() == sum(each.bookings.exists() for each in parties)
    again = import_as_staff_would(listed, changed)
    assert (again.counts.keys() <= {"same", "keep"}, again.paid) == (True, 0)


@settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.tuples(EDITS, st.sampled_from(["update", "keep"])), min_size=2, max_size=2))
def test_no_table_or_cent_is_counted_twice_and_no_row_is_dropped_unseen(rounds):
    with transaction.atomic():
        parties = []
        for _ in range(4):
            add_party(parties)
        check(parties, "keep")
        for edits, changed in rounds:
            for edit, whose in edits:
                make(edit, parties[whose], parties)
            check(parties, changed)
        transaction.set_rollback(True)
