"""Reading the guest's pages, and sending their forms as a browser would."""

from bs4 import BeautifulSoup

from tests.fixtures.bookings import catalog

DETAILS = {"name": "Tan Mei Ling", "phone": "012-345 6789", "email": "mei@example.com"}
AGREED = DETAILS | {"agree": "on", "confirm": "yes"}


def path(rest=""):
    return f"/{catalog().festival.slug}/{rest}"


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def words(response, selector="main"):
    return " ".join(soup(response).select_one(selector).get_text().split())


def fields(response, selector="main form"):
    """What the form would send, untouched."""
    sent = {}
    for each in soup(response).select_one(selector).select("input, select, textarea"):
        if each.get("type") in ("radio", "checkbox") and not each.has_attr("checked"):
            continue
        if each.name == "select":
            value = (each.select_one("[selected]") or each.option)["value"]
        else:
            value = each.get_text() if each.name == "textarea" else each.get("value", "on")
        sent.setdefault(each["name"], []).append(value)
    return sent


def submit(client, response, selector="main form", **typed):
    action = soup(response).select_one(selector)["action"]
    return client.post(action, fields(response, selector) | typed, follow=True)


def faulty(response):
    """The fields that the page says are wrong."""
    return [link["href"][1:] for link in soup(response).select(".problems a")]
