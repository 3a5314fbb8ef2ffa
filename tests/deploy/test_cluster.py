"""Two machines, each with a web server and a worker, behind the shipped Caddyfile."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
import requests

from booking.models import Reservation
from deploy.runtime.installation import Installation
from deploy.runtime.services.mailpit import mailpit
from deploy.runtime.services.processes import LOOPBACK, Process, free_port
from deploy.runtime.services.programs import program
from festivals.models import Profile
from tenants import domains
from tenants.jobs import queue
from tenants.models import Job
from tenants.versions import change_restaurant
from tests.fixtures.bookings import catalog, edit, pay_cash, wishes
from tests.fixtures.commands import Reunion, Visitor
from tests.fixtures.live import Inbox, eventually
from tests.fixtures.template import ROOT

PLATFORM = "platform.localhost"
OWN_DOMAIN = "book.jixing.localhost"


@contextmanager
def caddy(home, webs, http, https):
    """With its own certificate authority, so that it calls nobody. Gives that one's file."""
    options = ["admin off", "local_certs", "skip_install_trust", f"default_bind {LOOPBACK}"]
    env = {
        "HOME": str(home),
        "CADDY_OPTIONS": "\n".join([*options, f"http_port {http}", f"https_port {https}"]),
        "REUNION_WEB": " ".join(f"{LOOPBACK}:{port}" for port in webs),
        "REUNION_ASK": f"{LOOPBACK}:{webs[0]}",
    }
    command = [program("caddy"), "run", "--config", ROOT / "deploy/production/Caddyfile"]
    log = home / "caddy.log"
    with Process("Caddy", command, log=log, env=env) as server:
        server.wait_until(lambda: "serving initial configuration" in log.read_text())
        yield str(next(home.rglob("root.crt")))


class Cluster(ExitStack):
    def start(self, directory, database, broker):
        self.webs, self.http, self.https = [free_port(), free_port()], free_port(), free_port()
        self.url = f"https://{PLATFORM}:{self.https}"
        mail = self.enter_context(mailpit(Installation(directory / "mail")))
        self.inbox = Inbox(mail.url)
        reunion = Reunion(
            directory / "data",
            PLATFORM_URL=self.url,
            DATABASE_URL=database.url,
            REDIS_URL=broker.url.removesuffix("0") + "2",
            EMAIL_URL=mail.smtp_url,
            SECRET_KEY="0123456789" * 5,
            TRUSTED_PROXIES=LOOPBACK,
            METRICS_TOKEN="token",
        )
        self.logs, self.machines = [directory / f"{port}.log" for port in self.webs], []
        for port, log, beat in zip(self.webs, self.logs, [["--only=beat"], []], strict=True):
            roles = ["--only=web", "--only=worker", *beat, "--web=1", "--workers=1"]
            machine = reunion.start("serve", "--port", port, *roles, log=log)
            self.machines.append(self.enter_context(machine))
        for machine in self.machines:
            machine.wait_until(lambda log=machine.log: "Running" in log.read_text(), seconds=300)
        for port in self.webs:
            assert Visitor("").get(f"http://{LOOPBACK}:{port}/readyz").ok
        self.authority = self.enter_context(caddy(directory, self.webs, self.http, self.https))

    def visitor(self, host=f"jixing.{PLATFORM}"):
        return Visitor(f"https://{host}:{self.https}/{catalog().festival.slug}/", self.authority)

    def on_each(self, tool, **arguments):
        """Ask each web server directly, as Caddy would."""
        for port in self.webs:
            direct = Visitor(f"http://{LOOPBACK}:{port}/{catalog().festival.slug}/")
            direct.headers.update({"Host": f"jixing.{PLATFORM}", "X-Forwarded-Proto": "https"})
            yield direct.tool(tool, **arguments)


@pytest.fixture
def cluster(committed, broker, tmp_path, localhost_names, settings):
    with Cluster() as running:
        running.start(tmp_path, committed, broker)
        settings.PLATFORM_URL, settings.PLATFORM_DOMAIN = running.url, PLATFORM
        yield running


@pytest.mark.live
def test_two_machines_behind_caddy_act_as_one(cluster, jixing, monkeypatch):
    edit(Profile.objects.get(), transfer_details="DuitNow 000")
    they_share_one_stock_and_mail_once(cluster)
    an_edit_and_a_suspension_reach_both(cluster, jixing)
    only_verified_names_get_a_certificate(cluster, jixing, monkeypatch)
    metrics_are_not_public(cluster)

    cluster.machines[1].stop()
    guest = cluster.visitor()
    assert all(guest.get(guest.page).ok for _ in range(4))


def they_share_one_stock_and_mail_once(cluster):
    guests, wanted = [cluster.visitor() for _ in range(10)], wishes(seatingType="privateRoom")
    reviews = [guest.tool("reserveTable", **wanted) for guest in guests]

    def confirm(n):
        contact = {"phone": f"012-345 000{n}", "email": f"guest{n}@example.com"}
        return guests[n].confirm(reviews[n], **contact)

    with ThreadPoolExecutor(10) as pool:
        results = list(pool.map(confirm, range(10)))
    outcomes = sorted(each.get("status") or each["error"]["code"] for each in results)
    assert outcomes == ["SOLD_OUT"] * 6 + ["held"] * 4
    assert all("review/" in log.read_text() for log in cluster.logs)
    assert not any("example.com" in log.read_text() for log in cluster.logs)

    winners = [pay_cash(each).email for each in Reservation.objects.all()]
    for email in winners:
        cluster.inbox.wait_for(to=email, subject="onfirmed")
    eventually(lambda: not queue.waiting() and not Job.objects.exclude(leased_until=None))
    sent = [(message["To"], message["Subject"]) for message in cluster.inbox.messages()]
    assert len(sent) == len(set(sent))


def an_edit_and_a_suspension_reach_both(cluster, restaurant):
    def names():
        return [each["name"] for each in cluster.on_each("getRestaurantInfo")]

    assert not any("Renamed" in name for name in names())
    change_restaurant(restaurant, name="Renamed", suspended=True)
    time.sleep(1)
    assert all("Renamed" in name for name in names())
    assert [each["ok"] for each in cluster.on_each("reserveTable", **wishes())] == [False, False]
    change_restaurant(restaurant, suspended=False)
    time.sleep(1)
    assert [each["ok"] for each in cluster.on_each("reserveTable", **wishes())] == [True, True]


def only_verified_names_get_a_certificate(cluster, restaurant, monkeypatch):
    guest, domain = cluster.visitor(OWN_DOMAIN), domains.add_domain(restaurant, OWN_DOMAIN)
    with pytest.raises(requests.exceptions.SSLError):
        guest.get(guest.page)
    connect = socket.create_connection
    with monkeypatch.context() as port_80:
        port_80.setattr(
            socket, "create_connection", lambda _, *rest: connect((LOOPBACK, cluster.http), *rest)
        )
        domains.verify(domain)
    assert "max-age" in guest.get(guest.page).headers["Strict-Transport-Security"]


def metrics_are_not_public(cluster):
    monitor = cluster.visitor()
    monitor.headers["Authorization"] = "Bearer token"
    assert monitor.get(f"{cluster.url}/metrics").status_code == 404
    counts = monitor.get(f"http://{LOOPBACK}:{cluster.webs[0]}/metrics").text
    assert "reunion_request_seconds_count" in counts
