from bs4 import BeautifulSoup

from tests.fixtures.bookings import catalog


def soup(response):
    assert response.status_code == 200
    return BeautifulSoup(response.text, "html.parser")


def words(node):
    return " ".join(node.get_text(" ").split())


def invite_page(client, **query):
    return soup(client.get("/admin/invitations/new/", {"festival": catalog().festival.pk, **query}))


def send_as_it_stands(client, page, **changes):
    form = page.select_one("#invite")
    data = {}
    for field in form.select("input[name]"):
        if field["type"] != "checkbox" or field.has_attr("checked"):
            data.setdefault(field["name"], []).append(field.get("value", "on"))
    return client.post("/admin/invitations/new/", data | changes)


def tally(client):
    page = soup(client.get("/admin/invitations/", {"festival": catalog().festival.pk}))
    return [words(each) for each in page.select(".families-tally a")]
