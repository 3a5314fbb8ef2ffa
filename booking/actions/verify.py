"""Who may confirm a change or a cancellation: a holder of the private link, or of a code."""

import datetime as dt
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import F
from django.utils.crypto import constant_time_compare
from django.utils.timezone import now

from booking.guests.codes import MOST_AN_HOUR, MOST_TRIES, digits, live_codes
from booking.guests.links import holders_mark
from booking.messages.codes import dispatch_code, where_codes_go
from booking.models import Reservation
from booking.stock.limits import fingerprint, take_turns
from festivals.refusals import Code, Refusal
from festivals.text import Text

FIELD = "verification"


@dataclass(frozen=True)
class Proof:
    """What the confirming browser has to show."""

    marks: Collection[str] = ()  # of the private links that it has had
    code: str = ""
    press: str = ""  # names the page, so that a double click on it sends one code

    def holds_link_of(self, reservation: Reservation) -> bool:
        return holders_mark(reservation.token) in self.marks


@contextmanager
def verified(reservation: Reservation | None, proof: Proof) -> Iterator[None]:
    """Run the block, or refuse and send a code. The caller commits a refusal too: tries count."""
    if reservation is None or proof.holds_link_of(reservation):
        yield
        return
    take_turns(reservation.token, reservation.token)
    typed = "".join(unicodedata.normalize("NFKC", proof.code).replace("-", "").split())
    if not typed:
        raise _send(reservation, proof.press)
    codes = live_codes(reservation)
    if not any(constant_time_compare(typed, digits(each, reservation)) for each in codes):
        codes.update(tries=F("tries") + 1)
        raise _wrong(reservation)
    yield
    codes.update(tries=MOST_TRIES)


def _send(reservation: Reservation, press: str) -> Refusal:
    phone, where = reservation.catalog.phone, where_codes_go(reservation)
    if where is None:
        message = Text(
            "We cannot send you a code. To change or cancel, please call {phone}.",
            "我们无法向您发送验证码。如需更改或取消，请致电 {phone}。",
        )
        return Refusal(Code.CODE_REQUIRED, message.fill(phone=phone))
    press = press and fingerprint(press)
    if not (press and live_codes(reservation).filter(press=press).exists()):
        lately = reservation.codes.filter(sent_at__gt=now() - dt.timedelta(hours=1))
        if lately.count() >= MOST_AN_HOUR:
            message = Text(
                "We have sent {n} codes within the hour. Use the latest, open the link that we "
                "sent you, or call {phone}.",
                "一小时内已发送{n}个验证码。请使用最新的一个，"
                "或打开我们发给您的链接，或致电 {phone}。",
            )
            return Refusal(
                Code.RATE_LIMITED, message.fill(n=MOST_AN_HOUR, phone=phone), field=FIELD
            )
        dispatch_code(reservation, reservation.codes.create(press=press))
    message = Text(
        "We have sent a six-digit code to {where}. Enter it to confirm.",
        "我们已将六位数验证码发送至{where}，请输入以确认。",
    )
    return Refusal(Code.CODE_REQUIRED, message.fill(where=where), field=FIELD)


def _wrong(reservation: Reservation) -> Refusal:
    message = (
        Text("That is not the code. Please check it.", "验证码不正确，请核对。")
        if live_codes(reservation).exists()
        else Text(
            "That code is wrong or too old. Empty the box and confirm again for a new one.",
            "验证码不正确或已失效。请清空后再按确认，以获取新的验证码。",
        )
    )
    return Refusal(Code.CODE_REQUIRED, message, field=FIELD)
