"""The restaurant's Cloud API account: keeping its details, and keeping its templates approved."""

import base64
import datetime as dt
import json
from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from django.utils.timezone import now
lazy from cryptography.fernet import Fernet, InvalidToken

from booking.messages.whatsapp import gateway
from booking.messages.whatsapp.gateway import Line, Refused, Unavailable
from booking.messages.whatsapp.templates import TEMPLATES, lasting_address
from booking.models import WhatsAppAccount
from booking.stock.limits import fingerprint
from tenants.jobs.kinds import Lane, Later, job
from tenants.jobs.queue import enqueue, enqueue_once
from tenants.versions import raise_version

State = WhatsAppAccount.State
APPROVED = "APPROVED"
_SOON, _WHILE_PENDING, _DAILY = (dt.timedelta(minutes=n) for n in (1, 10, 24 * 60))


@transaction.atomic
def connect(line: Line) -> None:
    """Keep these details in place of any others. A job then tries them."""
    raise_version()  # which also makes two presses take turns
    WhatsAppAccount.objects.all().delete()
    WhatsAppAccount.objects.create(
        sealed=_seal().encrypt(json.dumps(asdict(line)).encode()).decode()
    )
    enqueue(check)


@transaction.atomic
def disconnect() -> None:
    raise_version()
    WhatsAppAccount.objects.all().delete()


@transaction.atomic
def check_again() -> None:
    if WhatsAppAccount.objects.update(state=State.CHECKING, trouble=""):
        raise_version()
        enqueue_once(check)


def line_of(account: WhatsAppAccount) -> Line | None:
    """None if SECRET_KEY has changed since its details were entered."""
    try:
        return Line(**json.loads(_seal().decrypt(account.sealed)))
    except InvalidToken:
        return None


def _seal() -> Fernet:
    key = salted_hmac("whatsapp account", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


def verify_token() -> str:
    return fingerprint("whatsapp webhook")


@transaction.atomic
def stop_using(account: WhatsAppAccount, trouble: str) -> None:
    """Until its owner has put it right. Staff are told under Needs attention."""
    if _row(account).update(state=State.REFUSED, trouble=trouble, checked_at=now()):
        raise_version()


@job("whatsapp.check", Lane.WHATSAPP, seconds=180)
def check() -> None:
    """Learn the number's limit and what is approved, and submit whatever WhatsApp lacks."""
    account = WhatsAppAccount.objects.exclude(state=State.REFUSED).first()
    if account is None:
        return
    if not (line := line_of(account)):
        stop_using(account, "")
        return
    try:
        number = gateway.number(line)
        if account.state == State.CHECKING:
            url = f"{lasting_address()}whatsapp/webhook"
            gateway.subscribe(line, url=url, verify_token=verify_token())
        templates = _templates(line)
    except Refused as refused:
        stop_using(account, str(refused))
        return
    except Unavailable:
        _row(account).update(failed_at=now())
        raise Later(now() + _SOON) from None
    _row(account).exclude(state=State.REFUSED).update(
        state=State.CONNECTED, templates=templates, checked_at=now(), **number._asdict()
    )
    settled = all(status == APPROVED for status, _ in templates.values())
    enqueue_once(check, due=now() + (_DAILY if settled else _WHILE_PENDING))


def _templates(line: Line) -> dict[str, list[str]]:
    known = gateway.statuses(line)
    for template in TEMPLATES:
        if template.name not in known:
            try:
                known[template.name] = [gateway.submit(line, template), ""]
            except Refused as refused:
                known[template.name] = ["REJECTED", str(refused)]
    return {template.name: known[template.name] for template in TEMPLATES}


def _row(account: WhatsAppAccount) -> QuerySet[WhatsAppAccount]:
    """Nothing, if the owner has entered other details meanwhile."""
    return WhatsAppAccount.objects.filter(pk=account.pk)
