"""The stand-in's state, and the things that guests, owners and banks do to it."""

from pathlib import Path
from typing import Literal

from deploy.standin.accounts import Accounts
from deploy.standin.books import Books, Record
from deploy.standin.checkout import Checkout
from deploy.standin.faults import Faults
from deploy.standin.outbox import Outbox, Secrets
from deploy.standin.refunds import Refunds, Verdict

Repeats = Literal["once", "twice", "never"]
COPIES: dict[Repeats | None, int] = {"once": 1, "twice": 2, "never": 0}

# The methods below that are also served as `POST /control/<name>`, with JSON for arguments.
CONTROLS = (
    *("pay", "finish_payment", "refund", "finish_refund", "fail_refund", "dispute"),
    *("close_dispute", "set_account_ready", "set_balance_short", "turn_off", "cut_off"),
)


class World:
    def __init__(self, *, data: Path, url: str, secret_key: str, secrets: Secrets) -> None:
        self.url = url
        self.secret_key = secret_key
        self.books = Books(data)
        self.faults = Faults()
        self.outbox = Outbox(self.books, self.faults, secrets)
        self.accounts = Accounts(self.books, self.faults, self.outbox)
        self.checkout = Checkout(self.books, self.accounts, self.outbox)
        self.refunds = Refunds(self.books, self.accounts, self.outbox)

    def pay(
        self,
        session: str,
        outcome: Literal["paid", "declined", "processing"] = "paid",
        method: str = "card",
        webhook: Repeats | None = None,
    ) -> Record:
        """Be the guest on a Checkout page, named by its id or its URL."""
        pages = self.checkout
        attempt = {"paid": pages.pay, "declined": pages.decline, "processing": pages.process}
        with self.books.transaction():
            return attempt[outcome](session.rpartition("/")[2], method, COPIES.get(webhook))

    def finish_payment(
        self,
        session: str,
        outcome: Literal["paid", "declined"] = "paid",
        webhook: Repeats | None = None,
    ) -> Record:
        """Be the bank that answers a payment which was processing."""
        with self.books.transaction():
            return self.checkout.finish(
                session.rpartition("/")[2], paid=outcome == "paid", copies=COPIES.get(webhook)
            )

    def refund(self, payment_intent: str, amount: int | None = None) -> Record:
        """Be the owner in Stripe's dashboard. The amount is in cents, by default all."""
        part = {} if amount is None else {"amount": amount}
        with self.books.transaction():
            return self.refunds.create({"payment_intent": payment_intent, **part})

    def finish_refund(self, refund: str) -> Record:
        with self.books.transaction():
            return self.refunds.finish(refund)

    def fail_refund(self, refund: str, reason: str = "expired_or_canceled_card") -> Record:
        with self.books.transaction():
            return self.refunds.fail(refund, reason)

    def dispute(self, payment_intent: str) -> Record:
        with self.books.transaction():
            return self.refunds.dispute(payment_intent)

    def close_dispute(self, dispute: str, outcome: Verdict) -> Record:
        with self.books.transaction():
            return self.refunds.close_dispute(dispute, outcome)

    def set_account_ready(self, account: str, ready: bool = True) -> Record:
        with self.books.transaction():
            return self.accounts.set_ready(account, ready)

    def set_balance_short(self, account: str, short: bool = True) -> None:
        """Card refunds wait while it is, as after deposits were paid out."""
        with self.books.transaction():
            self.accounts.change(account, short=short)
            self.refunds.ripen()

    def turn_off(self, account: str, methods: list[str]) -> Record:
        """Be the owner in the dashboard. Every other method is turned on."""
        with self.books.transaction():
            return self.accounts.change(account, turned_off=methods)

    def cut_off(self, account: str, cut: bool = True) -> Record:
        """Be an owner who takes away the platform's access. Open pages can still be paid."""
        with self.books.transaction():
            news = "disconnected" if cut else "connected"
            self.outbox.announce_account(f"v2.core.account.{news}", account)
            return self.accounts.change(account, cut_off=cut)

    def statement(self) -> list[Record]:
        with self.books.transaction():
            return self.refunds.statement()

    def reset(self) -> None:
        self.books.clear()
        self.faults.clear()
