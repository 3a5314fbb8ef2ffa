"""The pages that people see: Checkout, onboarding, and a dashboard of the books."""

from dataclasses import dataclass
from decimal import Decimal
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl

from pydantic import validate_call

from deploy.standin.api import Request
from deploy.standin.books import Record
from deploy.standin.errors import ApiError, missing
from deploy.standin.world import World

PAGES = Path(__file__).parent / "pages"
SYMBOLS = {"myr": "RM ", "sgd": "S$"}
METHODS = {
    "card": ("Card", "银行卡", "Visa •••• 4242"),
    "fpx": ("FPX online banking", "网上银行", "Maybank2u"),
    "paynow": ("PayNow", "扫码付款", "QR"),
}
DASHBOARD_ROWS = 100


class Html(str):
    """Text that is already markup."""


@dataclass(frozen=True)
class Page:
    html: str = ""
    status: int = 200
    location: str = ""


def answer(world: World, request: Request) -> Page:
    form = dict(parse_qsl(request.body)) if request.method == "POST" else None
    section, _, key = request.path.strip("/").partition("/")
    views = {"checkout": _checkout, "onboarding": _onboarding, "": _dashboard}
    try:
        if section not in views:
            raise missing("page")
        with world.books.transaction():
            return views[section](world, key, form)
    except ApiError as error:
        return _page("Refused", fill("refused", reason=str(error)), error.status)


def _checkout(world: World, key: str, form: dict[str, str] | None) -> Page:
    session = world.checkout.get(key)
    if form is not None and session["status"] == "open":
        asked = {name: form[name] for name in ("method", "webhook") if name in form}
        outcome = {"outcome": form.get("outcome", "")}
        session = validate_call(world.pay)(key, **outcome, **asked)  # type: ignore[arg-type]
    if session["status"] == "complete":
        return Page(
            status=303, location=session["success_url"].replace("{CHECKOUT_SESSION_ID}", key)
        )
    back = session["cancel_url"] or "/"
    if session["status"] == "expired":
        return _page("This page has expired", fill("expired", back=back), 410)
    methods = (
        fill("method", value=name, en=en, zh=zh, hint=hint, checked="" if n else "checked")
        for n, name in enumerate(session["payment_method_types"])
        for en, zh, hint in [METHODS[name]]
    )
    body = fill(
        "checkout",
        name=session["product"]["name"],
        description=session["product"].get("description", ""),
        amount=_money(session["amount_total"], session["currency"]),
        methods=Html("".join(methods)),
        declined="" if session["payment_intent"] else "hidden",
        back=back,
    )
    return _page("Pay", body)


def _onboarding(world: World, key: str, form: dict[str, str] | None) -> Page:
    link = world.books.get("account_link", key)
    if form is None and not link["used"]:
        name = world.accounts.get(link["account"])["display_name"] or "your business"
        return _page("Set up payments", fill("onboarding", name=name))
    finished = (form or {}).get("outcome") == "finished"
    return Page(status=303, location=world.accounts.leave_onboarding(key, finished=finished))


def _dashboard(world: World, key: str, form: dict[str, str] | None) -> Page:
    if form is None:
        rows = map(_payment_row, world.statement()[::-1][:DASHBOARD_ROWS])
        waiting = [_processing_row(world, each) for each in world.books.all("checkout.session")]
        return _page("Payments", fill("dashboard", rows=Html("".join([*waiting, *rows]))))
    match form:
        case {"clear": session}:
            world.finish_payment(session)
        case {"bounce": session}:
            world.finish_payment(session, "declined")
        case {"finish": refund}:
            world.finish_refund(refund)
        case {"refund": payment}:
            world.refund(payment)
        case {"dispute": payment}:
            world.dispute(payment)
        case {"fail": refund}:
            world.fail_refund(refund)
        case {"win": dispute}:
            world.close_dispute(dispute, "won")
        case {"lose": dispute}:
            world.close_dispute(dispute, "lost")
    return Page(status=303, location="/")


def _processing_row(world: World, session: Record) -> Html:
    intent = world.books.find("payment_intent", session["payment_intent"] or "")
    if not intent or intent["status"] != "processing":
        return Html()
    actions = [("clear", session["id"], "Let it through"), ("bounce", session["id"], "Decline")]
    sums = {"paid": "Processing", "refunded": "", "disputed": ""}
    return _row(intent["id"], intent["account"], actions, sums)


def _payment_row(payment: Record) -> Html:
    actions = []
    if payment["paid"] > payment["refunded"] + payment["disputed"]:
        actions += [("refund", payment["payment_intent"], "Refund")]
        actions += [("dispute", payment["payment_intent"], "Dispute")]
    for refund in payment["refunds"]:
        if refund["status"] == "pending":
            actions += [("finish", refund["id"], "Finish the refund")]
        if refund["status"] != "failed":
            actions += [("fail", refund["id"], "Fail the refund")]
    for dispute in payment["disputes"]:
        if dispute["status"] == "needs_response":
            actions += [("win", dispute["id"], "Win"), ("lose", dispute["id"], "Lose")]
    sums = {
        name: _money(payment[name], payment["currency"])
        for name in ("paid", "refunded", "disputed")
    }
    return _row(payment["payment_intent"], payment["account"], actions, sums)


def _row(intent: str, account: str, actions: list[tuple[str, str, str]], sums: Record) -> Html:
    buttons = (fill("action", name=name, value=key, label=label) for name, key, label in actions)
    return fill("payment", id=intent, account=account, actions=Html("".join(buttons)), **sums)


def _money(cents: int, currency: str) -> str:
    return f"{SYMBOLS[currency]}{Decimal(cents) / 100:,.2f}"


def _page(title: str, body: Html, status: int = 200) -> Page:
    return Page(fill("frame", title=title, body=body), status)


def fill(page: str, /, **values: str) -> Html:
    safe = {key: text if isinstance(text, Html) else escape(text) for key, text in values.items()}
    return Html(Template((PAGES / f"{page}.html").read_text("utf-8")).substitute(safe))
