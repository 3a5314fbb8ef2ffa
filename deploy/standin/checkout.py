"""Checkout Sessions, and what happens when a guest pays on one."""

import secrets
import time

from deploy.standin.accounts import Accounts
from deploy.standin.books import Books, Record, new_record
from deploy.standin.errors import ApiError
from deploy.standin.outbox import Outbox

SHORTEST_LIFE, LONGEST_LIFE = 30 * 60, 24 * 60 * 60
SMALLEST_CHARGE = {"myr": 200, "sgd": 50}
LARGEST_CHARGE = 99_999_999
LARGEST_FPX = 3_000_000
INTENT_STATUS = {
    "succeeded": "succeeded",
    "pending": "processing",
    "failed": "requires_payment_method",
}
KEPT_AS_GIVEN = ("success_url", "cancel_url", "client_reference_id", "customer_email")


def methods_for(currency: str, amount: int) -> list[str]:
    if currency == "sgd":
        return ["card", "paynow"]
    return ["card", "fpx"] if amount <= LARGEST_FPX else ["card"]


class Checkout:
    def __init__(self, books: Books, accounts: Accounts, outbox: Outbox) -> None:
        self._books = books
        self._accounts = accounts
        self._outbox = outbox

    def create(self, account: str, params: Record, base_url: str) -> Record:
        if not self._accounts.get(account)["ready"]:
            raise ApiError("This account cannot currently make charges", code="account_invalid")
        if params.get("mode") != "payment" or "success_url" not in params:
            raise ApiError("The stand-in needs mode=payment and a success_url")
        currency, amount, product = _priced(params)
        expires_at = params.get("expires_at", int(time.time()) + LONGEST_LIFE)
        if not SHORTEST_LIFE <= expires_at - int(time.time()) <= LONGEST_LIFE:
            raise ApiError("expires_at must be from 30 minutes to 24 hours after creation")
        offered = self._accounts.offered(account)
        methods = [method for method in methods_for(currency, amount) if method in offered]
        if not methods:
            raise ApiError("No valid payment method types for this Checkout Session")
        session = new_record(
            "checkout.session",
            account=account,
            mode="payment",
            status="open",
            payment_status="unpaid",
            payment_intent=None,
            amount_total=amount,
            currency=currency,
            expires_at=expires_at,
            payment_method_types=methods,
            metadata=params.get("metadata", {}),
            product=product,
            **{key: params.get(key) for key in KEPT_AS_GIVEN},
        )
        return self._books.save(session | {"url": f"{base_url}/checkout/{session['id']}"})

    def get(self, session_id: str, account: str | None = None) -> Record:
        session = self._books.get("checkout.session", session_id, account)
        if session["status"] == "open" and session["expires_at"] <= time.time():
            return self._close(session)
        return session

    def expire(self, session_id: str, account: str) -> Record:
        return self._close(self._open(session_id, account))

    def pay(self, session_id: str, method: str = "card", copies: int | None = None) -> Record:
        session = self._open(session_id)
        intent = self._attempt(session, method, "succeeded")
        session.update(status="complete", payment_status="paid", url=None)
        self._outbox.announce("checkout.session.completed", session, copies)
        self._books.save(intent)
        return self._books.save(session)

    def decline(self, session_id: str, method: str = "card", copies: int | None = None) -> Record:
        session = self._open(session_id)
        intent = self._books.save(self._attempt(session, method, "failed"))
        self._outbox.announce("payment_intent.payment_failed", intent, copies)
        return self._books.save(session)

    def process(self, session_id: str, method: str = "fpx", copies: int | None = None) -> Record:
        """The page is complete, and the bank will answer later, as with business FPX."""
        session = self._open(session_id)
        self._books.save(self._attempt(session, method, "pending"))
        session.update(status="complete", url=None)
        self._outbox.announce("checkout.session.completed", session, copies)
        return self._books.save(session)

    def finish(self, session_id: str, *, paid: bool, copies: int | None = None) -> Record:
        session = self.get(session_id)
        intent = self._books.get("payment_intent", session["payment_intent"] or "")
        if intent["status"] != "processing":
            raise ApiError("This payment is not processing")
        status = "succeeded" if paid else "failed"
        charge = self._books.get("charge", intent["latest_charge"])
        self._books.save(_after(intent, self._books.save(charge | {"status": status})))
        session["payment_status"] = "paid" if paid else "unpaid"
        self._outbox.announce(f"checkout.session.async_payment_{status}", session, copies)
        return self._books.save(session)

    def _open(self, session_id: str, account: str | None = None) -> Record:
        session = self.get(session_id, account)
        if session["status"] != "open":
            raise ApiError(f"This Checkout Session is {session['status']}, not open")
        return session

    def _close(self, session: Record) -> Record:
        session.update(status="expired", url=None)
        self._outbox.announce("checkout.session.expired", session)
        return self._books.save(session)

    def _attempt(self, session: Record, method: str, status: str) -> Record:
        """Each attempt is a new charge on the session's one payment intent."""
        if method not in session["payment_method_types"]:
            raise ApiError(f"This payment cannot be made by {method}")
        sums = {
            "account": session["account"],
            "amount": session["amount_total"],
            "currency": session["currency"],
        }
        intent = new_record("payment_intent", **sums)
        intent["id"] = session["payment_intent"] = session["payment_intent"] or intent["id"]
        charge = new_record(
            "charge",
            payment_intent=intent["id"],
            status=status,
            payment_method_details={"type": method, method: _made_up_details(method)},
            **sums,
        )
        return _after(intent, self._books.save(charge))


def _after(intent: Record, charge: Record) -> Record:
    return intent | {
        "latest_charge": charge["id"],
        "status": INTENT_STATUS[charge["status"]],
        "amount_received": charge["amount"] if charge["status"] == "succeeded" else 0,
    }


def _priced(params: Record) -> tuple[str, int, Record]:
    try:
        (item,) = params["line_items"]
        price = item["price_data"]
        currency, amount = price["currency"], price["unit_amount"] * item["quantity"]
        product = price["product_data"]
    except KeyError, ValueError:
        raise ApiError("The stand-in needs one line item, with price and product data") from None
    if currency not in SMALLEST_CHARGE:
        raise ApiError(f"Invalid currency: {currency}")
    if amount < SMALLEST_CHARGE[currency]:
        raise ApiError("The amount is below the smallest charge", code="amount_too_small")
    if amount > LARGEST_CHARGE:
        raise ApiError("The amount is above the largest charge", code="amount_too_large")
    return currency, amount, product


def _made_up_details(method: str) -> Record:
    number = str(10**15 + secrets.randbelow(9 * 10**15))
    return {
        "card": {"brand": "visa", "last4": "4242"},
        "fpx": {"bank": "maybank2u", "transaction_id": number},
        "paynow": {"reference": number},
    }[method]
