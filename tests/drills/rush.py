"""Guests who all want the same few tables, pay for them, and try again when nothing answers."""

import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

import requests

from tests.benchmarks.client import waited_for
from tests.fixtures.commands import CONTACT, Visitor

AT_ONCE = 8
ANSWER_SECONDS, PATIENCE_SECONDS, PAUSE_SECONDS = 10, 120, 0.5
CODE = "DRILL"  # every third guest tries it, and books without it if none is left


@dataclass
class Guest:
    """What one guest did, and was told."""

    email: str
    phone: str
    reference: str = ""
    takeaway: bool = False
    paid: bool = False
    cancelled: bool = False
    sold_out: bool = False
    gave_up: str = ""
    began: float = 0
    booked: float = float("inf")
    retries: int = 0


class GaveUp(Exception):
    """Nothing answered for too long, or the answer made no sense."""


class PatientVisitor(Visitor):
    """Sends the same request again after a timeout, a lost connection or a 5xx."""

    def __init__(self, page, guest, address):
        super().__init__(page)
        self.guest = guest
        self.headers["X-Forwarded-For"] = address

    def request(self, method, url, **options):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                response = super().request(method, url, **options, timeout=ANSWER_SECONDS)
                if response.status_code < 500:
                    return response
            except requests.RequestException:
                self.close()
            self.guest.retries += 1
            time.sleep(PAUSE_SECONDS)
        raise GaveUp(f"no answer to {method} in {PATIENCE_SECONDS} s")

    def get_past_waiting(self, url):
        while refresh := (response := self.get(url, allow_redirects=False)).headers.get("Refresh"):
            url = waited_for(url, refresh)
        return response

    def confirm(self, review, **contact):
        """The review is fetched once, so that pressing again is the same browser's doing."""
        url = review["confirmUrl"]
        page = self.get(url).text
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
        form = CONTACT | contact | {"csrfmiddlewaretoken": token, "confirm": "yes"}
        return self.post(url, data=form, headers={"Accept": "application/json"}).json()


class Rush:
    """Everyone asks for the first of `wishes` that has not yet been seen to sell out.

    With `baskets`, one guest in five orders takeaway likewise.
    """

    def __init__(self, page, wishes, baskets=()):
        self.page, self.wishes = page, {"reserveTable": wishes, "orderTakeaway": baskets}
        self.guests = []
        self._numbers, self._wanted = count(1), Counter()

    @contextmanager
    def going(self):
        """Guests arrive while the block runs. Those under way then finish."""
        over = threading.Event()

        def arrive():
            while not over.wait(PAUSE_SECONDS):
                self._visit(next(self._numbers))

        with ThreadPoolExecutor(AT_ONCE) as pool:
            queues = [pool.submit(arrive) for _ in range(AT_ONCE)]
            try:
                yield
            finally:
                over.set()
            for queue in queues:
                queue.result()

    def _visit(self, n):
        guest = Guest(f"guest{n}@example.com", f"+60123{n:06}", began=time.monotonic())
        guest.takeaway = n % 5 == 0 and bool(self.wishes["orderTakeaway"])
        self.guests.append(guest)
        with PatientVisitor(self.page, guest, f"10.0.{n // 256}.{n % 256}") as visitor:
            try:
                if held := self._hold(visitor, guest, code="" if n % 3 else CODE):
                    self._pay(visitor, guest, held, comes_back=n % 2)
                    if n % 6 == 1:
                        self._cancel(visitor, guest)
            except GaveUp as why:
                guest.gave_up = str(why)

    def _hold(self, visitor, guest, *, code):
        tool = "orderTakeaway" if guest.takeaway else "reserveTable"
        wanted = self._wanted[tool]
        result = visitor.tool(tool, **self.wishes[tool][wanted], code=code)
        if result["ok"]:
            result = visitor.confirm(result, email=guest.email, phone=guest.phone)
        if code and not result["ok"] and result["error"]["code"] == "OFFER_NOT_VALID":
            return self._hold(visitor, guest, code="")
        if not result["ok"] and result["error"]["code"] == "SOLD_OUT":
            guest.sold_out, self._wanted[tool] = True, max(self._wanted[tool], wanted + 1)
            return None
        guest.reference, guest.booked = _had(result, "reference"), time.monotonic()
        return result

    def _pay(self, visitor, guest, held, *, comes_back):
        """A guest who does not come back from Checkout leaves it all to the webhook."""
        checkout = visitor.get_past_waiting(held["paymentUrl"])
        url = _had(checkout.headers, "Location")
        paying = visitor.post(url, data={"outcome": "paid"}, allow_redirects=False)
        guest.paid = True
        if comes_back:
            visitor.get(paying.headers.get("Location") or f"{held['manageUrl']}paid/")

    def _cancel(self, visitor, guest):
        theirs = {"reference": guest.reference, "phone": guest.phone}
        while not guest.cancelled:
            review = visitor.tool("cancelReservation", **theirs)
            _had(review, "confirmUrl")
            result = visitor.confirm(review)
            # A payment that is settled meanwhile changes the refund, so they are asked again.
            if result["ok"] or result["error"]["code"] != "STALE_REVIEW":
                guest.cancelled = _had(result, "status") == "cancelled"


def _had(result, name):
    if name not in result:
        raise GaveUp(f"got no {name}, but {result}")
    return result[name]
