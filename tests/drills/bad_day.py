"""Drills in which nothing dies, but something is slow, beside another restaurant's guests.

Each is given the demo and its facts, makes its trouble inside `with Bystanders(facts)`, and yields
figures: a name, a value, a unit, and the most that it may be. Name a new one in `BAD_DAYS`.
"""

import json
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count, cycle
from urllib.parse import quote

from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from django.contrib.auth.models import User

from booking.actors import Channel
from booking.desk.to_send import listed
from booking.messages.notices import tell_guest, whatsapp_bulk_notice
from booking.messages.whatsapp.account import disconnect
from booking.messages.wording import Notice
from booking.models import Message, Reservation, Status
from booking.spreadsheets.models import Upload
from booking.spreadsheets.uploads import begin
from booking.stock.availability import levels
from deploy.demos.restaurants import WHATSAPP
from tenants.directory import REREAD_SECONDS
from tenants.jobs.queue import jobs_of
from tests.benchmarks.client import Client
from tests.benchmarks.filling import add_reservations, book_of, inside
from tests.drills.faults import MAIL, stall
from tests.fixtures.large import large_festival
from tests.fixtures.live import call, eventually

BYSTANDERS_A_SECOND = 10
HUNG = [Message.Why.UNANSWERED, Message.Why.DOWN]

_festivals = count(1)


class Shop:
    """A new festival at one of the demo's restaurants, with tables to spare."""

    def __init__(self, facts, slug, **size):
        with inside(slug):
            self.catalog = large_festival(slug=f"bad-day-{next(_festivals)}", tables=200, **size)
        admin = facts["restaurants"][slug]["admin"]
        self.page = admin.replace("admin", self.catalog.festival.slug)
        self._sittings = cycle(self.catalog.day_sittings.values())
        time.sleep(REREAD_SECONDS)  # until every web process knows of it

    def hold(self, **contact):
        when, guest = next(self._sittings), Client(self.page)
        guest.contact |= contact
        order = {"setId": "set-2", "partySize": 10, "seatingType": "mainHall"}
        held = guest.hold(order | {"date": when.day.date.isoformat(), "sitting": when.sitting.key})
        assert held.get("status") == "held", held
        return guest, held

    def pay(self, **contact):
        """A guest who never comes back from Checkout. Gives them, their hold and when they paid."""
        guest, held = self.hold(**contact)
        # Where transfers are taken too, only the form leads to Checkout.
        form = guest.send(held["paymentUrl"]).csrf if self.catalog.profile.takes_transfers else None
        guest.submit(guest.redirected(held["paymentUrl"], form), {"outcome": "paid"}, expect=303)
        return guest, held, time.monotonic()


class Bystanders(ThreadPoolExecutor):
    """Orchid's guests, who arrive at a steady rate while the block runs."""

    def __init__(self, facts):
        super().__init__(50)
        self._page = facts["restaurants"]["orchid"]["page"]
        self._visits, self._over = [], threading.Event()

    def __enter__(self):
        list(self.map(self._visit, range(16), cycle([0])))  # a process's first page is always slow
        self._arrivals = self.submit(self._arrive)
        return self

    def __exit__(self, *details):
        self._over.set()
        self._arrivals.result()
        return super().__exit__(*details)

    def figures(self):
        took = [each.result() for each in self._visits if not each.exception()]
        p99 = statistics.quantiles(took, n=100, method="inclusive")[-1]
        yield f"p99 of Orchid's {len(self._visits)} requests", p99, "s", 1
        yield "those that failed", len(self._visits) - len(took), "", 0

    def _arrive(self):
        while not self._over.wait(1 / BYSTANDERS_A_SECOND):
            self._visits.append(self.submit(self._visit, len(self._visits), time.monotonic()))

    def _visit(self, n, arrived):
        if n % 2:
            Client(self._page).send("")
        else:
            Client(self._page).tool("planBanquet", {"partySize": 4})
        return time.monotonic() - arrived


@contextmanager
def stripe_faults(facts, **faults):
    control = f"{facts['stripe']}control/faults"
    call(control, "POST", faults)
    try:
        yield
    finally:
        call(control, "POST", dict.fromkeys(faults, 0))


def seconds_until(find, since):
    eventually(find, seconds=120)
    return time.monotonic() - since


def slow_stripe(_, facts):
    """Stripe takes 0.5 to 1.5 s a call, and 100 guests press Pay once within 3 s."""
    shop = Shop(facts, "jixing", menus=4)
    payers = [shop.hold() for _ in range(100)]

    def press(n):
        guest, held = payers[n]
        time.sleep(max(0, began + n * 3 / len(payers) - time.monotonic()))
        assert "/checkout/" in guest.redirected(held["paymentUrl"])
        return time.monotonic() - began

    with (
        stripe_faults(facts, delay=0.5, jitter=1),
        Bystanders(facts) as others,
        ThreadPoolExecutor(len(payers)) as pool,
    ):
        began = time.monotonic()
        presses = [pool.submit(press, n) for n in range(len(payers))]
        arrived = [each.result() for each in presses if not each.exception()]
    yield "guests refused, of 100", len(payers) - len(arrived), "", 0
    yield "from the first press to the last guest at Checkout", max(arrived), "s", 15
    yield from others.figures()


def pay_and_cancel(facts, shop, **contact):
    """Ten guests in turn, each of whom leaves more messages waiting."""
    settled, refunded = [], []

    def is_confirmed():
        with inside("jixing"):
            return Reservation.objects.get(reference=held["reference"]).status == Status.CONFIRMED

    def is_refunded():
        return json.loads(call(f"{facts['stripe']}control/books"))["payments"][-1]["refunded"]

    for _ in range(10):
        guest, held, paid = shop.pay(**contact)
        settled.append(seconds_until(is_confirmed, paid))
        theirs = {"reference": held["reference"], "phone": guest.contact["phone"]}
        review = guest.tool("cancelReservation", theirs).json()["confirmUrl"]
        form, asked = guest.send(review).csrf | {"confirm": 1}, time.monotonic()
        guest.submit(review, form, Accept="application/json")
        refunded.append(seconds_until(is_refunded, asked))
    yield "slowest of 10 payments to be settled", max(settled), "s", 10
    yield "slowest of 10 refunds to reach Stripe", max(refunded), "s", 10


def is_mailed(facts, guest, held):
    query = quote(f"to:{guest.contact['email']} subject:{held['reference']}")
    return json.loads(call(f"{facts['mail']}api/v1/search?query={query}"))["messages"]


def is_on_whatsapp(facts, guest, _held):
    return json.loads(call(f"{facts['whatsapp']}messages?to={guest.contact['phone'][1:]}"))


def hung_mail(demo, facts):
    """The mail server takes connections and says nothing, while guests pay and cancel."""
    shop = Shop(facts, "jixing", menus=4)
    with stall(demo, MAIL), Bystanders(facts) as others:
        yield from pay_and_cancel(facts, shop)
    yield from others.figures()


def hung_whatsapp(_, facts):
    """WhatsApp takes calls and never answers, while guests with no email pay and cancel."""
    shop, control = Shop(facts, "jixing", menus=4), f"{facts['whatsapp']}control/faults"

    def untold():
        with inside("jixing"):
            tried = shop.catalog.festival.reservations.filter(messages__why__in=HUNG)
            return 10 - listed().filter(about=Notice.CANCELLED, reservation__in=tried).count()

    call(control, "POST", {"delay": 3600, "down": True})
    try:
        with Bystanders(facts) as others:
            yield from pay_and_cancel(facts, shop, email="", whatsapp="on")
            cancelled = time.monotonic()
            yield "mail meanwhile", seconds_to(is_mailed, facts, shop), "s", 5
            eventually(lambda: not untold(), seconds=240)
        yield (
            "until all ten cancellations are under To send",
            time.monotonic() - cancelled,
            "s",
            200,
        )
    finally:
        call(control, "POST", {"delay": 0})
        time.sleep(1)  # for the hung calls to be refused
        call(control, "POST", {"down": False})
    yield from others.figures()


def seconds_to(is_told, facts, shop, **contact):
    """From a new guest's payment to their confirmation."""
    guest, held, paid = shop.pay(**contact)
    return seconds_until(lambda: is_told(facts, guest, held), paid)


def connect_orchid(login):
    """Through its screen, as only the demo has the key that seals the details."""
    with inside("orchid"):  # the template's passwords have the tests' quick hash
        hashed = make_password(login["password"], hasher=PBKDF2PasswordHasher())
        User.objects.filter(username=login["username"]).update(password=hashed)
    owner, screen = Client(login["page"]).sign_in(login), f"{login['admin']}whatsapp/"
    details = asdict(WHATSAPP["jixing"]) | {"token": "made-up-for-orchid"}
    owner.submit(screen, owner.send(screen).csrf | details, expect=302)


def five_thousand_messages(_, facts):
    """Ji Xing writes to 5,000 phones at once, while guests of both restaurants pay."""
    orchid, jixing, crowd = (Shop(facts, slug, menus=4) for slug in ("orchid", "jixing", "jixing"))
    waits = {"Orchid's by mail": [], "Orchid's by WhatsApp": [], "Ji Xing's own by WhatsApp": []}
    connect_orchid(facts["restaurants"]["orchid"])
    with inside("jixing"):
        add_reservations(crowd.catalog, 5_400)
        booked = crowd.catalog.festival.reservations.filter(status=Status.CONFIRMED)
        booked.update(whatsapp=True)
        parties = list(booked[:5_000])

    def unfinished():
        with inside("jixing"):
            return jobs_of(whatsapp_bulk_notice).filter(state="pending").count()

    with Bystanders(facts) as others:
        with inside("jixing"):
            for each in parties:
                tell_guest(each, Notice.REMINDER)
        began = time.monotonic()
        while unfinished():
            ways = (is_mailed, orchid), (is_on_whatsapp, orchid), (is_on_whatsapp, jixing)
            for took, (is_told, shop) in zip(waits.values(), ways, strict=True):
                took.append(seconds_to(is_told, facts, shop, whatsapp="on"))
            time.sleep(10)
        took = time.monotonic() - began
    with inside("orchid"):
        disconnect()
    had = Counter(each["to"] for each in json.loads(call(f"{facts['whatsapp']}messages")))
    yield "phones not told exactly once", sum(had[each.phone[1:]] != 1 for each in parties), "", 0
    counts = json.loads(call(f"{facts['whatsapp']}control/counts"))
    yield "calls over WhatsApp's limits", counts["over_limits"], "", 0
    yield "all 5,000", took, "s", None
    for whose, each in waits.items():
        yield f"slowest of {len(each)} confirmations: {whose}", max(each), "s", 5
    yield from others.figures()


def two_imports(_, facts):
    """Ji Xing imports two books of 20,000 rows at once, while Orchid's guests pay."""
    shop, waits = Shop(facts, "orchid", menus=4), []
    catalogs = [Shop(facts, "jixing").catalog for _ in range(2)]
    books = [Upload(festival=each.festival, content=book_of(each, 20_000)) for each in catalogs]

    def states():
        with inside("jixing"):
            ours = Upload.objects.filter(pk__in=[book.pk for book in books])
            return list(ours.values_list("state", flat=True))

    with Bystanders(facts) as others:
        with inside("jixing"):
            for book in books:
                book.name, book.language, book.state = "book.csv", "en", Upload.State.IMPORTING
                begin(book)
        began = time.monotonic()
        while Upload.State.IMPORTING in states():
            waits.append(seconds_to(is_mailed, facts, shop))
            time.sleep(2)
    yield "books not imported", 2 - states().count(Upload.State.IMPORTED), "", 0
    yield "both imports", time.monotonic() - began, "s", None
    yield f"slowest of {len(waits)} confirmations, from payment to inbox", max(waits), "s", 5
    yield from others.figures()


def import_beside_guests(_, facts):
    """Ji Xing imports 20,000 rows, while its guests confirm tables at the same sittings."""
    shop, holds = Shop(facts, "jixing"), []
    book = Upload(festival=shop.catalog.festival, content=book_of(shop.catalog, 20_000))

    def state():
        with inside("jixing"):
            return Upload.objects.values_list("state", flat=True).get(pk=book.pk)

    def hold(arrived):
        shop.hold()
        return time.monotonic() - arrived

    with Bystanders(facts) as others, ThreadPoolExecutor(50) as pool:
        list(pool.map(hold, [0] * 8))  # a process's first booking is always slow
        with inside("jixing"):
            book.name, book.language, book.state = "book.csv", "en", Upload.State.IMPORTING
            begin(book)
        began = time.monotonic()
        while state() == Upload.State.IMPORTING:
            holds.append(pool.submit(hold, time.monotonic()))
            time.sleep(0.25)
        took = time.monotonic() - began
    waits = [each.result() for each in holds if not each.exception()]
    with inside("jixing"):
        imported = shop.catalog.festival.reservations.filter(channel=Channel.IMPORT).count()
        oversold = sum(level.used > level.tables for level in levels(shop.catalog).values())
    yield "rows not imported", 20_000 - imported, "", 0
    yield "the import", took, "s", None
    yield "slots oversold", oversold, "", 0
    yield f"Ji Xing's guests refused, of {len(holds)}", len(holds) - len(waits), "", 0
    yield "the slowest of them, from review to hold", max(waits), "s", 2
    yield from others.figures()


BAD_DAYS = {
    "bad day: slow Stripe": slow_stripe,
    "bad day: hung mail": hung_mail,
    "bad day: hung WhatsApp": hung_whatsapp,
    "bad day: 5,000 messages": five_thousand_messages,
    "bad day: two imports": two_imports,
    "bad day: an import beside its guests": import_beside_guests,
}
