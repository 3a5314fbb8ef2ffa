"""A notice, worded once. Mail, WhatsApp and any other channel carry these same words."""

from dataclasses import dataclass, replace

from booking.guests.links import family_url, manage_url, page_url, payment_url
from booking.messages.facts import Fact, money_facts, reservation_facts
from booking.messages.wording import HEADINGS, Notice, heading_of, paragraphs
from booking.models import Reservation
from booking.ordering.quotes import Quote
from booking.payments.account import Account
from booking.payments.wording import refund_terms
from festivals.text import Text

INVITATIONS = (Notice.INVITED, Notice.INVITED_AGAIN)
_OF_TABLES = (
    Text("Pay the deposit", "支付订金"),
    Text("Book again", "重新订位"),
    Text("Your booking", "查看订位"),
)
_OF_TAKEAWAY = Text("Pay", "付款"), Text("Order again", "重新订购"), Text("Your order", "查看订单")


@dataclass(frozen=True)
class Wording:
    heading: Text
    paragraphs: list[Text]
    facts: list[Fact]
    links: list[tuple[Text, str]]  # the one to press comes first
    small_print: list[Text]

    def without_typed_text(self, reservation: Reservation) -> Wording:
        """For a phone or a mailbox that may be another's, to which a stranger could write."""
        typed = (reservation.name, reservation.notes, reservation.deliver_to)
        return replace(self, facts=[fact for fact in self.facts if fact[1].en not in typed])


def compose(notice: Notice, account: Account, quote: Quote, *, note: Text | None = None) -> Wording:
    """`note` is the restaurant's own explanation, if it has one."""
    said = [note, *paragraphs(notice, account)]
    if notice == Notice.THANKS:
        answer = Text("Tell us", "请告诉我们"), manage_url(account.reservation, "next-year/")
        return Wording(HEADINGS[notice], list(filter(None, said)), [], [answer], [])
    # An invitation's page asks for the money, once the family has seen what it is for.
    if account.due and not account.rejected and notice not in INVITATIONS:
        said.append(account.reservation.catalog.profile.transfer_text)
    return Wording(
        heading=heading_of(notice, account.reservation),
        paragraphs=[text for text in said if text],
        facts=reservation_facts(account.reservation, quote) + money_facts(account),
        links=_links(notice, account),
        small_print=refund_terms(account),
    )


def _links(notice: Notice, account: Account) -> list[tuple[Text, str]]:
    reservation, links = account.reservation, []
    pay, anew, own = _OF_TAKEAWAY if reservation.is_takeaway else _OF_TABLES
    if notice in INVITATIONS:
        return [(Text("See your table", "查看桌位"), manage_url(reservation))]
    if account.due and account.rejected:
        again = Text("Send the receipt again", "重新上传收据")
        links.append((again, manage_url(reservation, "transfer/")))
    elif account.due:
        links.append((pay, payment_url(reservation)))
    if notice in (Notice.MENU_DUE, Notice.MENU_CHASER):
        links.append((Text("Choose the menu", "选择套餐"), manage_url(reservation, "change/")))
    if notice == Notice.LAPSED:
        return [*links, (anew, page_url(reservation.catalog))]
    links.append((own, manage_url(reservation)))
    if notice in (Notice.CONFIRMED, Notice.REMINDER) and not reservation.is_takeaway:
        links.append((Text("Share with the family", "分享给家人"), family_url(reservation)))
    return links
