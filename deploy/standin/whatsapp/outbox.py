"""Signed webhooks, kept in memory until the receiver has accepted them."""

import hmac
import json
import threading
import time
from collections import deque
from dataclasses import dataclass

from deploy.standin.books import Record
from deploy.standin.outbox import POLL_SECONDS, ask_locally

RETRY_SECONDS = 2


@dataclass(frozen=True)
class Webhook:
    url: str
    body: str
    headers: dict[str, str]


class Outbox:
    def __init__(self) -> None:
        self._waiting: deque[tuple[float, Webhook]] = deque()
        self._stopped = threading.Event()

    def post(
        self, account: Record, field: str, value: Record, *, copies: int, delay: float
    ) -> None:
        if not account.get("callback"):
            return
        entry = {"id": account["business"], "changes": [{"field": field, "value": value}]}
        body = json.dumps({"object": "whatsapp_business_account", "entry": [entry]})
        digest = hmac.digest(account["app_secret"].encode(), body.encode(), "sha256").hex()
        webhook = Webhook(account["callback"], body, {"X-Hub-Signature-256": f"sha256={digest}"})
        self._waiting.extend([(time.time() + delay, webhook)] * copies)

    def take(self) -> list[Webhook]:
        """Hand over what is due, for a test to deliver in the order it likes."""
        due = []
        for _ in range(len(self._waiting)):
            moment, webhook = self._waiting.popleft()
            if moment <= time.time():
                due.append(webhook)
            else:
                self._waiting.append((moment, webhook))
        return due

    def deliver_until_stopped(self) -> None:
        while not self._stopped.wait(POLL_SECONDS):
            for webhook in self.take():
                if self._stopped.is_set():
                    return
                if ask_locally(webhook.url, webhook.body, webhook.headers) is None:
                    self._waiting.append((time.time() + RETRY_SECONDS, webhook))

    def clear(self) -> None:
        self._waiting.clear()

    def stop(self) -> None:
        self._stopped.set()
