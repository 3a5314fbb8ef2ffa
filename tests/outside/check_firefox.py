"""A booking in the system's own Firefox, through geckodriver. Playwright needs a patched one."""

import json
from contextlib import suppress
from urllib.error import HTTPError

import pytest

from booking.models import Reservation
from deploy.runtime.services.processes import LOOPBACK, Process, free_port, listens
from deploy.runtime.services.programs import program
from tests.cms.guest.driving import GUEST
from tests.fixtures.bookings import day
from tests.fixtures.live import call, eventually
from tests.outside.programs import found


class Firefox:
    def __init__(self, url, capabilities):
        self.url = url
        session = self.ask("session", capabilities={"alwaysMatch": capabilities})
        self.url += f"session/{session['sessionId']}/"

    def ask(self, command, **arguments):
        return json.loads(call(self.url + command, "POST", arguments))["value"]

    def act(self, selector, action="click", *, using="css selector", **arguments):
        """As soon as the element is there, and can be reached."""

        def done():
            with suppress(HTTPError):
                [element] = self.ask("element", using=using, value=selector).values()
                self.ask(f"element/{element}/{action}", **arguments)
                return True

        eventually(done)

    def shows(self, words):
        script = {"script": "return document.body?.innerText ?? ''", "args": []}
        return eventually(lambda: words in self.ask("execute/sync", **script))


@pytest.fixture
def firefox(tmp_path, dead_port):
    # Firefox uses no proxy for this machine, so all else that it would call goes nowhere.
    nowhere, port = f"{LOOPBACK}:{dead_port}", free_port()
    capabilities = {
        "proxy": {"proxyType": "manual", "httpProxy": nowhere, "sslProxy": nowhere},
        "moz:firefoxOptions": {
            "binary": found("firefox-esr"),
            "args": ["-headless"],
            "prefs": {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False},
        },
    }
    command = [program("geckodriver"), f"--port={port}", "--websocket-port=0"]
    command += [f"--profile-root={tmp_path}"]
    with Process("geckodriver", command, log=tmp_path / "geckodriver.log") as driver:
        driver.wait_until(lambda: listens(port))
        yield Firefox(f"http://{LOOPBACK}:{port}/", capabilities)


def test_a_guest_books_and_pays_in_firefox(live, jixing, firefox):
    firefox.ask("url", url=live.url("jixing"))
    firefox.act("Book a table", using="partial link text")
    firefox.act(f"#at-{day()}-dinner-1")
    assert firefox.shows("RM 1,262.08")
    firefox.act("#open-review")
    for name, value in GUEST.items():
        firefox.act(f"dialog[open] #{name}", "value", text=value)  # in a dialog, so scripts ran
    for selector in ("#agree", "[name=confirm]", "a[href$='/pay/']", "button[value=paid]"):
        firefox.act(selector)

    assert firefox.shows("Your table is confirmed")
    assert Reservation.objects.get(name=GUEST["name"]).status == "confirmed"
    live.inbox.wait_for(to=GUEST["email"], subject="confirmed")
