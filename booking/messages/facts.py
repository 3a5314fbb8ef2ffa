"""A reservation, as the rows of a mail's table."""

from decimal import Decimal

from booking.models import Reservation
from booking.ordering.quotes import Quote
from booking.payments.ledger import Balance, due
from festivals.text import Text, listed

Fact = tuple[Text, Text]


def reservation_facts(reservation: Reservation, quote: Quote) -> list[Fact]:
    catalog, when, needs = reservation.catalog, reservation.when, quote.needs
    tables = len(quote.tables)
    seatings = dict.fromkeys(catalog.seatings[table.seating].title for table in quote.tables)
    facts = [
        (Text("Reference", "预订编号"), Text(reservation.reference)),
        (Text("Name", "姓名"), Text(reservation.name)),
        (Text("Day", "日期"), when.day_text),
        (Text("Time", "时间"), Text(when.hours)),
        (
            Text("Party", "人数"),
            Text("{n} at {tables}, {where}", "{n}位，{where}{tables}").fill(
                n=quote.party_size,
                tables=Text(f"{tables} table{'s' * (tables > 1)}", f"{tables}桌"),
                where=listed(seatings),
            ),
        ),
        (Text("Menu", "菜单"), _ordered(quote)),
        (Text("Needs", "特别需求"), listed(needs.said)),
        (Text("Notes", "备注"), Text(needs.notes)),
    ]
    return [fact for fact in facts if fact[1]]


def money_facts(reservation: Reservation, money: Balance, *, checking: bool = False) -> list[Fact]:
    priced = reservation.menu_chosen and reservation.upcoming
    owing = due(reservation, money)
    rest = reservation.total - money.credit - owing
    sums: list[tuple[Text, Decimal | bool]] = [
        (Text("Total, with service and tax", "总额（含税费）"), priced and reservation.total),
        (Text("Paid", "已付"), money.paid),
        (Text("Refund", "退款"), money.refunded + money.owed),
        (Text("Kept under the terms", "按条款不退"), money.forfeited),
        (Text("Deposit to pay", "待付订金"), not checking and owing),
        (Text("Deposit, being checked", "订金核对中"), checking and owing),
        (Text("To pay on the day", "当天结付"), priced and not reservation.settled_at and rest),
    ]
    text = reservation.catalog.money
    return [(label, Text(text(Decimal(amount)))) for label, amount in sums if amount > 0]


def _ordered(quote: Quote) -> Text:
    line = "{it}\xa0×\xa0{n}"  # so that a count never starts a line
    lines = [Text(line, line).fill(it=x.title, n=x.quantity) for x in quote.lines]
    return listed(lines if quote.menu_chosen else [quote.sets_text, *lines])
