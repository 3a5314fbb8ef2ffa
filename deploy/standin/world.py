"""The stand-in's state, and the things that guests, owners and banks do to it."""

from pathlib import Path
from typing import Literal

from deploy.standin.accounts import Accounts
from deploy.standin.books import Books, Record
from deploy.standin.checkout import Checkout
from deploy.standin.faults import Faults
from deploy.standin.outbox import Outbox
from deploy.standin.refunds import Refunds

Repeats = Literal["once", "twice", "never"]
COPIES: dict[Repeats | None, int] = {"once": 1, "twice": 2, "never": 0}

# The methods below that are also served as `POST /control/<name>`, with JSON for arguments.
CONTROLS = ("pay", "refund", "fail_refund", "dispute", "close_dispute", "set_account_ready")


class World:
    def __init__(self, *, data: Path, url: str, secret_key: str, webhook_secret: str) -> None:
        self.url = url
        self.secret_key = secret_key
        self.books = Books(data)
        self.faults = Faults()
        self.outbox = Outbox(self.books, self.faults, webhook_secret)
        self.accounts = Accounts(self.books)
        self.checkout = Checkout(self.books, self.accounts, self.outbox)
        self.refunds = Refunds(self.books, self.outbox)

    def pay(
        self,
        session: str,
        outcome: Literal["paid", "declined"] = "paid",
        method: str = "card",
        webhook: Repeats | None = None,
    ) -> Record:
        """Be the guest on a Checkout page, named by its id or its URL."""
        attempt = self.checkout.pay if outcome == "paid" else self.checkout.decline
        with self.books.transaction():
            return attempt(session.rpartition("/")[2], method, COPIES.get(webhook))

    def refund(self, payment_intent: str, amount: int | None = None) -> Record:
        """Be the owner in Stripe's dashboard. The amount is in cents, by default all."""
        part = {} if amount is None else {"amount": amount}
        with self.books.transaction():
            return self.refunds.create({"payment_intent": payment_intent, **part})

    def fail_refund(self, refund: str, reason: str = "expired_or_canceled_card") -> Record:
        with self.books.transaction():
            return self.refunds.fail(refund, reason)

    def dispute(self, payment_intent: str) -> Record:
        with self.books.transaction():
            return self.refunds.dispute(payment_intent)

    def close_dispute(self, dispute: str, outcome: Literal["won", "lost"]) -> Record:
        with self.books.transaction():
            return self.refunds.close_dispute(dispute, outcome)

    def set_account_ready(self, account: str, ready: bool = True) -> Record:
        with self.books.transaction():
            return self.accounts.set_ready(account, ready)

    def statement(self) -> list[Record]:
        with self.books.transaction():
            return self.refunds.statement()

    def reset(self) -> None:
        self.books.clear()
        self.faults.clear()
