"""Money in a book that its row does not account for."""

import re
from dataclasses import replace
from decimal import Decimal

from django.utils.translation import gettext as _

from booking.ordering.quotes import Quote
from booking.payments.ledger import Balance
from booking.spreadsheets.entries import ENDED, Entry
from booking.spreadsheets.reader.cells import folded
from booking.spreadsheets.reader.questions import Answers
from festivals.catalog import Catalog
from festivals.prices import ZERO

BY_TERMS, KEPT, OWED, REFUNDED, UNCOUNTED = "terms", "kept", "owed", "refunded", "uncounted"

# Only a remark that says this and nothing else answers for staff, who still see the answer.
_TO_REFUND = re.compile(
    r"to (?:be )?refund(?:ed)?|refund (?:due|owed|pending|later|tomorrow|next \w+)|待退款?"
)


def accounted_for(catalog: Catalog, entry: Entry, priced: Quote, answers: Answers) -> Balance:
    """A new row's money, once staff have said what became of any that no bill explains."""
    money, credit = entry.money, entry.money.credit
    # No bank will tell Reunion how a book's dispute ends, so that money has not come.
    gone = money.disputed
    money = replace(money, paid=money.paid - gone, refunded=money.refunded - gone, disputed=ZERO)
    if entry.status in ENDED and credit:
        fate = fate_of(catalog, entry, credit, {REFUNDED: _("It has been refunded")}, answers)
        return {
            KEPT: replace(money, forfeited=money.forfeited + credit),
            OWED: replace(money, owed=money.owed + credit),
            REFUNDED: replace(money, refunded=money.refunded + credit),
            UNCOUNTED: replace(money, paid=money.paid - credit),
        }[fate]
    if priced.bill_known and credit > priced.total:
        text = _(
            "%(paid)s is more than the whole bill of %(total)s. If it is a slip, correct the book."
        )
        sums = {"paid": catalog.money(credit), "total": catalog.money(priced.total)}
        options = {
            OWED: _("It was paid: owe the guest the difference"),
            KEPT: _("It was paid: keep it all toward the bill"),
        }
        if answers.ask(entry.row.question("surplus", text % sums, options)) == OWED:
            return replace(money, owed=money.owed + credit - priced.total)
    return money


def fate_of(
    catalog: Catalog, entry: Entry, credit: Decimal, others: dict[str, str], answers: Answers
) -> str:
    """What becomes of a cancelled booking's deposit."""
    options = {KEPT: _("The restaurant keeps it"), OWED: _("It is all to be refunded")} | others
    options[UNCOUNTED] = _("Do not count the book's sum: it is on another row, or never came")
    said = _TO_REFUND.fullmatch(folded(entry.order.notes).rstrip(".。"))
    usual = OWED if said else BY_TERMS if BY_TERMS in options else ""
    text = _("It is cancelled. What becomes of its deposit of %(sum)s?")
    question = entry.row.question("deposit", text % {"sum": catalog.money(credit)}, options, usual)
    return answers.ask(question)
