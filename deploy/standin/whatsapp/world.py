"""Business accounts, their templates, and the phones that they write to."""

import secrets
import time
from collections import defaultdict, deque
from pathlib import Path
from typing import Literal
from urllib.parse import urlencode

from pydantic import NonNegativeInt

from deploy.standin.books import Books, Record
from deploy.standin.faults import SharedFaults
from deploy.standin.outbox import ask_locally
from deploy.standin.whatsapp import rules
from deploy.standin.whatsapp.outbox import Outbox
from deploy.standin.whatsapp.rules import GraphError

TOKEN_PREFIX = "made-up"
DAY = 24 * 3600
A_SECOND = 80
# One phone may be sent a burst, which it then pays back at one message in six seconds.
BURST, SECONDS_EACH = 45, 6
CHALLENGE_SECONDS = 20  # the demo asks for one while its web server is still starting


class Faults(SharedFaults):
    # Tokens are refused as expired.
    expired: bool = False
    # New templates stay pending, until `review` decides.
    slow_review: bool = False
    # Messages to these phones are taken, and then reported as failed.
    not_on_whatsapp: list[str] = []
    # How many phones an account may write to in 24 hours.
    daily_limit: NonNegativeInt = 10_000


class WhatsApp:
    """An account is made for any token that starts with TOKEN_PREFIX, and is named by it."""

    def __init__(self, data: Path, url: str, *, posts: bool) -> None:
        self.url, self._posts = url, posts
        self.books, self.faults, self.outbox = Books(data), Faults(), Outbox()
        self.reset_limits()

    def reset_limits(self) -> None:
        self.over_limits = 0
        self._lately: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=A_SECOND))
        self._written_to: dict[str, dict[str, float]] = defaultdict(dict)
        self._owed_until: dict[tuple[str, str], float] = {}

    def reset(self) -> None:
        self.books.clear()
        self.faults.clear()
        self.outbox.clear()
        self.reset_limits()

    def account(self, token: str) -> Record:
        if self.faults.expired or not token.startswith(TOKEN_PREFIX):
            raise GraphError(190, "The access token is not valid, or has expired", 401)
        return self.books.find("account", token) or {
            "id": token,
            "object": "account",
            "templates": {},
        }

    def challenge(self, url: str, verify_token: str) -> None:
        """As WhatsApp does, before it agrees to send anything to an address."""
        word, deadline = str(secrets.randbelow(10**9)), time.monotonic() + CHALLENGE_SECONDS
        query = {"hub.mode": "subscribe", "hub.verify_token": verify_token, "hub.challenge": word}
        while self._posts and ask_locally(f"{url}?{urlencode(query)}") != word:
            if time.monotonic() > deadline:
                raise GraphError(2200, "Callback verification failed")
            time.sleep(0.25)

    def submit(self, account: Record, template: Record) -> Record:
        rules.check_template(template)
        if template["name"] in account["templates"]:
            raise GraphError(100, "Content in this language already exists")
        status = "PENDING" if self.faults.slow_review else "APPROVED"
        kept = {"parameter_format": "POSITIONAL", "rejected_reason": "NONE", "status": status}
        kept |= template | {"id": str(secrets.randbelow(10**15))}
        account["templates"][template["name"]] = kept
        self.books.save(account)
        return {name: kept[name] for name in ("id", "status", "category")}

    def send(self, account: Record, number_id: str, asked: Record) -> Record:
        to = asked["to"].removeprefix("+")
        if asked["type"] == "template":
            template = account["templates"].get(asked["template"]["name"])
            if not template or template["status"] != "APPROVED":
                raise GraphError(132001, "There is no approved template of that name", 404)
            shown = rules.filled(template, asked["template"]["components"])
        elif any(each["at"] > time.time() - DAY for each in self.books.under("reply", to)):
            shown = {"text": asked["text"]["body"], "answer": None}
        else:
            raise GraphError(131047, "More than 24 hours have passed since they last replied")
        self._count(account["id"], to)
        message = {"id": _new_id(), "to": to, "account": account["id"], "number": number_id}
        if to in self.faults.not_on_whatsapp:
            reports = [
                {"status": "failed", "errors": [{"code": 131026, "message": "Undeliverable"}]}
            ]
        else:
            self.books.save(message | shown | {"object": "message"})
            reports = [{"status": "sent"}, {"status": "delivered"}]
        about = {"id": message["id"], "recipient_id": to, "timestamp": str(int(time.time()))}
        about["biz_opaque_callback_data"] = asked.get("biz_opaque_callback_data", "")
        for each in reports:
            self._announce(message, statuses=[about | each])
        return {
            "contacts": [{"input": asked["to"], "wa_id": to}],
            "messages": [{"id": about["id"]}],
        }

    def _count(self, account: str, to: str) -> None:
        moment, lately, phones = time.time(), self._lately[account], self._written_to[account]
        owed = max(moment, self._owed_until.get((account, to), 0))
        while phones and next(iter(phones.values())) <= moment - DAY:
            del phones[next(iter(phones))]
        limits = {
            130429: len(lately) == A_SECOND and lately[0] > moment - 1,
            131056: owed - moment > (BURST - 1) * SECONDS_EACH,
            131048: to not in phones and len(phones) >= self.faults.daily_limit,
        }
        for code in filter(limits.get, limits):
            self.over_limits += 1
            raise GraphError(code, "A limit was reached")
        lately.append(moment)
        phones.pop(to, None)  # so that they stay in order of time
        phones[to] = moment
        self._owed_until[account, to] = owed + SECONDS_EACH

    def messages(self, to: str = "") -> list[Record]:
        return self.books.under("message", to) if to else self.books.all("message")

    def reply(self, phone: str, text: str = "") -> None:
        """Be the guest, writing to whoever last wrote. With no text, press the last answer."""
        offered = [each for each in self.books.under("message", phone) if text or each["answer"]]
        if not offered:
            raise GraphError(100, "That phone has no message to answer")
        last = offered[-1]
        said = {"type": "text", "text": {"body": text}}
        if not text:
            said = {"type": "button", "button": last["answer"], "context": {"id": last["id"]}}
        kept = self.books.save({"id": _new_id(), "object": "reply", "to": phone, "at": time.time()})
        about = {"id": kept["id"], "from": phone, "timestamp": str(int(kept["at"]))}
        self._announce(last, messages=[about | said])

    def review(self, status: Literal["APPROVED", "REJECTED", "PAUSED"], name: str = "") -> None:
        """Be WhatsApp's reviewer, of every template whose name has `name` in it."""
        reason = "INCORRECT_CATEGORY" if status == "REJECTED" else "NONE"
        for account in self.books.all("account"):
            for template in (t for key, t in account["templates"].items() if name in key):
                template |= {"status": status, "rejected_reason": reason}
                value = {"event": status, "message_template_name": template["name"]}
                self._post(account, "message_template_status_update", value)
            self.books.save(account)

    def _announce(self, message: Record, **news: list[Record]) -> None:
        value = {
            "messaging_product": "whatsapp",
            "metadata": {"display_phone_number": "15550100", "phone_number_id": message["number"]},
            "contacts": [{"wa_id": message["to"], "user_id": f"MY.{message['to']}"}],
        }
        self._post(self.books.get("account", message["account"]), "messages", value | news)

    def _post(self, account: Record, field: str, value: Record) -> None:
        copies, delay = self.faults.webhook_copies, self.faults.webhook_delay
        self.outbox.post(account, field, value, copies=copies, delay=delay)


def _new_id() -> str:
    return f"wamid.{secrets.token_hex(16)}"
