"""Links that open WhatsApp with a message ready, in both languages. A person presses Send."""

from booking.messages.compose import compose
from booking.messages.mailboxes import is_vouched_for
from booking.messages.wording import Notice
from booking.models import Reservation
from booking.payments.account import account_of
from booking.stock.purchases import bought
from festivals.phones import chat_url
from festivals.text import Text


def whatsapp_url(reservation: Reservation, notice: Notice, *, note: str = "") -> str:
    message = compose(notice, account_of(reservation), bought(reservation), note=Text(note))
    if not is_vouched_for(reservation):
        message = message.without_typed_text(reservation)
    blocks = [
        f"*{reservation.catalog.restaurant_title}*\n{message.heading}",
        *map(_lines, message.paragraphs),
        "\n".join(f"{label}: {value}" for label, value in message.facts),
        *(f"{label}:\n{url}" for label, url in message.links),
        *map(_lines, message.small_print),
    ]
    return chat_url(reservation.phone, "\n\n".join(blocks))


def _lines(text: Text) -> str:
    return "\n".join(filter(None, text))
