"""One bilingual email, in the restaurant's name. Call `send` from a job."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from booking.mail.calendar import Invitation
from booking.mail.envelope import post
from festivals.catalog import Catalog
from festivals.text import Text

# Each theme's deep colour and its gold.
_COLOURS = {
    "lantern": ("#8a1519", "#e8c77a"),
    "jade": ("#14503f", "#e3cf94"),
    "ink": ("#22242a", "#d9bd7c"),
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


def send(catalog: Catalog, letter: Letter, *, to: str) -> None:
    logo = catalog.profile.logo
    logo_url = logo.get_rendition("max-240x120|format-png").url if logo else ""
    deep, gold = _COLOURS[catalog.copy.theme]
    context = {
        "letter": letter,
        "catalog": catalog,
        "logo": catalog.restaurant.url(logo_url) if logo_url.startswith("/") else logo_url,
        "deep": deep,
        "gold": gold,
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
        message.attach_alternative(invitation.ics.decode(), kind)
        message.attach("invitation.ics", invitation.ics, "application/ics")
    post(message)
