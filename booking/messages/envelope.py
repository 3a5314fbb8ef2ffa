"""Handing a mail to the server, in the restaurant's name. Call it from a job."""

from email.utils import formataddr, parseaddr
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage

from festivals.text import Text
from tenants.context import current_restaurant
from tenants.jobs.kinds import GiveUp
from tenants.jobs.running import current_job


def platform_address() -> str:
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1]


def post(message: EmailMessage) -> None:
    restaurant, sender = current_restaurant(), platform_address()
    name = str(Text(restaurant.name, restaurant.name_zh))
    message.subject = " ".join(message.subject.split())
    message.from_email = formataddr((" ".join(name.split()), sender))
    # The job's own id, so that an inbox can tell a retry from a new mail.
    message.extra_headers["Message-ID"] = f"<{current_job().uuid}@{sender.rpartition('@')[2]}>"
    try:
        message.send()
    except SMTPRecipientsRefused as refused:
        [(code, _)] = refused.recipients.values()
        # Raised afresh, as the server's own words would put the address in the logs.
        error = GiveUp if code >= 500 else OSError
        raise error(f"The mail server refused the address ({code}).") from None
