"""One bilingual email, in the restaurant's name. Call `send` from a job."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from booking.messages.calendar import Invitation
from booking.messages.envelope import post
from festivals.catalog import Catalog
from festivals.text import Text


class _Colours(NamedTuple):
    deep: str
    on_deep: str
    ground: str
    paper: str
    rule: str
    ink: str
    muted: str


_COLOURS = {
    "lantern": _Colours(
        "#8a1519", "#e8c77a", "#efe5d2", "#fffaf0", "#e2d3b4", "#2b1d16", "#6b5644"
    ),
    "jade": _Colours("#14503f", "#e3cf94", "#e5ebd8", "#fdfef8", "#c9cfb0", "#16261f", "#4c5e54"),
    "ink": _Colours("#22211f", "#f7f5ef", "#edeae0", "#fffefb", "#cfc9bb", "#1c1b1a", "#58554f"),
}


@dataclass(frozen=True)
class Letter:
    subject: str
    heading: Text
    paragraphs: Sequence[Text] = ()
    facts: Sequence[tuple[Text, Text]] = ()
    buttons: Sequence[tuple[Text, str]] = ()
    small_print: Sequence[Text] = ()
    invitation: Invitation | None = None
    json_ld: str = ""  # safe in a script element


def send(catalog: Catalog, letter: Letter, *, to: str, key: UUID | None = None) -> None:
    logo = catalog.profile.logo
    logo_url = logo.get_rendition("max-240x120|format-png").url if logo else ""
    context = {
        "letter": letter,
        "catalog": catalog,
        "logo": catalog.restaurant.url(logo_url) if logo_url.startswith("/") else logo_url,
        **_COLOURS[catalog.copy.theme]._asdict(),
    }
    message = EmailMultiAlternatives(
        subject=letter.subject,
        body=render_to_string("mail/letter.txt", context),
        to=[to],
        reply_to=[catalog.profile.email],
    )
    message.attach_alternative(render_to_string("mail/letter.html", context), "text/html")
    if invitation := letter.invitation:
        kind = f"text/calendar; method={invitation.method}"
        if settings.MAIL_PROVIDER:  # whose API takes a calendar only as an attachment
            message.attach("invitation.ics", invitation.ics, kind)
        else:
            message.attach_alternative(invitation.ics.decode(), kind)
            message.attach("invitation.ics", invitation.ics, "application/ics")
    post(message, key=key)
