"""Handing a mail to the server, in the restaurant's name. Call it from a job."""

from email.utils import formataddr, parseaddr
from smtplib import SMTPRecipientsRefused
from uuid import UUID

from anymail.exceptions import AnymailAPIError, AnymailInvalidAddress, AnymailRecipientsRefused
from django.conf import settings
from django.core.mail import EmailMessage

from festivals.text import Text
from tenants.context import current_restaurant
from tenants.jobs.kinds import GiveUp
from tenants.jobs.running import current_job


def platform_address() -> str:
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1]


def post(message: EmailMessage, *, key: UUID | None = None) -> None:
    """`key` is that of the mail's row, which a provider gives back in its reports."""
    restaurant, sender = current_restaurant(), platform_address()
    name = str(Text(restaurant.name, restaurant.name_zh))
    message.subject = " ".join(message.subject.split())
    message.from_email = formataddr((" ".join(name.split()), sender))
    # The job's own id, so that an inbox can tell a retry from a new mail.
    message.extra_headers["Message-ID"] = f"<{current_job().uuid}@{sender.rpartition('@')[2]}>"
    if key:
        message.metadata = {"restaurant": str(restaurant.pk), "message": str(key)}  # type: ignore[attr-defined]
    try:
        message.send()
    except SMTPRecipientsRefused as refused:
        [(code, _)] = refused.recipients.values()
        # Raised afresh, as the server's own words would put the address in the logs.
        error = GiveUp if code >= 500 else OSError
        raise error(f"The mail server refused the address ({code}).") from None
    except AnymailRecipientsRefused, AnymailInvalidAddress:
        raise GiveUp("The mail provider refused the address.") from None
    except AnymailAPIError as refused:
        raise OSError(f"The mail provider failed ({refused.status_code or 'no answer'}).") from None
