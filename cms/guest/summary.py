"""A party's booking in words, for reviews and for its own page."""

import datetime as dt
from collections import Counter
from decimal import Decimal
from typing import Any, NamedTuple
from urllib.parse import urlencode

from booking.ordering.quotes import NO_MENU, PricedTable, Quote
from booking.ordering.tables import with_children
from booking.ordering.takeaway import handing_over, items_text
from cms.order_fields import PLAN
from festivals.catalog import Catalog
from festivals.sets import A_LA_CARTE
from festivals.text import Text, listed

_WHEN = Text("When", "时间")


class Fact(NamedTuple):
    label: Text
    lines: list[Text]
    before: list[Text]  # what a change replaces


def counted(number: int, one: str, many: str, zh: str) -> Text:
    return Text(f"{number} {one if number == 1 else many}", f"{number}{zh}")


def party_text(quote: Quote) -> Text:
    return Text("{guests}, {tables}", "{guests}，{tables}").fill(
        guests=counted(quote.party_size, "guest", "guests", "位"),
        tables=counted(len(quote.tables), "table", "tables", "桌"),
    )


def facts(catalog: Catalog, quote: Quote, before: Quote | None = None) -> list[Fact]:
    new = _described(catalog, quote)
    old = _described(catalog, before) if before else new
    gone = {label: [line for line in old[label] if line not in new[label]] for label in new}
    if gone[_WHEN]:  # a day and its hours are read together
        gone[_WHEN] = old[_WHEN]
    return [Fact(label, lines, gone[label]) for label, lines in new.items() if lines or old[label]]


def _described(catalog: Catalog, quote: Quote) -> dict[Text, list[Text]]:
    when, notes = catalog.times.get(quote.day_sitting_id), quote.needs.notes
    return {
        _WHEN: [when.day_text, Text(when.hours)] if when else [],
        **(_takeaway if quote.is_takeaway else _banquet)(catalog, quote),
        Text("Notes", "备注"): [Text(notes)] if notes else [],
    }


def _takeaway(catalog: Catalog, quote: Quote) -> dict[Text, list[Text]]:
    how, address = handing_over(catalog, quote.needs.deliver_to)
    where = Text("{how} {address}", "{how}：{address}").fill(how=how, address=address)
    return {Text("Order", "订单"): items_text(quote), Text("Where", "地点"): [where]}


def _banquet(catalog: Catalog, quote: Quote) -> dict[Text, list[Text]]:
    return {
        Text("Party", "人数"): [party_text(quote)],
        Text("Tables", "桌席"): [
            _table(catalog, *each) for each in Counter(with_children(quote.tables, 0)).items()
        ],
        Text("Needs", "需求"): [needs] if (needs := listed(quote.needs.said)) else [],
    }


def _table(catalog: Catalog, table: PricedTable, count: int) -> Text:
    seating = catalog.seatings.get(table.seating)
    return Text("{set}, {seating}", "{set}，{seating}").fill(
        set=_set_for(table.served.title if table.served else NO_MENU, table.guests, count),
        seating=seating.title if seating else table.seating,
    )


def _set_for(title: Text, guests: int, tables: int) -> Text:
    words = Text("{times}{set} for {n}", "{times}{set}（{n}位）")
    return words.fill(times=f"{tables} × " if tables > 1 else "", set=title, n=guests)


class Choice(NamedTuple):
    """A bookable choice, as a refusal or the planner offers it."""

    query: str  # that fills the booking form with it
    when: Text
    what: Text
    total: str


def choice(catalog: Catalog, offered: dict[str, Any]) -> Choice:
    sittings = catalog.sittings_on(dt.date.fromisoformat(offered["date"]))
    menu = catalog.sets.get(A_LA_CARTE.key if "alaCarte" in offered else offered.get("setId", ""))
    seating = catalog.seatings[offered["seatingType"]]
    about = [menu.title, seating.title] if menu else [seating.title]
    wishes = {name: value for name, value in offered.items() if name not in ("total", "tablePlan")}
    if plan := offered.get("tablePlan"):
        tables = Counter((table["setId"], table["guests"]) for table in plan)
        about[:0] = [_set_for(catalog.sets[key].title, n, x) for (key, n), x in tables.items()]
        rows = [table | {"seatingType": seating.key} for table in plan]
        wishes |= {name: [row[key] for row in rows] for name, key in PLAN.items()}
        del wishes["tables"]
    elif wishes.get("tables", 1) > 1:
        about.append(counted(wishes["tables"], "table", "tables", "桌"))
    else:
        wishes.pop("tables", None)  # so that it follows if the party grows
    return Choice(
        urlencode(wishes, doseq=True),
        sittings[offered["sitting"]].title,
        listed(about),
        "" if menu == A_LA_CARTE else catalog.money(Decimal(offered["total"])),
    )
