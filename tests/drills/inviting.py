"""A bad day on which one restaurant invites thousands."""

import json
import time
from urllib.parse import quote

from booking.desk.answers import Answer, tally
from booking.stock.availability import levels
from tests.benchmarks.families import add_history
from tests.benchmarks.filling import inside
from tests.drills.bad_day import Bystanders, Shop, seconds_until
from tests.fixtures.families import ask_everyone
from tests.fixtures.live import call

INVITATIONS = 5_000


def invitations(_, facts):
    """Ji Xing invites 5,000 families, while its own guests hold tables and Orchid's pay."""
    theirs, ours, waits, holds = Shop(facts, "orchid", menus=4), Shop(facts, "jixing"), [], []
    with inside("jixing"):
        add_history(ours.catalog, INVITATIONS, years_ago=1)

    def answers():
        with inside("jixing"):
            return tally(ours.catalog)

    def is_mailed():
        query = quote(f"to:{guest.contact['email']} subject:{held['reference']}")
        return json.loads(call(f"{facts['mail']}api/v1/search?query={query}"))["messages"]

    with Bystanders(facts) as others:
        began = time.monotonic()
        with inside("jixing"):
            ask_everyone(ours.catalog)
        while Answer.SENDING in answers():
            guest, held, paid = theirs.pay()
            waits.append(seconds_until(is_mailed, paid))
            asked = time.monotonic()
            ours.hold()
            holds.append(time.monotonic() - asked)
            time.sleep(5)
        took = time.monotonic() - began
    with inside("jixing"):
        oversold = sum(level.used > level.tables for level in levels(ours.catalog).values())
    yield "families not invited", INVITATIONS - answers()[Answer.WAITING], "", 0
    yield "until every table was held and every message handed on", took, "s", None
    yield "slots oversold", oversold, "", 0
    yield f"slowest of Ji Xing's own {len(holds)} guests, from review to hold", max(holds), "s", 2
    yield f"slowest of Orchid's {len(waits)} confirmations, to its inbox", max(waits), "s", 5
    yield from others.figures()


BAD_DAYS = {"bad day: 5,000 invitations": invitations}
