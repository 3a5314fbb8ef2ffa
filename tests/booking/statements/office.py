"""The two ways in which a statement is matched: by the command, and on the office's screen."""

import io
import json
from contextlib import redirect_stdout, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile

from booking.ordering.orders import Contact
from booking.payments.account import account_of
from deploy.commands.cli import build_parser
from deploy.commands.statement import run
from tenants.context import current_restaurant
from tenants.jobs.running import run_due
from tests.fixtures.bookings import DESK, day, fresh, hold

STATEMENTS = "/admin/money/statements/"


def owing(name="Tan Mei Ling", phone="", email="", **wishes):
    """A booking taken by phone, whose deposit is still to come."""
    return hold(actor=DESK, contact=Contact(name, phone, email), **{"date": day(2)} | wishes)


def paid(booking):
    return account_of(fresh(booking)).paid


def command(content, *options):
    with NamedTemporaryFile() as file, redirect_stdout(io.StringIO()) as out, suppress(SystemExit):
        Path(file.name).write_bytes(content)
        typed = ["statement", current_restaurant().slug, file.name, "--json", *options]
        given = vars(build_parser().parse_args(typed))
        run(**{x: given[x] for x in given.keys() - {"target", "starts", "founds", "data"}})
    return json.loads(out.getvalue())


class Screen:
    """A statement's page, as a browser would send it."""

    def __init__(self, client, content):
        self.client = client
        sent = client.post(STATEMENTS, {"file": SimpleUploadedFile("january.csv", content)})
        self.url = sent.url
        self.reload()

    def reload(self):
        run_due()
        self.page = BeautifulSoup(self.client.get(self.url).text, "html.parser")
        self.text = " ".join(self.page.get_text(" ").split())

    def lines(self, section=""):
        within = f"[data-section={section}] " if section else ""
        return self.page.select(f"{within}.bank-line")

    def firsts(self, section):
        boxes = self.page.select(f"[data-section={section}] [data-first]")
        return {box["name"]: box["value"] for box in boxes}

    def values(self):
        fields = self.page.select("form.books-preview input")
        sent = (x for x in fields if x["type"] in ("hidden", "text") or x.has_attr("checked"))
        return {field["name"]: field.get("value", "") for field in sent}

    def press(self, button, **fields):
        response = self.client.post(self.url, self.values() | fields | {button: ""})
        if button != "finish":
            self.reload()
        return response
