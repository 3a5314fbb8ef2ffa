"""Filling in the owner's forms as a browser would, with Django's test client."""

import io
import json

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image as Picture
from wagtail.images.models import Image
from wagtail.test.utils.form_data import nested_form_data, streamfield

from booking.editing.cells import Sheet
from cms.owner.forms.grid import hours_json, place_key
from cms.owner.models import FestivalPage
from tests.fixtures.bookings import catalog, slot

PUBLISH = {"action-publish": "action-publish"}


def url(rest=""):
    """An address within the current restaurant's newest festival."""
    return f"/admin/festivals/{catalog().festival.pk}/{rest}"


def set_url(key, action="edit"):
    return f"/admin/festivals/sets/{action}/{catalog().festival.menus.get(key=key).pk}/"


def festival_page():
    return FestivalPage.objects.get(festival=catalog().festival)


def page_url(rest="edit/"):
    return f"/admin/pages/{festival_page().pk}/{rest}"


def soup(response):
    return BeautifulSoup(response.content.decode(), "html.parser")


def words(response):
    return " ".join(soup(response).get_text(" ").split())


def form_values(response):
    """What the screen's form would send if nothing were touched."""
    form = soup(response).select_one("form.owner-form, form[data-edit-form]")
    values = {}
    for field in form.select("input[name], textarea[name], select[name]"):
        if field.has_attr("disabled"):
            continue
        if field.name == "textarea":
            value = field.text.removeprefix("\n")
        elif field.name == "select":
            value = (field.select_one("[selected]") or field.option)["value"]
        elif field.get("type") not in ("checkbox", "radio"):
            value = field.get("value", "")
        elif field.has_attr("checked"):
            value = field.get("value", "on")
        else:
            continue
        values.setdefault(field["name"], []).append(value)
    return values


def submit(client, address, more=(), /, **changes):
    """Open a form, change some fields and send it. None unticks a box."""
    values = form_values(client.get(address)) | dict(more) | changes
    return client.post(address, {name: v for name, v in values.items() if v is not None})


def saved(response):
    assert response.status_code == 302, words(response)
    return response


def sections(*blocks):
    """The fields that Wagtail's script makes for a page's sections."""
    return nested_form_data({"sections": streamfield(blocks)})


def edit_page(client, more=PUBLISH, address=None, **changes):
    return submit(client, address or page_url(), sections() | more, **changes)


def place(**where):
    found = slot(**where)
    return found.day_sitting.day_id, found.day_sitting.sitting_id, found.seating_id


def count_edit(tables, kept=0, at=None, **where):
    """What the grid's script sends for one changed cell."""
    at = at or place(**where)
    key, was = place_key(at), Sheet(catalog()).count(at)
    return {f"seen-{key}": "{},{}".format(*was), f"tables-{key}": tables, f"kept-{key}": kept}


def hours_edit(where=(), **changes):
    at = place(**dict(where))[:2]
    key, was = place_key(at), hours_json(Sheet(catalog()).hours(at))
    return {f"seen-{key}": was, f"hours-{key}": json.dumps(json.loads(was) | changes)}


def picture(name="dish.png", size=(64, 48), mode="RGB"):
    file = io.BytesIO()
    Picture.new(mode, size).save(file, "PNG")
    return SimpleUploadedFile(name, file.getvalue(), "image/png")


def upload(client, title):
    client.post(
        "/admin/images/chooser/create/",
        {"image-chooser-upload-title": title, "image-chooser-upload-file": picture()},
    )
    return Image.objects.get(title=title)
