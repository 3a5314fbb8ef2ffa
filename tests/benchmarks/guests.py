"""What guests and their agents do, at one festival or at the same festival of many restaurants."""

import time
from collections import Counter
from itertools import count, cycle
from urllib.parse import urlencode

from booking.ordering.takeaway import windows_in_time
from booking.stock.availability import bookable_sittings, levels
from festivals.models import TakeawayItem, Window
from tenants.versions import raise_version
from tests.benchmarks.client import Client
from tests.benchmarks.filling import inside, set_tables
from tests.benchmarks.table import Work, floors

RUSH, RUSH_AT_ONCE, RUSH_TABLES = 500, 50, 20


def pages_of(rig, catalog, slugs):
    port = rig.facts["restaurants"]["jixing"]["page"].split("/")[2].partition(":")[2]
    return [f"http://{slug}.localhost:{port}/{catalog.festival.slug}/" for slug in slugs]


class Guests:
    """The `n`th piece of work asks about another sitting, set and restaurant than the last."""

    def __init__(self, rig, catalog, slugs=("jixing",)):
        self.rig, self.catalog = rig, catalog
        self.pages = pages_of(rig, catalog, slugs)
        self.sittings, self.menus = bookable_sittings(catalog), list(catalog.menus.values())
        self.turns, self.next_page = count(), cycle(self.pages)
        for slug in slugs:
            with inside(slug):
                set_tables(500, seating__key="mainHall")
        time.sleep(1)  # for every web process to take that up
        self.own = []
        for n, page in enumerate(self.pages):
            guest = Client(page)
            self.own.append((guest, guest.hold(self.order(n))))

    def guest(self):
        return Client(next(self.next_page))

    def order(self, n):
        when, menu = self.sittings[n % len(self.sittings)], self.menus[n % len(self.menus)]
        return {
            "setId": menu.key,
            "date": when.day.date.isoformat(),
            "sitting": when.sitting.key,
            "partySize": menu.size,
            "seatingType": "mainHall",
        }

    def some(self, n, *names):
        return {name: self.order(n)[name] for name in names}

    def hold(self, _):
        guest = self.guest()
        held = guest.hold(self.order(next(self.turns)))
        assert held.get("status") == "held", held
        return guest, held

    def get_reservation(self, n):
        guest, held = self.own[n % len(self.own)]
        guest.tool(
            "getReservation", {"reference": held["reference"], "phone": guest.contact["phone"]}
        )

    def reading(self):
        def tool(name, arguments, goal=10):
            return Work(f"`{name}`", goal, "Q", lambda n: self.guest().tool(name, arguments(n)))

        def view(name, path):
            return Work(name, 10, "Q", lambda n: self.guest().send(path(n)))

        def party(n):
            return {"partySize": 4 + n % 27, "maxTotal": 6000, **self.some(n, "date")}

        return [
            Work("the festival page", 2.5, "P", lambda n: self.guest().send("")),
            tool("checkAvailability", lambda n: self.some(n, "date"), goal=3),
            tool(
                "searchSetMenus", lambda n: {"query": ["fish", "蒸"][n % 2], "partySize": 6 + n % 5}
            ),
            tool("getSetMenuDetails", lambda n: self.some(n, "setId")),
            tool("getRestaurantInfo", lambda n: [{}, {"question": "Can we park?"}][n % 2]),
            tool("planBanquet", party),
            Work("`getReservation`", 10, "Q", self.get_reservation),
            view("the tool list", lambda n: "tools/"),
            view("the live grid", lambda n: "days/"),
            view("a set's view", lambda n: f"?set={self.order(n)['setId']}"),
            view("the booking form", lambda n: f"book/?{urlencode(self.order(n))}"),
            view("help me choose", lambda n: f"choose/?{urlencode(party(n))}"),
            view("the manage view", lambda n: self.own[n % len(self.own)][1]["manageUrl"]),
        ]

    def remote(self):
        def call(n):
            self.guest().mcp("checkAvailability", self.some(n, "date"))

        return Work("a remote MCP call", 15, "Q", call)

    def holding(self):
        options = {"times": 40, "then": self.rig.wait_for_jobs}
        return Work("a hold: review, its page, confirm", 13, "T", self.hold, options)

    def takeaway(self):
        """The demo's order, and the shop. The caps are raised so that they count and never bind."""
        with inside("jixing"):
            TakeawayItem.objects.exclude(per_day=None).update(per_day=9999)
            Window.objects.update(most_orders=9999)
            raise_version()
        windows = windows_in_time(self.catalog)
        items = [{"id": "poon-choi", "quantity": 1}, {"id": "yee-sang", "quantity": 2}]

        def day(n):
            return {"date": windows[n % len(windows)].day.date.isoformat()}

        def order(n):
            basket = day(n) | {"window": windows[n % len(windows)].sitting.key, "items": items}
            held = self.guest().hold(basket, "orderTakeaway")
            assert held.get("status") == "held", held

        options = {"times": 40, "then": self.rig.wait_for_jobs}
        return [
            Work("a takeaway order: review, its page, confirm", 13, "T", order, options),
            Work(
                "`searchTakeaway`", 10, "Q", lambda n: self.guest().tool("searchTakeaway", day(n))
            ),
            Work("the takeaway shop", 10, "Q", lambda n: self.guest().send("takeaway/")),
        ]

    def booking(self):
        owed, paid = self.rig.mails(), []

        def book(n):
            guest, held = self.hold(n)
            guest.pay(held)
            paid.append(held)

        def mailed():
            self.rig.wait_for_jobs()
            assert self.rig.mails() >= owed + len(paid)

        name = "a whole booking, with payment, webhook and mail"
        return Work(name, 40, "T", book, {"times": 16, "then": mailed})

    def rush(self):
        """Its time against the floor's, and its cost. Exactly twenty must get a table."""
        when = self.sittings[-1]
        slot = self.catalog.slots_of(when)["privateRoom"]
        menu = next(
            each for each in self.menus if each.key in (slot.seating.only_sets or [each.key])
        )
        order = self.order(len(self.sittings) - 1)
        order |= {"setId": menu.key, "partySize": menu.size, "seatingType": "privateRoom"}
        with inside("jixing"):
            used = levels(self.catalog, [slot.pk])[slot.pk].used
            set_tables(used + RUSH_TABLES, pk=slot.pk)
        time.sleep(1)
        ends, crowd = Counter(), {"times": RUSH, "at_once": RUSH_AT_ONCE}

        def arrive(n):
            answer = self.guest().hold(order)
            ends[answer.get("status") or answer["error"]["code"]] += 1

        floor = self.rig.bare.cost(floors(self.rig)[-1].run, **crowd)
        cost = self.rig.product.cost(arrive, **crowd)
        assert ends == {"held": RUSH_TABLES, "SOLD_OUT": RUSH - RUSH_TABLES}, ends
        return cost.seconds / floor.seconds, cost
