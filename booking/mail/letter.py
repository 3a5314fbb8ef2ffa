"""One bilingual email, in the restaurant's name. Call `send` from a job."""

from collections.abc import Sequence
from dataclasses import dataclass
from email.utils import formataddr, parseaddr
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.template.loader import render_to_string

from booking.mail.calendar import Invitation
from festivals.catalog import Catalog
from festivals.text import Text
from tenants.jobs import GiveUp, current_job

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
    sender = parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    message = EmailMultiAlternatives(
        subject=" ".join(letter.subject.split()),
        body=render_to_string("mail/letter.txt", context),
        from_email=formataddr((" ".join(str(catalog.restaurant_title).split()), sender)),
        to=[to],
        reply_to=[catalog.profile.email],
        # The job's own id, so that an inbox can tell a retry from a new mail.
        headers={"Message-ID": f"<{current_job().uuid}@{sender.rpartition('@')[2]}>"},
    )
    message.attach_alternative(render_to_string("mail/letter.html", context), "text/html")
    if invitation := letter.invitation:
        kind = f"text/calendar; method={invitation.method}"
        message.attach_alternative(invitation.ics.decode(), kind)
        message.attach("invitation.ics", invitation.ics, "application/ics")
    try:
        message.send()
    except SMTPRecipientsRefused as refused:
        [(code, _)] = refused.recipients.values()
        # Raised afresh, as the server's own words would put the address in the logs.
        error = GiveUp if code >= 500 else OSError
        raise error(f"The mail server refused the address ({code}).") from None
