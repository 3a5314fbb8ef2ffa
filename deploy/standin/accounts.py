"""Connected accounts (Accounts v2), their hosted onboarding, and the methods that they offer."""

import tomllib
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from deploy.standin.books import Books, Record, new_record
from deploy.standin.errors import ApiError
from deploy.standin.faults import Faults
from deploy.standin.outbox import Outbox

DEMO_PREFIX = "acct_demo_"
DEMO_DATA = Path(__file__).parents[1] / "demos" / "data"
LOCAL_METHODS = {"MY": "fpx", "SG": "paynow"}
OUTSTANDING = ("identity.business_details.registered_name", "external_account")
# What an account has until it is changed. Books that an older stand-in wrote lack some.
USUAL: Record = {"submitted": False, "turned_off": [], "short": False, "cut_off": False}


def demo_account_id(slug: str) -> str:
    """A connected account that every stand-in knows, ready to charge from the start."""
    return f"{DEMO_PREFIX}{slug}"


class Accounts:
    def __init__(self, books: Books, faults: Faults, outbox: Outbox) -> None:
        self._books = books
        self._faults = faults
        self._outbox = outbox

    def create(self, params: Record) -> Record:
        capabilities = params.get("configuration", {}).get("merchant", {}).get("capabilities", {})
        country = params.get("identity", {}).get("country", "").upper()
        if capabilities and not country:
            raise ApiError("A merchant needs identity.country", code="parameter_missing")
        if country and country == self._faults.closed_country:
            raise ApiError(f"This platform cannot create connected accounts in {country}")
        account = _new(params.get("display_name"), list(capabilities), ready=False)
        return _shown(self._books.save(account), params.get("include", []))

    def get(self, account_id: str) -> Record:
        if account_id.startswith(DEMO_PREFIX):
            return USUAL | (self._books.find("v2.core.account", account_id) or _demo(account_id))
        return USUAL | self._books.get("v2.core.account", account_id)

    def require_access(self, account_id: str) -> None:
        if (self._books.find("v2.core.account", account_id) or {}).get("cut_off"):
            message = f"The provided key does not have access to account '{account_id}'"
            raise ApiError(message, status=403, code="account_invalid")

    def retrieve(self, account_id: str, params: Record) -> Record:
        self.require_access(account_id)
        return _shown(self.get(account_id), params.get("include", []))

    def change(self, account_id: str, **fields: Any) -> Record:
        return self._books.save(self.get(account_id) | fields)

    def set_ready(self, account_id: str, ready: bool = True) -> Record:
        """Approve an account, or restrict it as Stripe may at any time."""
        event = "v2.core.account[configuration.merchant].capability_status_updated"
        self._outbox.announce_account(event, account_id)
        return self.change(account_id, ready=ready, submitted=False)

    def offered(self, account_id: str) -> list[str]:
        """A method needs its capability, and must be turned on in the dashboard."""
        account = self.get(account_id)
        methods = _methods(account) if account["ready"] else []
        return [method for method in methods if method not in account["turned_off"]]

    def configurations(self, account_id: str) -> Record:
        """The account's own default, and the child of the platform's, which Checkout follows."""
        methods, offered = _methods(self.get(account_id)), self.offered(account_id)
        usual = {"object": "payment_method_configuration", "active": True, "is_default": True}
        own = {method: {"available": True} for method in methods}
        child = {method: {"available": method in offered} for method in methods}
        return {
            "object": "list",
            "url": "/v1/payment_method_configurations",
            "has_more": False,
            "data": [
                usual | {"id": "pmc_own", "parent": None} | own,
                usual | {"id": "pmc_child", "parent": "pmc_platform"} | child,
            ],
        }

    def link(self, params: Record, base_url: str) -> Record:
        self.get(params["account"])
        if "account_onboarding" not in params["use_case"]:
            raise ApiError("The stand-in makes onboarding links only")
        link = self._books.save(new_record("account_link", used=False, **params))
        return {
            "object": "v2.core.account_link",
            "url": f"{base_url}/onboarding/{link['id']}",
            "livemode": False,
            **params,
        }

    def leave_onboarding(self, link_id: str, *, finished: bool, approved: bool = True) -> str:
        """Where the owner goes next. A link works once, as Stripe's do."""
        link = self._books.get("account_link", link_id)
        urls: dict[str, str] = link["use_case"]["account_onboarding"]
        if link["used"]:
            return urls["refresh_url"]
        self._books.save(link | {"used": True})
        if finished and approved:
            self.set_ready(link["account"])
        elif finished:
            self.change(link["account"], submitted=True)
        return urls.get("return_url", "/")


def _new(name: str | None, capabilities: list[str], *, ready: bool) -> Record:
    fields = {"display_name": name, "capabilities": capabilities, "ready": ready}
    return new_record("v2.core.account", **USUAL, **fields)


def _demo(account_id: str) -> Record:
    slug = account_id.removeprefix(DEMO_PREFIX)
    local = LOCAL_METHODS.get(_demo_countries().get(slug, ""))
    methods = ["card", *([local] if local else LOCAL_METHODS.values())]
    capabilities = [f"{method}_payments" for method in methods]
    return _new(slug.title(), capabilities, ready=True) | {"id": account_id}


@cache
def _demo_countries() -> dict[str, str]:
    data = {file.stem: tomllib.loads(file.read_text("utf-8")) for file in DEMO_DATA.glob("*.toml")}
    return {slug: each["restaurant"]["country"] for slug, each in data.items()}


def _methods(account: Record) -> list[str]:
    return [name.removesuffix("_payments") for name in account["capabilities"]]


def _requirements(account: Record) -> list[Record]:
    """One is only eventually due. It blocks nothing, so onboarding never asks for it."""
    whose = "stripe" if account["submitted"] else "user"
    blocking = [(name, whose, "past_due") for name in OUTSTANDING if not account["ready"]]
    return [
        {"description": name, "awaiting_action_from": who, "minimum_deadline": {"status": due}}
        for name, who, due in [*blocking, ("representative.id_numbers", "user", "eventually_due")]
    ]


def _shown(account: Record, include: list[str]) -> Record:
    """Like Stripe, leave out whatever `include` does not ask for."""
    status = "active" if account["ready"] else "pending" if account["submitted"] else "restricted"
    capabilities = {name: {"status": status} for name in account["capabilities"]}
    merchant = {"merchant": {"applied": True, "capabilities": capabilities}}
    return {
        **{key: account[key] for key in ("id", "object", "livemode", "display_name")},
        "created": datetime.fromtimestamp(account["created"], UTC).isoformat(),
        "closed": False,
        "configuration": merchant if "configuration.merchant" in include else None,
        "requirements": {"entries": _requirements(account)} if "requirements" in include else None,
    }
