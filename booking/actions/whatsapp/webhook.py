"""The webhook of a restaurant's WhatsApp account.

It is read here and not by pywa, which every web process would then hold in memory, and which reads
only the first of the reports that arrive together.
"""

import hmac
import uuid
from contextlib import suppress

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseForbidden
from django.utils.crypto import constant_time_compare
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from booking.actions.whatsapp.receive_reply import receive_reply
from booking.messages.records import report
from booking.messages.whatsapp.account import check, line_of, verify_token
from booking.models import Message, WhatsAppAccount
from tenants.jobs.queue import enqueue_once
from tenants.middleware import not_found

State, Why = Message.State, Message.Why

_STATES = {
    "sent": State.SENT,
    "delivered": State.DELIVERED,
    "read": State.READ,
    "failed": State.BOUNCED,
}
_NOT_ON_WHATSAPP = 131026


class _Error(BaseModel):
    code: int


class _Status(BaseModel):
    status: str
    key: str = Field("", alias="biz_opaque_callback_data")
    errors: list[_Error] = []


class _Words(BaseModel):
    body: str = ""
    text: str = ""
    caption: str = ""
    payload: str = ""


class _Message(BaseModel):
    id: str
    sender: str = Field("", alias="from", pattern=r"^[0-9]{0,15}$")
    timestamp: AwareDatetime
    type: str
    text: _Words | None = None
    button: _Words | None = None
    image: _Words | None = None
    document: _Words | None = None
    video: _Words | None = None


class _Value(BaseModel):
    metadata: dict[str, str] = {}
    statuses: list[_Status] = []
    messages: list[_Message] = []


class _Change(BaseModel):
    field: str
    value: _Value


class _Entry(BaseModel):
    changes: list[_Change] = []


class _Update(BaseModel):
    entry: list[_Entry]


@csrf_exempt
@require_http_methods(["GET", "POST"])
def whatsapp_webhook(request: HttpRequest) -> HttpResponse:
    account = WhatsAppAccount.objects.first()
    if not (line := account and line_of(account)):
        return not_found()
    if request.method == "GET":
        return _answer_challenge(request)
    digest = hmac.digest(line.app_secret.encode(), request.body, "sha256").hex()
    signature = request.headers.get("X-Hub-Signature-256", "")
    if not constant_time_compare(signature, f"sha256={digest}"):
        return HttpResponseForbidden("This is not signed by WhatsApp.\n", "text/plain")
    try:
        update = _Update.model_validate_json(request.body)
    except ValidationError:
        return HttpResponseBadRequest("This is not an update from WhatsApp.\n", "text/plain")
    for change in (change for entry in update.entry for change in entry.changes):
        if change.field == "message_template_status_update":
            enqueue_once(check)
        elif change.value.metadata.get("phone_number_id") == line.number_id:
            _follow(change.value)
    return HttpResponse()


def _answer_challenge(request: HttpRequest) -> HttpResponse:
    if not constant_time_compare(request.GET.get("hub.verify_token", ""), verify_token()):
        return HttpResponseForbidden("That is not the verify token.\n", "text/plain")
    return HttpResponse(request.GET.get("hub.challenge", ""), "text/plain")


def _follow(value: _Value) -> None:
    for status in value.statuses:
        codes = {error.code for error in status.errors}
        why = Why.NOT_ON_WHATSAPP if _NOT_ON_WHATSAPP in codes else Why.REFUSED if codes else ""
        with suppress(KeyError, ValueError):  # the number may also send what is not ours
            report(uuid.UUID(status.key), _STATES[status.status], why=why)
    for each in value.messages:
        if each.type not in ("reaction", "system"):
            words = (
                each.text or each.button or each.image or each.document or each.video or _Words()
            )
            receive_reply(
                whatsapp_id=each.id,
                phone=each.sender and f"+{each.sender}",
                text=words.body or words.text or words.caption,
                payload=words.payload,
                at=each.timestamp,
            )
