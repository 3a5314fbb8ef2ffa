"""À la carte tables in words, for the page and the tools."""

import datetime as dt
from itertools import groupby

from festivals.catalog import Catalog
from festivals.sets import A_LA_CARTE
from festivals.text import Text, listed, sentences


def a_la_carte_text(catalog: Catalog) -> Text:
    """When they are sold, and their deposit. Nothing, if they are not."""
    dates = [date for date in catalog.days if catalog.served(A_LA_CARTE.key, date)]
    if not (dates and catalog.a_la_carte):
        return Text()
    sittings = list(catalog.a_la_carte.sittings.all())
    when = _days(dates)
    if len(sittings) < len(catalog.sittings):
        when = Text("{days} ({sittings})", "{days}（{sittings}）").fill(
            days=when, sittings=listed(each.title for each in sittings)
        )
    sold = Text("Book a table and order à la carte on {when}.", "{when}可只订桌位，到店单点。")
    return sentences([sold.fill(when=when), catalog.a_la_carte.deposit.text(catalog.currency)])


def _days(dates: list[dt.date]) -> Text:
    """Days that follow each other are given as a range."""
    runs = groupby(enumerate(dates), lambda pair: pair[1].toordinal() - pair[0])
    spans = []
    for _, run in runs:
        first, *rest = (Text(f"{d.day} {d:%b}", f"{d.month}月{d.day}日") for _, d in run)
        spans.append(Text("{a} to {b}", "{a}至{b}").fill(a=first, b=rest[-1]) if rest else first)
    return listed(spans)
