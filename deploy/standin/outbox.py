"""Signed webhooks, kept in the books until the receiver has accepted them."""

import json
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

import stripe

from deploy.standin.books import Books, Record, new_record
from deploy.standin.faults import Faults

LONGEST_PAUSE = 30
POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Webhook:
    type: str
    body: str
    signature: str


@dataclass(frozen=True)
class Secrets:
    """Snapshot and thin events go to two destinations. With no secret, there is no second."""

    snapshot: str
    thin: str


class Outbox:
    def __init__(self, books: Books, faults: Faults, secrets: Secrets) -> None:
        self._books = books
        self._faults = faults
        self._secrets = secrets
        self._stirred = threading.Event()
        self._stopping = False

    def announce(self, event_type: str, record: Record, copies: int | None = None) -> None:
        event = new_record(
            "event",
            type=event_type,
            account=record["account"],
            api_version=stripe.api_version,
            data={"object": record},
        )
        self._post(event, copies)

    def announce_account(self, event_type: str, account: str) -> None:
        """A thin event, which names the account and says nothing of it."""
        if self._secrets.thin:
            url = f"/v2/core/accounts/{account}"
            about = {"id": account, "type": "v2.core.account", "url": url}
            event = new_record("v2.core.event", type=event_type, related_object=about)
            self._post(event | {"created": datetime.now(UTC).isoformat()}, None)

    def _post(self, event: Record, copies: int | None) -> None:
        due = time.time() + self._faults.webhook_delay
        for _ in range(self._faults.webhook_copies if copies is None else copies):
            self._books.save(new_record("delivery", event=event, due=due, attempts=0))
        self._stirred.set()

    def take(self) -> list[Webhook]:
        """Hand over what is due, for a test to deliver in the order it likes."""
        with self._books.transaction():
            deliveries = self._due()
            for delivery in deliveries:
                self._books.delete(delivery)
        return [self._signed(delivery["event"]) for delivery in deliveries]

    def deliver_until_stopped(self, url: str) -> None:
        while not self._stopping:
            self._stirred.clear()
            for delivery in self._due():
                if self._stopping:
                    return
                self._deliver(delivery, url)
            self._stirred.wait(POLL_SECONDS)

    def stop(self) -> None:
        self._stopping = True
        self._stirred.set()

    def _due(self) -> list[Record]:
        return [each for each in self._books.all("delivery") if each["due"] <= time.time()]

    def _signed(self, event: Record) -> Webhook:
        body = json.dumps(event)
        secret = self._secrets.snapshot if event["object"] == "event" else self._secrets.thin
        signature = stripe.WebhookSignature.generate_signature_header(body, secret)
        return Webhook(event["type"], body, signature)

    def _deliver(self, delivery: Record, url: str) -> None:
        webhook = self._signed(delivery["event"])
        if ask_locally(url, webhook.body, {"Stripe-Signature": webhook.signature}) is not None:
            self._books.delete(delivery)
            return
        pause = min(2 ** delivery["attempts"], LONGEST_PAUSE)
        delivery.update(attempts=delivery["attempts"] + 1, due=time.time() + pause)
        self._books.save(delivery)


def ask_locally(url: str, body: str | None = None, headers: Record | None = None) -> str | None:
    """POST the body, or else GET, and give the answer if it is a success.

    The receiver is always on this machine; the URL's host only names it.
    """
    target = urlsplit(url)
    headers = {"Host": target.netloc, "Content-Type": "application/json", **(headers or {})}
    path = target._replace(scheme="", netloc="").geturl()
    try:
        with closing(HTTPConnection("127.0.0.1", target.port, timeout=10)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.read().decode() if 200 <= response.status < 300 else None
    except OSError, HTTPException:
        return None
