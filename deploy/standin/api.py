"""The part of Stripe's API that Reunion calls."""

import json
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from typing import Any

from stripe.params import (
    DisputeListParams,
    PaymentMethodConfigurationListParams,
    PaymentMethodCreateParams,
    RefundCreateParams,
    RefundListParams,
)
from stripe.params.checkout import (
    SessionCreateParams,
    SessionExpireParams,
    SessionListParams,
    SessionRetrieveParams,
)
from stripe.params.v2.core import (
    AccountCreateParams,
    AccountLinkCreateParams,
    AccountRetrieveParams,
)

from deploy.standin import cards
from deploy.standin.books import Record
from deploy.standin.errors import ApiError, missing
from deploy.standin.params import checked, nest_form
from deploy.standin.world import World

REPLAY_SECONDS = 24 * 60 * 60
EXPANDABLE = {"payment_intent": "payment_intent", "latest_charge": "charge"}


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: str
    body: str
    headers: Message


@dataclass(frozen=True)
class Call:
    world: World
    account: str
    params: Record
    key: str


def _page_of(kind: str, call: Call) -> Record:
    books, intent = call.world.books, call.params.get("payment_intent")
    if intent is not None:
        books.get("payment_intent", intent, call.account)
    since = call.params.get("created", {}).get("gte", 0)
    status = call.params.get("status")
    newest_first = [
        record
        for record in reversed(books.under(kind, intent) if intent else books.all(kind))
        if record["account"] == call.account and record["created"] >= since
        if status is None or record["status"] == status
    ]
    ids = [record["id"] for record in newest_first]
    after = call.params.get("starting_after")
    rest = newest_first[ids.index(after) + 1 :] if after in ids else newest_first
    limit = call.params.get("limit", 10)
    return {
        "object": "list",
        "url": f"/v1/{kind.replace('.', '/')}s",
        "data": rest[:limit],
        "has_more": len(rest) > limit,
    }


def _refunds(call: Call) -> Record:
    call.world.refunds.ripen()
    return _page_of("refund", call)


def _new_session(call: Call) -> Record:
    origin = call.world.faults.checkout_origin or call.world.url
    return call.world.checkout.create(call.account, call.params, origin)


ROUTES: dict[str, tuple[Any, Callable[[Call], Record]]] = {
    "POST /v1/checkout/sessions": (SessionCreateParams, _new_session),
    "GET /v1/checkout/sessions": (
        SessionListParams,
        lambda call: _page_of("checkout.session", call),
    ),
    r"GET /v1/(?:checkout/sessions|payment_pages)/(\w+)": (
        SessionRetrieveParams,
        lambda call: call.world.checkout.get(call.key, call.account),
    ),
    r"POST /v1/checkout/sessions/(\w+)/expire": (
        SessionExpireParams,
        lambda call: call.world.checkout.expire(call.key, call.account),
    ),
    "POST /v1/payment_methods": (
        PaymentMethodCreateParams,
        lambda call: cards.payment_method(call.world, call.account, call.params),
    ),
    r"POST /v1/payment_pages/(\w+)/confirm": (
        cards.ConfirmParams,
        lambda call: cards.confirm(call.world, call.account, call.key, call.params),
    ),
    "GET /v1/payment_method_configurations": (
        PaymentMethodConfigurationListParams,
        lambda call: call.world.accounts.configurations(call.account),
    ),
    "POST /v1/refunds": (
        RefundCreateParams,
        lambda call: call.world.refunds.create(call.params, call.account),
    ),
    "GET /v1/refunds": (RefundListParams, _refunds),
    "GET /v1/disputes": (DisputeListParams, lambda call: _page_of("dispute", call)),
    "POST /v2/core/accounts": (
        AccountCreateParams,
        lambda call: call.world.accounts.create(call.params),
    ),
    r"GET /v2/core/accounts/([\w-]+)": (
        AccountRetrieveParams,
        lambda call: call.world.accounts.retrieve(call.key, call.params),
    ),
    "POST /v2/core/account_links": (
        AccountLinkCreateParams,
        lambda call: call.world.accounts.link(call.params, call.world.url),
    ),
}


def answer(world: World, request: Request) -> tuple[int, Record]:
    offered = request.headers.get("Authorization", "").encode()
    if not secrets.compare_digest(offered, f"Bearer {world.secret_key}".encode()):
        raise ApiError("Invalid API Key provided", status=401)
    for pattern, (shape, act) in ROUTES.items():
        if match := re.fullmatch(pattern, f"{request.method} {request.path}"):
            # With no header the account is the platform's own, which has no payments.
            account = request.headers.get("Stripe-Account", "platform")
            call = Call(world, account, checked(_sent(request), shape), "".join(match.groups()))
            with world.books.transaction():
                world.accounts.require_access(account)
                return _once(request, call, act)
    raise missing(f"route: {request.method} {request.path}")


def _sent(request: Request) -> Any:
    if request.method == "GET":
        return nest_form(request.query)
    if request.path.startswith("/v1/"):
        return nest_form(request.body)
    try:
        return json.loads(request.body)
    except ValueError:
        raise ApiError("The body is not JSON") from None


def _once(request: Request, call: Call, act: Callable[[Call], Record]) -> tuple[int, Record]:
    """An idempotency key replays its first answer for a day, even when that was a refusal."""
    key = request.headers.get("Idempotency-Key")
    if key is None or request.method == "GET":
        return _outcome(call, act)
    books, name, asked = call.world.books, f"{call.account} {key}", [request.path, call.params]
    first = books.find("answer", name)
    if first is None or first["created"] + REPLAY_SECONDS <= time.time():
        status, body = _outcome(call, act)
        first = {"id": name, "object": "answer", "created": time.time(), "asked": asked}
        books.save(first := first | {"status": status, "body": body})
    if first["asked"] != asked:
        raise ApiError("This key was first used with other parameters", kind="idempotency_error")
    return first["status"], first["body"]


def _outcome(call: Call, act: Callable[[Call], Record]) -> tuple[int, Record]:
    try:
        with call.world.books.transaction():
            record = act(call)
            for path in call.params.get("expand", []):
                _expand(call, record, path)
    except ApiError as error:
        return error.status, error.body
    return 200, record


def _expand(call: Call, record: Record, path: str) -> None:
    field, _, rest = path.partition(".")
    if field not in EXPANDABLE or field not in record:
        raise ApiError(f"This property cannot be expanded: {field}")
    if isinstance(record[field], str):
        record[field] = call.world.books.get(EXPANDABLE[field], record[field])
    if rest and record[field]:
        _expand(call, record[field], rest)
