import pytest
import time_machine

from booking.spreadsheets.reader.questions import Answers
from booking.statements.reading import read_statement

pytestmark = pytest.mark.usefixtures("jixing")

ONE, TWO = "Date,Details,Amount\n", "Date,Details,Debit,Credit\n"
BALANCED = "Date,Details,Amount,Balance\n"


def read(text, **typed):
    with time_machine.travel("2027-01-20"):
        reading = read_statement(text.encode(), Answers(typed=typed))
    credits = [f"{x.date} {x.amount}" for x in reading.credits]
    return credits, " ".join(each.message for each in reading.problems)


@pytest.mark.parametrize("out", ["-50", "50.00-", "(50.00)", "50.00 DR", "RM -50.00", "−50,00"])
def test_every_way_of_marking_money_out(out):
    assert read(f'{ONE}15/01/2027,A,"{out}"\n15/01/2027,B,9') == (["2027-01-15 9.00"], "")


@pytest.mark.parametrize(
    "date",
    ["15/1/27", "15-Jan-27", "2027-01-15 23:59:00", "1/15/2027", "46402", "15012027", "15/01"],
)
def test_every_way_of_writing_a_date(date):
    assert read(f"{TWO}{date},A,,9") == (["2027-01-15 9.00"], "")


@pytest.mark.parametrize(
    "text",
    [
        "Date,Details,Amount,DR/CR\n15/01/2027,A,5,DR\n15/01/2027,B,9,CR",
        "Date,Details,Type,Amount\n15/01/2027,A,Debit,5\n15/01/2027,B,Credit,9",
        "Date,Details,Amount In (RM),Amount Out (RM)\n15/01/2027,A,,5\n15/01/2027,B,9,-",
        "交易日期,摘要,支出,收入\n2027年1月15日,甲,5,\n2027年1月15日,乙,,9",
        f"{TWO}15/01/2027,A,5,\n,B,,9\n,,5,9\nTotal,,5,9\nClosing balance,,,4",
        f"{TWO}15/01/2027,A,,-5\n{TWO}15/01/2027,B,0.00,9",
        f'{TWO}15/01/2027,"=""007""",,"=""9.00"""',
        f"{BALANCED}15/01/2027,B,9,109",
    ],
)
def test_only_money_in_is_taken(text):
    assert read(text) == (["2027-01-15 9.00"], "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{TWO}15/01/2027,A,,9\n15/01/2027,A,,1.234", "thousands or cents"),
        (f"{TWO}15/01/2027,A,,######", "is not a sum"),
        (f"{TWO}########,A,,9", "is not a date"),
        (f"{TWO}pending,A,,9", "is not a date"),
        (f"{TWO}31/02/2027,A,,9", "is not a date"),
        (f"{TWO}15/01/2027,A,5,9", "both money in and money out"),
        (f"{TWO}15/01/2027,TAN, AH KOW,,9", "comma unquoted"),
        (f"{TWO}1/5/2027,A,,9\n1/6/2027,A,,9", "Which date is “1/5/2027”?"),
        (f"{TWO}01/02/2027,A,,9", "Which date is “01/02/2027”?"),
        (f"{TWO}15/01/2027,A,,9\n01/16/2027,A,,9", "different orders"),
        ("Date,Details,Withdrawals (SGD),Deposits (SGD)\n15/01/2027,A,,9", "is in SGD"),
        (f"{ONE}15/01/2027,A,5\n15/01/2027,B,9 CR", "Which way"),
        (f"{BALANCED}15/01/2027,A,9,109\n15/01/2027,B,5,104\n15/01/2027,C,2,106", "Which way"),
        ("Date,Details,Amount,Flag\n15/01/2027,A,5,D", "“Flag”"),
        ("Date,Details,Debit\n15/01/2027,A,5", "No column is Money in"),
        ("%PDF-1.7", "No row of headings"),
    ],
)
def test_doubt_stops_the_whole_statement_and_names_its_cause(text, cause):
    credits, said = read(text)
    assert (credits, cause in said) == ([], True), said


def test_answers_settle_what_is_in_doubt():
    text = "Day,Who,Got\n1/5/2027,A,9.00\n1/6/2027,B,8.00"
    said = {"Day": "date", "Who": "words", "Got": "in", "dates": "month"}
    assert read(text, **said) == (["2027-01-05 9.00", "2027-01-06 8.00"], "")
