"""Money going back: refunds, by API or from the dashboard, and disputes."""

import time
from typing import Literal

from deploy.standin.accounts import Accounts
from deploy.standin.books import Books, Record, new_record
from deploy.standin.errors import ApiError
from deploy.standin.outbox import Outbox

Verdict = Literal["won", "lost", "appeal_needs_response", "appeal_under_review"]

DAY = 24 * 60 * 60
REFUNDABLE_DAYS = {"fpx": 60, "paynow": 90}
FPX_DAYS, SHORT_DAYS = 7, 45  # until a pending refund succeeds, and until one fails


class Refunds:
    def __init__(self, books: Books, accounts: Accounts, outbox: Outbox) -> None:
        self._books = books
        self._accounts = accounts
        self._outbox = outbox

    def create(self, params: Record, account: str | None = None) -> Record:
        intent = self._paid(params.get("payment_intent", ""), account)
        if self._disputed(intent):
            raise ApiError("This charge has been charged back", code="charge_disputed")
        left = intent["amount"] - self._refunded(intent)
        if left == 0:
            raise ApiError("This charge has been refunded", code="charge_already_refunded")
        amount = params.get("amount", left)
        if not 0 < amount <= left:
            raise ApiError(f"A refund must be from 1 to the unrefunded amount, {left}")
        charge = self._books.get("charge", intent["latest_charge"])
        method = charge["payment_method_details"]["type"]
        if (days := REFUNDABLE_DAYS.get(method)) and time.time() > charge["created"] + days * DAY:
            raise ApiError(f"This payment can be refunded only within {days} days")
        waits = "processing" if method == "fpx" or intent.get("slow_refunds") else None
        if method == "card" and self._accounts.get(intent["account"])["short"]:
            waits = "insufficient_funds"
        refund = self._against(
            intent,
            "refund",
            amount=amount,
            status="pending" if waits else "succeeded",
            pending_reason=waits,
            failure_reason=None,
            metadata=params.get("metadata") or {},
        )
        self._outbox.announce("refund.created", refund)
        return refund

    def finish(self, refund_id: str) -> Record:
        refund = self._books.get("refund", refund_id)
        if refund["status"] != "pending":
            raise ApiError("This refund is not pending")
        refund.update(status="succeeded", pending_reason=None)
        self._outbox.announce("refund.updated", refund)
        return self._books.save(refund)

    def ripen(self) -> None:
        """End each pending refund whose money or time has come."""
        for refund in self._books.all("refund"):
            why, days = refund.get("pending_reason"), (time.time() - refund["created"]) / DAY
            if why == "insufficient_funds" and days >= SHORT_DAYS:
                self.fail(refund["id"], why)
            elif (why == "processing" and days >= FPX_DAYS) or (
                why == "insufficient_funds" and not self._accounts.get(refund["account"])["short"]
            ):
                self.finish(refund["id"])

    def fail(self, refund_id: str, reason: str) -> Record:
        refund = self._books.get("refund", refund_id)
        refund.update(status="failed", failure_reason=reason, pending_reason=None)
        self._outbox.announce("refund.updated", refund)
        self._outbox.announce("refund.failed", refund)
        return self._books.save(refund)

    def dispute(self, payment_intent: str) -> Record:
        intent = self._paid(payment_intent)
        left = intent["amount"] - self._refunded(intent)
        if left == 0 or self._books.under("dispute", intent["id"]):
            raise ApiError("Nothing of this charge is left to dispute")
        dispute = self._against(
            intent, "dispute", amount=left, status="needs_response", reason="fraudulent"
        )
        self._outbox.announce("charge.dispute.created", dispute)
        return dispute

    def close_dispute(self, dispute_id: str, outcome: Verdict) -> Record:
        dispute = self._books.get("dispute", dispute_id) | {"status": outcome}
        news = "updated" if outcome.startswith("appeal") else "closed"
        self._outbox.announce(f"charge.dispute.{news}", dispute)
        return self._books.save(dispute)

    def statement(self) -> list[Record]:
        """Each payment with what has gone back, in cents."""
        return [
            {
                "payment_intent": intent["id"],
                "account": intent["account"],
                "currency": intent["currency"],
                "paid": intent["amount"],
                "refunded": self._refunded(intent),
                "disputed": self._disputed(intent),
                "refunds": self._books.under("refund", intent["id"]),
                "disputes": self._books.under("dispute", intent["id"]),
            }
            for intent in self._books.all("payment_intent")
            if intent["status"] == "succeeded"
        ]

    def _paid(self, payment_intent: str, account: str | None = None) -> Record:
        intent = self._books.get("payment_intent", payment_intent, account)
        if intent["status"] != "succeeded":
            raise ApiError("This payment intent has no successful charge")
        return intent

    def _against(self, intent: Record, kind: str, **fields: object) -> Record:
        return self._books.save(
            new_record(
                kind,
                account=intent["account"],
                currency=intent["currency"],
                payment_intent=intent["id"],
                charge=intent["latest_charge"],
                **fields,
            )
        )

    def _refunded(self, intent: Record) -> int:
        refunds = self._books.under("refund", intent["id"])
        return sum(refund["amount"] for refund in refunds if refund["status"] != "failed")

    def _disputed(self, intent: Record) -> int:
        disputes = self._books.under("dispute", intent["id"])
        return sum(dispute["amount"] for dispute in disputes if dispute["status"] != "won")
