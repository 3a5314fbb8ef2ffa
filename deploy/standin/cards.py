"""Paying a page by API with a test card's token, as Stripe's own command-line tool does."""

from typing import TypedDict

from deploy.standin.books import Record, new_record
from deploy.standin.errors import ApiError, missing
from deploy.standin.world import World

TOKENS = ("tok_visa", "tok_visa_chargeDeclined", "tok_pendingRefund", "tok_createDispute")


class ConfirmParams(TypedDict):
    payment_method: str
    expected_amount: int


def payment_method(world: World, account: str, params: Record) -> Record:
    if (token := params.get("card", {}).get("token")) not in TOKENS:
        raise missing(f"token: '{token}'")
    return world.books.save(new_record("payment_method", account=account, token=token))


def confirm(world: World, account: str, session_id: str, params: Record) -> Record:
    token = world.books.get("payment_method", params["payment_method"], account)["token"]
    if world.checkout.get(session_id, account)["amount_total"] != params["expected_amount"]:
        raise ApiError("The amount is not the page's", code="checkout_amount_mismatch")
    if token == "tok_visa_chargeDeclined":
        raise ApiError("Your card was declined", status=402, kind="card_error")
    session = world.pay(session_id)
    if token == "tok_createDispute":
        world.dispute(session["payment_intent"])
    if token == "tok_pendingRefund":
        intent = world.books.get("payment_intent", session["payment_intent"])
        world.books.save(intent | {"slow_refunds": True})
    return session
