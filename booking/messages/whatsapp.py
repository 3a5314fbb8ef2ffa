"""Links that open WhatsApp with a message ready, in both languages. Staff press send."""

from urllib.parse import quote as url_quoted

from booking.messages.compose import compose
from booking.messages.wording import Notice
from booking.models import Reservation
from booking.ordering.quotes import Quote
from booking.payments.account import Account, account_of
from booking.stock.purchases import bought
from festivals.text import Text


def whatsapp_url(
    reservation: Reservation,
    notice: Notice,
    *,
    note: str = "",
    quote: Quote | None = None,
    account: Account | None = None,
) -> str:
    """Pass `quote` and `account` if they are at hand, to save their queries."""
    account, quote = account or account_of(reservation), quote or bought(reservation)
    message = compose(notice, account, quote, note=Text(note))
    blocks = [
        f"*{reservation.catalog.restaurant_title}*\n{message.heading}",
        *map(_lines, message.paragraphs),
        "\n".join(f"{label}: {value}" for label, value in message.facts),
        *(f"{label}:\n{url}" for label, url in message.links),
        *map(_lines, message.small_print),
    ]
    text = url_quoted("\n\n".join(blocks), safe="")
    return f"https://wa.me/{reservation.phone.removeprefix('+')}?text={text}"


def _lines(text: Text) -> str:
    return "\n".join(filter(None, text))
