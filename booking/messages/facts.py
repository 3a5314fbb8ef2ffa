"""A reservation, as the rows of a message's table."""

from booking.models import Reservation
from booking.ordering.quotes import Quote
from booking.ordering.takeaway import handing_over
from booking.payments.account import Account
from booking.payments.wording import sums
from festivals.catalog import Catalog
from festivals.text import Text, listed

Fact = tuple[Text, Text]


def reservation_facts(reservation: Reservation, quote: Quote) -> list[Fact]:
    catalog, when, needs = reservation.catalog, reservation.when, quote.needs
    facts = [
        (Text("Reference", "预订编号"), Text(reservation.reference)),
        (Text("Name", "姓名"), Text(reservation.name)),
        (Text("Day", "日期"), when.day_text),
        (Text("Time", "时间"), Text(when.hours)),
        handing_over(catalog, needs.deliver_to) if quote.is_takeaway else _party(catalog, quote),
        (Text("Order", "订单") if quote.is_takeaway else Text("Menu", "菜单"), _ordered(quote)),
        (Text("Needs", "特别需求"), listed(needs.said)),
        (Text("Notes", "备注"), Text(needs.notes)),
        *((x.title, Text(catalog.money(x.amount))) for x in quote.lines if x.takes_off),
    ]
    if quote.offer:
        facts.append((Text("Offer's condition", "优惠条件"), quote.offer.condition))
    return [fact for fact in facts if fact[1]]


def money_facts(account: Account) -> list[Fact]:
    reservation = account.reservation
    rows = [(each.label, each.amount) for each in sums(account)]
    if reservation.bill_known and reservation.upcoming:
        served = Text("Total, with service and tax", "总额（含税费）")
        total = Text("Total", "总额") if reservation.is_takeaway else served
        rows.insert(0, (total, reservation.total))
    return [(label, Text(reservation.catalog.money(amount))) for label, amount in rows]


def _party(catalog: Catalog, quote: Quote) -> Fact:
    tables = len(quote.tables)
    seatings = dict.fromkeys(catalog.seatings[table.seating].title for table in quote.tables)
    return Text("Party", "人数"), Text("{n} at {tables}, {where}", "{n}位，{where}{tables}").fill(
        n=quote.party_size,
        tables=Text(f"{tables} table{'s' * (tables > 1)}", f"{tables}桌"),
        where=listed(seatings),
    )


def _ordered(quote: Quote) -> Text:
    line = "{it}\xa0×\xa0{n}"  # so that a count never starts a line
    ordered = (each for each in quote.lines if not each.takes_off)
    lines = [Text(line, line).fill(it=x.title, n=x.quantity) for x in ordered]
    return listed(lines if quote.bill_known else [quote.sets_text, *lines])
