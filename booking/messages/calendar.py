"""A reservation's one calendar event, which moves with it and goes when it is cancelled."""

import datetime as dt
import hashlib
from dataclasses import dataclass
from typing import Literal

from django.utils.timezone import now
from icalendar import Calendar, Event

from booking.guests.links import family_url
from booking.messages.envelope import platform_address
from booking.models import Reservation
from booking.ordering.quotes import Quote
from booking.ordering.takeaway import items_text
from festivals.text import Text, listed

Method = Literal["REQUEST", "CANCEL", "PUBLISH"]

_COLLECTION, _DELIVERY = Text("Collect takeaway", "外卖取餐"), Text("Takeaway delivery", "外卖送货")
NOT_A_CANCELLATION = Text(
    "Declining or deleting the calendar event does not cancel your booking. "
    "To cancel, use the link in our message or call us.",
    "拒绝或删除日历邀请并不会取消订位。如需取消，请使用本店信息中的链接或致电本店。",
)


@dataclass(frozen=True)
class Invitation:
    method: Method
    ics: bytes


def uid_of(reservation: Reservation) -> str:
    """From its first token, which no move to another domain changes. Hashed, as it is shared."""
    digest = hashlib.sha256(reservation.token.encode()).hexdigest()[:32]
    return reservation.calendar_uid or f"{digest}@reunion"


def invitation(reservation: Reservation, quote: Quote, method: Method) -> Invitation:
    """REQUEST and CANCEL are for mail, and PUBLISH for the download. Holds get none."""
    catalog = reservation.catalog
    lines = [
        f"Reference 预订编号: {reservation.reference}",
        *_about(reservation, quote),
        f"Phone 电话: {catalog.phone}",
    ]
    if method != "CANCEL":
        lines = [*NOT_A_CANCELLATION, "", *lines]
    event = _event(reservation, method, lines, reservation.deliver_to)
    # A guest who declines writes to the organizer, so that must be someone who can call them.
    organizer = {"CN": str(catalog.restaurant_title), "SENT-BY": f"mailto:{platform_address()}"}
    event.add("organizer", f"mailto:{catalog.profile.email or platform_address()}", organizer)
    if method != "PUBLISH":
        guest = {"CN": reservation.name, "PARTSTAT": "ACCEPTED", "RSVP": "FALSE"}
        event.add("attendee", f"mailto:{reservation.email}", guest)
    return Invitation(method, _file(event, method))


def family_event(reservation: Reservation, quote: Quote) -> bytes:
    """The same event, with no more in it than the family link shows."""
    return _file(_event(reservation, "PUBLISH", _about(reservation, quote)), "PUBLISH")


def _about(reservation: Reservation, quote: Quote) -> list[str]:
    about = [f"Guests 人数: {reservation.party_size}", f"Menu 套餐: {quote.sets_text}"]
    if quote.is_takeaway:
        about = [f"Order 订单: {listed(items_text(quote))}"]
    return [*about, f"Details 详情: {family_url(reservation)}"]


def _event(reservation: Reservation, method: Method, lines: list[str], place: str = "") -> Event:
    catalog, when = reservation.catalog, reservation.when
    title = when.day.title
    if reservation.is_takeaway:
        title = _DELIVERY if reservation.deliver_to else _COLLECTION
    event = Event()
    event.add("uid", uid_of(reservation))
    event.add("sequence", reservation.revision)
    event.add("dtstamp", now())
    event.add("dtstart", when.starts_at.astimezone(dt.UTC))
    event.add("dtend", when.ends_at.astimezone(dt.UTC))
    event.add("status", "CANCELLED" if method == "CANCEL" else "CONFIRMED")
    event.add("summary", f"{catalog.restaurant_title} · {title}")
    event.add("location", place or f"{catalog.restaurant.name}, {catalog.outlet.address}")
    event.add("description", "\n".join(lines))
    event.add("url", family_url(reservation))
    return event


def _file(event: Event, method: Method) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//Reunion//Reservations//EN")
    calendar.add("version", "2.0")
    calendar.add("method", method)
    calendar.add_component(event)
    return calendar.to_ical()
