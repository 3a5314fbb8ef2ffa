"""Using the desk's screens through Django's client."""

from html.parser import HTMLParser

from booking.models import Reservation
from tests.fixtures.bookings import catalog, slot

SCRIPT = {"x-requested-with": "XMLHttpRequest"}


def sitting(**where):
    return slot(**where).day_sitting


def typed(**fields):
    """The booking form, for 10a in the main hall at the eve's first dinner."""
    usual = {"of": catalog().festival.pk, "when": sitting().pk, "seatingType": "mainHall"}
    return usual | {"setId": "10a", "name": "Tan Mei Ling", "phone": "012-345 6789"} | fields


def save(client, **fields):
    response = client.post("/admin/desk/book/", typed(**fields))
    assert response.status_code == 302, response.context["error"]
    return Reservation.objects.latest("id")


def refused(client, **fields):
    before = Reservation.objects.count()
    error = client.post("/admin/desk/book/", typed(**fields)).context["error"]
    assert Reservation.objects.count() == before
    return error


def url(reservation, rest=""):
    return f"/admin/desk/reservations/{reservation.pk}/{rest}"


def act(client, reservation, action, **fields):
    """Gives the error, which is empty if it was done."""
    body = {"action": action, **fields}
    return client.post(url(reservation, "act/"), body, headers=SCRIPT).json()["error"]


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.inert, self.open = {}, False, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.inert |= tag == "template"
        if self.inert:
            return
        tick = attrs.get("type") in ("radio", "checkbox")
        if tag == "input" and "name" in attrs and (not tick or "checked" in attrs):
            self.values.setdefault(attrs["name"], []).append(attrs.get("value", "on" * tick))
        elif tag in ("select", "textarea"):
            self.open = attrs.get("name")
        elif tag == "option" and "selected" in attrs and self.open:
            self.values.setdefault(self.open, []).append(attrs["value"])

    def handle_data(self, data):
        if self.open == "notes":
            self.values["notes"] = [data]

    def handle_endtag(self, tag):
        self.inert &= tag != "template"
        if tag in ("select", "textarea"):
            self.open = None


def fields_of(response):
    """What a browser would send from this page untouched."""
    parser = _Fields()
    parser.feed(response.content.decode())
    return parser.values


def resubmit(client, address, **changes):
    return client.post(address, fields_of(client.get(address)) | changes)
