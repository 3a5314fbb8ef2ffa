"""Links that open WhatsApp with a message ready, in both languages. Staff press send."""

from urllib.parse import quote as url_quoted

from booking.guests.links import manage_url, payment_url
from booking.messages.facts import money_facts, reservation_facts
from booking.messages.wording import HEADINGS, Notice, paragraphs
from booking.models import Reservation
from booking.ordering.quotes import Quote
from booking.payments.ledger import Balance, balance, due, receipt_waits
from booking.stock.purchases import bought
from festivals.text import Text


def whatsapp_url(
    reservation: Reservation,
    notice: Notice,
    *,
    note: str = "",
    quote: Quote | None = None,
    money: Balance | None = None,
) -> str:
    """Pass `quote` and `money` if they are at hand, to save their queries."""
    quote, money = quote or bought(reservation), money or balance(reservation)
    catalog = reservation.catalog
    owing = bool(due(reservation, money))
    checking = owing and receipt_waits(reservation)
    said = paragraphs(notice, reservation, money, checking=checking)
    facts = reservation_facts(reservation, quote) + money_facts(
        reservation, money, checking=checking
    )
    links = [(Text("Your booking", "查看或更改订位"), manage_url(reservation))]
    if owing and not checking:
        said.append(catalog.profile.transfer_text)
        links.insert(0, (Text("Pay the deposit", "支付订金"), payment_url(reservation)))
    blocks = [
        f"*{catalog.restaurant_title}*\n{HEADINGS[notice]}",
        note,
        *("\n".join(filter(None, text)) for text in said),
        "\n".join(f"{label}: {value}" for label, value in facts),
        *(f"{label}:\n{url}" for label, url in links),
    ]
    message = url_quoted("\n\n".join(filter(None, blocks)), safe="")
    return f"https://wa.me/{reservation.phone.removeprefix('+')}?text={message}"
