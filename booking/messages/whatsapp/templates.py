"""The templates that WhatsApp must approve, and how a message's words are fitted into one.

They are few and general, so that a new kind of notice needs no new approval.
"""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from booking.messages.compose import Wording
from festivals.text import Text
from tenants.context import current_restaurant

LONGEST_BODY = 1024  # once it is filled in
FOOTER = "Reply STOP to stop these messages. 回复 STOP 退订。"
EXAMPLES = (
    "Ji Xing 吉星饭厅",
    "Your table is confirmed 订位成功",
    "JX-CNY27-7KQ4M",
    "Reunion Eve, Fri 5 Feb 2027, 17:30",
    "We look forward to welcoming you.",
    "期待您的光临。",
    "Party 人数: 10 at 1 table · Paid 已付: RM 747.04",
)
_REST = """ {{1}}:

*{{2}}*
Reference 预订编号: {{3}}
When 时间: {{4}}

💬 {{5}}

💬 {{6}}

Details 详情: {{7}}

The button below has everything. 完整内容请按下方按钮。"""
_SAID_ABOVE = ("Reference", "Day", "Time", "Sitting")
_BETWEEN, _NOTHING = " · ", "–"


@dataclass(frozen=True)
class Template:
    purpose: str
    category: str
    body: str = ""  # WhatsApp words a code's message itself
    button: str = ""
    answer: str = ""  # a second button, which sends this back

    @property
    def name(self) -> str:
        """New words are a new template, as an approved one can seldom be edited."""
        digest = hashlib.sha256(
            repr([astuple(self), FOOTER, lasting_address()]).encode()
        ).hexdigest()
        return f"reunion_{self.purpose}_{digest[:8]}"


UPDATE = Template("update", "UTILITY", f"An update on your booking from{_REST}", "Open 查看")
PAYMENT = Template("payment", "UTILITY", f"A payment is due on your booking at{_REST}", "Pay 付款")
REMINDER = Template(
    "reminder",
    "UTILITY",
    f"A reminder of your booking at{_REST}",
    "Open 查看",
    answer="We are coming 准时出席",
)
INVITATION = Template(
    "invitation", "MARKETING", f"Greetings to your family from{_REST}", "Open 查看"
)
CODE = Template("code", "AUTHENTICATION")

TEMPLATES: dict[Template, Promise] = {
    UPDATE: _("Confirmations, changes and refunds"),
    PAYMENT: _("Requests for payment"),
    REMINDER: _("Reminders"),
    INVITATION: _("Invitations and thank-yous"),
    CODE: _("Codes before a change"),
}


class Parcel(NamedTuple):
    template: Template
    values: tuple[str, ...]
    path: str = ""  # of its button, after `lasting_address`
    payload: str = ""  # what its answer sends back


def lasting_address() -> str:
    """WhatsApp keeps it, so it is never the restaurant's own domain, which may change."""
    return settings.PLATFORM_URL.replace("//", f"//{current_restaurant().slug}.") + "/"


def packed(
    template: Template, wording: Wording, *, sender: Text, reference: str, when: Text
) -> Parcel:
    """Whole sentences and facts, the most needed first, for as long as there is room."""
    head = [_line(each) for each in (sender, wording.heading, reference, when)]
    frame = re.sub(r"\{\{\d}}", _NOTHING, template.body)
    room = LONGEST_BODY - len(frame) - sum(map(len, head))

    def fitting[T](parts: Iterable[T]) -> list[T]:
        nonlocal room
        kept = []
        for part in parts:
            if (length := len(str(part)) + len(_BETWEEN)) <= room:
                room -= length
                kept.append(part)
        return kept

    (_label, first), *others = wording.links
    links = fitting(f"{label}: {url}" for label, url in others)
    said = fitting(wording.paragraphs)
    facts = [f"{label}: {value}" for label, value in wording.facts if label.en not in _SAID_ABOVE]
    facts = fitting(facts[::-1])[::-1]  # the sums come last, and matter most
    said += fitting(wording.small_print)
    english, chinese = (" ".join(text[side] for text in said) for side in (0, 1))
    rest = map(_line, (english, chinese, _BETWEEN.join(facts + links)))
    target = urlsplit(first)._replace(scheme="", netloc="").geturl()
    return Parcel(template, (*head, *rest), target.removeprefix("/"))


def _line(words: object) -> str:
    """WhatsApp refuses a value that is empty, or has a line break or a run of spaces."""
    return " ".join(str(words).split()) or _NOTHING
