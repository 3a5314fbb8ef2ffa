"""A guest on the network, light enough to leave the two cores to the product."""

import gzip
import http.client
import json
import re
import select
import threading
import time
from itertools import count
from typing import NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit

from deploy.runtime.services.processes import LOOPBACK

_kept = threading.local()
_numbers = count(1)


def waited_for(url, refresh):
    """Obey a Refresh header as a browser does, and give the address to ask next."""
    seconds, _, onward = refresh.partition("; url=")
    time.sleep(int(seconds))
    return urljoin(url, onward)


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    sent: bytes

    @property
    def text(self):
        zipped = self.headers["Content-Encoding"] == "gzip"
        return (gzip.decompress(self.sent) if zipped else self.sent).decode()

    def json(self):
        return json.loads(self.text)

    @property
    def csrf(self):
        return {
            "csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', self.text)[1]
        }


class Client:
    """One person, with cookies, an address, a phone and an email of their own."""

    def __init__(self, page):
        self.page, self.cookies, n = page, {}, next(_numbers)
        self.address = f"10.{n >> 16}.{n >> 8 & 255}.{n & 255}"
        self.contact = {"name": f"Guest {n}", "phone": f"+60129{n:06}", "email": f"{n}@example.com"}

    def send(self, url, body=None, *, expect=200, **headers):
        where = urlsplit(url if "://" in url else self.page + url)
        headers = {name.replace("_", "-"): value for name, value in headers.items()} | {
            "Host": where.netloc,
            "Accept-Encoding": "gzip",
            "X-Forwarded-For": self.address,
            "Cookie": "; ".join(self.cookies.values()),
        }
        target = where.path + (f"?{where.query}" if where.query else "")
        # Each thread keeps its connections, as a proxy does.
        connection = vars(_kept).setdefault(
            str(where.port), http.client.HTTPConnection(LOOPBACK, where.port, timeout=300)
        )
        if connection.sock and select.select([connection.sock], [], [], 0)[0]:
            connection.close()  # the server has hung up on it, as it lay idle
        connection.request("GET" if body is None else "POST", target, body, headers)
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies[cookie.partition("=")[0]] = cookie.partition(";")[0]
        fine = reply.status == expect if expect else reply.status < 500
        assert fine, f"{url}: {reply.status} {reply.text[:500]}"
        return reply

    def submit(self, url, form, **options):
        kind = "application/x-www-form-urlencoded"
        return self.send(url, urlencode(form, doseq=True).encode(), Content_Type=kind, **options)

    def tool(self, name, arguments, **options):
        body = json.dumps(arguments).encode()
        return self.send(f"tools/{name}", body, Content_Type="application/json", **options)

    def mcp(self, name, arguments):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        body = json.dumps(call | {"params": {"name": name, "arguments": arguments}}).encode()
        accept = "application/json, text/event-stream"
        reply = self.send("mcp", body, Content_Type="application/json", Accept=accept)
        assert not reply.json()["result"]["isError"], reply.text

    def hold(self, order, tool="reserveTable"):
        """Review, its page, confirm. Gives the last answer, which may be a refusal."""
        review = self.tool(tool, order, expect=None).json()
        if not review["ok"]:
            return review
        form = self.send(review["confirmUrl"]).csrf | self.contact | {"agree": 1, "confirm": 1}
        return self.submit(
            review["confirmUrl"], form, expect=None, Accept="application/json"
        ).json()

    def pay(self, held):
        """Through Checkout and back to the confirmation."""
        checkout = self.redirected(held["paymentUrl"])
        back = self.submit(checkout, {"outcome": "paid"}, expect=303).headers["Location"]
        self.send(self.redirected(back))

    def redirected(self, url, form=None):
        """Where a link or a form leads, after any page that refreshes itself."""
        reply = self.submit(url, form, expect=None) if form else self.send(url, expect=None)
        if reply.status == 302:  # the browser that booked is sent to the same page's private link
            reply = self.send(url := urljoin(url, reply.headers["Location"]), expect=None)
        while refresh := reply.headers["Refresh"]:
            reply = self.send(url := waited_for(url, refresh), expect=None)
        assert reply.status == 303, f"{url}: {reply.status}"
        return urljoin(url, reply.headers["Location"])

    def sign_in(self, restaurant):
        url = f"{restaurant['admin']}login/"
        who = {name: restaurant[name] for name in ("username", "password")}
        self.submit(url, self.send(url).csrf | who, expect=302)
        return self
