"""Reading a booking's money from each place where somebody sees it."""

import re
from decimal import Decimal
from html import unescape

from django.urls import reverse
from django.utils.html import strip_tags

from booking.guests.links import manage_url
from tenants.jobs.running import run_due

_SUM = r"(?:RM |S\$)([\d,]+\.\d\d)"


def words(response):
    return " ".join(unescape(strip_tags(response.text.replace("<", " <"))).split())


def sums_in(text):
    """The rows of a bill or a message, by their English labels."""
    rows = re.findall(rf"^([A-Z][A-Za-z, ']+?) ?(?:[\u4e00-\u9fff]+)?: {_SUM}$", text, re.MULTILINE)
    return {label: Decimal(amount.replace(",", "")) for label, amount in rows}


def sums_on(response):
    """The same, of a guest's bill or the desk's panel."""
    rows = re.findall(
        r"<(?:th scope=\"row\"|dt)>(.*?)</(?:th|dt)><(?:td|dd)[^>]*>(.*?)<", response.text
    )
    return sums_in("\n".join(f"{unescape(strip_tags(label))}: {value}" for label, value in rows))


def page_of(client, reservation):
    return client.get(manage_url(reservation))


def last_mail(outbox, reservation):
    run_due()
    return [mail for mail in outbox if mail.to == [reservation.email]][-1]


def money_url(name, *args):
    return reverse(f"money:{name}", args=args)


def answer(client, asked, button, **fields):
    """Press one of the buttons under a question."""
    [key] = re.findall(rf'name="answer" value="([^"]*)">{re.escape(button)}', asked.text)
    earlier = re.findall(r'type="hidden" name="answer" value="([^"]*)"', asked.text)
    return client.post(asked.request["PATH_INFO"], fields | {"answer": [*earlier, key]})
