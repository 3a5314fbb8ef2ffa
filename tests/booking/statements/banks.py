"""Made-up statements in six banks' layouts. docs/statements.md says how far each is confirmed."""

import csv
import datetime as dt
import io
from decimal import Decimal
from typing import NamedTuple

import xlsxwriter
from django.utils.timezone import localdate


class Line(NamedTuple):
    amount: Decimal  # below zero for money going out
    payer: str = "A STRANGER"
    words: str = ""
    days_ago: int = 0
    number: int = 4400  # the bank's own reference

    @property
    def date(self):
        return localdate() - dt.timedelta(self.days_ago)

    def sums(self, pattern="{:,.2f}", none=""):
        """In, then out."""
        figure = pattern.format(abs(self.amount))
        return (figure, none) if self.amount > 0 else (none, figure)


def _balances(lines):
    balance = Decimal(90_000)
    for line in lines:
        balance += line.amount
        yield line, balance


def maybank(lines):
    yield ["Account Number", "000000000000"]
    yield ["Entry Date", "Transaction Description", "Transaction Amount", "Statement Balance"]
    for x, balance in _balances(lines):
        words = f"TRANSFER FR A/C {x.payer[:19]}* {x.words} {x.number:08}"
        signed = f"{abs(x.amount):,.2f}{'+' if x.amount > 0 else '-'}"
        yield [f"{x.date:%d/%m/%y}", words, signed, f"{balance:,.2f}"]
    yield ["TOTAL CREDIT", "", f"{sum(x.amount for x in lines if x.amount > 0):,.2f}", ""]


def cimb(lines):
    yield ["Date", "Transaction Details", "Money In", "Money Out", "Balance"]
    for x, balance in reversed(list(_balances(lines))):
        words = f"DUITNOW TO ACCOUNT||{x.number}|{x.payer}|{x.words}||"
        yield [f"{x.date:%d-%b-%Y}", words, *x.sums("MYR {:.2f}"), f"MYR {balance:.2f}"]


def public_bank(lines):
    yield ["Account No.", "0000000000", "Currency", "MYR"]
    yield []
    sums = ["Debit Amount (RM)", "Credit Amount (RM)"]
    yield ["Trn. Date", "Cheque No/Ref No", "Transaction Description", *sums, "Reference 1"]
    for x in lines:
        words = f"DUITNOW TRSF {x.payer}"
        yield [f"{x.date:%d-%m-%Y}", f"{x.number:06}", words, *x.sums()[::-1], x.words]


def dbs(lines):
    yield ["Account Details For:", "Current Account 000-000000-0"]
    yield ["Available Balance:", "90000.00"]
    yield []
    references = [f"Transaction Ref{n}" for n in (1, 2, 3)]
    yield ["Transaction Date", "Reference", "Debit Amount", "Credit Amount", *references]
    for x in lines:
        words = [f"Incoming PayNow Ref {x.number}", f"From: {x.payer}", f"OTHR {x.words}", ""]
        yield [f"{x.date:%d %b %Y}", "ICT", *x.sums(" {:.2f}", " ")[::-1], *words]


def ocbc(lines):
    yield ["Account details for:", "Business Account 000-000000-001"]
    yield ["Ledger Balance", "90,000.00"]
    yield []
    yield ["Transaction History"]
    yield ["Transaction date", "Value date", "Description", "Withdrawals (SGD)", "Deposits (SGD)"]
    for x in reversed(lines):
        yield [*[f"{x.date:%d/%m/%Y}"] * 2, "PAYMENT/TRANSFER", *x.sums()[::-1]]
        yield ["", "", f"OTHR - {x.words} via PayNow-UEN from {x.payer} {x.number}"]


def uob(lines):
    yield ["United Overseas Bank Limited"]
    yield ["Account Number:", "0000000000", "SGD"]
    sums = ["Withdrawal", "Deposit", "Available Balance"]
    yield ["Transaction Date", "Transaction Description", *sums]
    for x, balance in _balances(lines):
        words = f"PAYNOW-FAST\n{x.payer}\nOTHR {x.words}\nPIB{x.number}"
        figures = [*x.sums("{:.2f}", "0")[::-1], balance]
        yield [f"{x.date:%d %b %Y}", words, *map(float, figures)]


MALAYSIAN, SINGAPOREAN = [maybank, cimb, public_bank], [dbs, ocbc, uob]


def as_csv(rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_excel(rows):
    options = {"in_memory": True, "default_date_format": "dd/mm/yyyy"}
    with xlsxwriter.Workbook(content := io.BytesIO(), options) as workbook:
        sheet = workbook.add_worksheet()
        for n, row in enumerate(rows):
            sheet.write_row(n, 0, row)
    return content.getvalue()


def statement(lines, bank=cimb):
    return (as_excel if bank is uob else as_csv)(bank(lines))
