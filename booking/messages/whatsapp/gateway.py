"""Every call to WhatsApp's Cloud API. Make them from a job: pywa takes 24 MB once it is loaded."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from django.conf import settings
lazy import httpx
lazy from pywa import WhatsApp, errors
lazy from pywa.types import templates as parts

from booking.guests.codes import MINUTES
from booking.messages.whatsapp.templates import EXAMPLES, FOOTER, Parcel, Template, lasting_address
from tenants.jobs.connections import without_connection

SECONDS = 10
_ONE_PHONE_TOO_FAST = 131056
# The service is busy or unwell, and has done nothing.
_PASSING = {2, 4, 80007, 130429, 131016, 131057, _ONE_PHONE_TOO_FAST}
_OF_THE_ACCOUNT = {0, 3, 10, 190, 368, 131005, 131031, 131042, *range(200, 300)}
_OF_THE_TEMPLATE = {132001, 132015, 132016}


@dataclass(frozen=True)
class Line:
    """A business number, and the right to use it."""

    app_id: str
    business_id: str
    number_id: str
    token: str = field(repr=False)
    app_secret: str = field(repr=False)


class Number(NamedTuple):
    name: str
    phone: str
    daily_limit: int | None


class Unavailable(Exception):
    """Nothing was done, and it may work later."""

    def __init__(self, *, for_all: bool = True) -> None:
        self.for_all = for_all


class Unanswered(Unavailable):
    """Or it may have been done after all."""


class Refused(Exception):
    def __init__(self, code: int, reason: str) -> None:
        super().__init__(f"{reason[:300]} ({code})")
        self.code = code
        self.of_the_account = code in _OF_THE_ACCOUNT
        self.of_the_template = code in _OF_THE_TEMPLATE


def send(line: Line, parcel: Parcel, *, to: str, key: str) -> None:
    """`key` comes back in every report on the message."""
    name, language = parcel.template.name, parts.TemplateLanguage.ENGLISH
    _call(line, lambda api: api.send_template(to, name, language, _filling(parcel), tracker=key))


def number(line: Line) -> Number:
    found = _call(line, lambda api: api.get_business_phone_number())
    tier = found.whatsapp_business_manager_messaging_limit or "TIER_250"
    size = re.fullmatch(r"TIER_(\d+)(K?)", tier)  # or it is unlimited
    limit = int(size[1]) * (1000 if size[2] else 1) if size else None
    return Number(found.verified_name or "", found.display_phone_number or "", limit)


def subscribe(line: Line, *, url: str, verify_token: str) -> None:
    """Have reports and replies sent to `url`, which WhatsApp tries first."""

    def ask(api: WhatsApp) -> None:
        app, fields = int(line.app_id), ["messages", "message_template_status_update"]
        token = api.get_app_access_token(app, line.app_secret)
        api.set_app_callback_url(app, token, url, verify_token, fields)
        api.override_waba_callback_url(url, verify_token)

    _call(line, ask)


def statuses(line: Line) -> dict[str, list[str]]:
    """Each template's status and the reason for it, by name."""
    found = _call(line, lambda api: api.get_templates(name="reunion_").all())
    reasons = {each.name: each.rejected_reason.value for each in found if each.rejected_reason}
    return {
        each.name: [each.status.value, reasons.get(each.name, "").replace("NONE", "")]
        for each in found
    }


def submit(line: Line, template: Template) -> str:
    """Ask for its approval, and give its status."""
    definition = parts.Template(
        name=template.name,
        language=parts.TemplateLanguage.ENGLISH,
        category=parts.TemplateCategory(template.category),
        components=_components(template),
    )
    return str(_call(line, lambda api: api.create_template(definition)).status.value)


def _components(template: Template) -> list[Any]:
    if not template.body:
        return [
            parts.AuthenticationBody(add_security_recommendation=True),
            parts.AuthenticationFooter(code_expiration_minutes=MINUTES),
            parts.Buttons(buttons=[parts.CopyCodeOTPButton()]),
        ]
    base = lasting_address()
    link = parts.URLButton(text=template.button, url=base + "{{1}}", example=f"{base}privacy/")
    answers = [parts.QuickReplyButton(text=template.answer)] if template.answer else []
    return [
        parts.BodyText(template.body, *EXAMPLES),
        parts.FooterText(text=FOOTER),
        parts.Buttons(buttons=[*answers, link]),
    ]


def _filling(parcel: Parcel) -> list[Any]:
    if not parcel.template.body:
        [code] = parcel.values
        return [parts.AuthenticationBody.params(otp=code), parts.CopyCodeOTPButton.params(otp=code)]
    values: tuple[Any, ...] = parcel.values  # pywa's own hint would have the first be a BodyText
    filling: list[Any] = [parts.BodyText.params(*values)]
    if parcel.template.answer:
        filling.append(parts.QuickReplyButton.params(callback_data=parcel.payload, index=0))
    return [*filling, parts.URLButton.params(url_variable=parcel.path, index=len(filling) - 1)]


def _call[R](line: Line, call: Callable[[WhatsApp], R]) -> R:
    """Errors are raised afresh, as the library's hold addresses with secrets in them."""
    with without_connection():
        try:
            return call(_client(line, settings.WHATSAPP_API_BASE, SECONDS))
        except httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout:
            raise Unavailable from None
        except httpx.HTTPError:
            raise Unanswered from None
        except errors.WhatsAppError as error:
            if error.code in _PASSING or error.status_code in (429, 503):
                raise Unavailable(for_all=error.code != _ONE_PHONE_TOO_FAST) from None
            if (error.status_code or 0) >= 500:
                raise Unanswered from None
            raise Refused(error.code, error.user_msg or error.details or error.message) from None


@lru_cache(maxsize=32)
def _client(line: Line, base: str, seconds: float) -> WhatsApp:
    session = httpx.Client(timeout=seconds, trust_env=not base)
    client = WhatsApp(line.number_id, line.token, session=session, waba_id=line.business_id)
    if base:
        session.base_url = f"{base}{session.base_url.path}"
    return client
