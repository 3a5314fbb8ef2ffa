"""Connected accounts (Accounts v2) and their hosted onboarding."""

from datetime import UTC, datetime
from typing import Any

from deploy.standin.books import Books, Record, new_record
from deploy.standin.errors import ApiError

DEMO_PREFIX = "acct_demo_"
OUTSTANDING = ("identity.business_details.registered_name", "external_account")


def demo_account_id(slug: str) -> str:
    """A connected account that every stand-in knows, ready to charge from the start."""
    return f"{DEMO_PREFIX}{slug}"


class Accounts:
    def __init__(self, books: Books) -> None:
        self._books = books

    def create(self, params: Record) -> Record:
        capabilities = params.get("configuration", {}).get("merchant", {}).get("capabilities", {})
        if capabilities and not params.get("identity", {}).get("country"):
            raise ApiError("A merchant needs identity.country", code="parameter_missing")
        account = self._new(params.get("display_name"), list(capabilities), ready=False)
        return _shown(self._books.save(account), params.get("include", []))

    def get(self, account_id: str) -> Record:
        if account_id.startswith(DEMO_PREFIX):
            name = account_id.removeprefix(DEMO_PREFIX).title()
            ready = self._new(name, ["card_payments"], ready=True) | {"id": account_id}
            return self._books.find("v2.core.account", account_id) or ready
        return self._books.get("v2.core.account", account_id)

    def retrieve(self, account_id: str, params: Record) -> Record:
        return _shown(self.get(account_id), params.get("include", []))

    def set_ready(self, account_id: str, ready: bool = True) -> Record:
        """Finish an account's onboarding, or restrict it as Stripe may at any time."""
        return self._books.save(self.get(account_id) | {"ready": ready})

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

    def leave_onboarding(self, link_id: str, *, finished: bool) -> str:
        """Where the owner goes next. A link works once, as Stripe's do."""
        link = self._books.get("account_link", link_id)
        urls: dict[str, str] = link["use_case"]["account_onboarding"]
        if link["used"]:
            return urls["refresh_url"]
        self._books.save(link | {"used": True})
        if finished:
            self.set_ready(link["account"])
        return urls.get("return_url", "/")

    def _new(self, name: str | None, capabilities: list[str], *, ready: bool) -> Record:
        return new_record(
            "v2.core.account", display_name=name, capabilities=capabilities, ready=ready
        )


def _shown(account: Record, include: list[str]) -> Record:
    """Like Stripe, leave out whatever `include` does not ask for."""
    status = "active" if account["ready"] else "restricted"
    capabilities = {name: {"status": status} for name in account["capabilities"]}
    entries: list[dict[str, Any]] = [
        {"description": name, "awaiting_action_from": "user"}
        for name in (() if account["ready"] else OUTSTANDING)
    ]
    merchant = {"merchant": {"applied": True, "capabilities": capabilities}}
    return {
        **{key: account[key] for key in ("id", "object", "livemode", "display_name")},
        "created": datetime.fromtimestamp(account["created"], UTC).isoformat(),
        "closed": False,
        "configuration": merchant if "configuration.merchant" in include else None,
        "requirements": {"entries": entries} if "requirements" in include else None,
    }
