"""`reunion serve` on the demo's data, for the drills that need a disk or a bucket of their own."""

import io
import os
import time
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import psycopg
from PIL import Image
from urllib3 import encode_multipart_formdata

from deploy.runtime.installation import Installation
from deploy.runtime.services.mailpit import mailpit
from deploy.runtime.services.processes import LOOPBACK, free_port
from tenants.directory import REREAD_SECONDS
from tests.benchmarks.client import Client
from tests.fixtures.commands import Reunion, Visitor
from tests.fixtures.live import eventually
from tests.fixtures.template import copy_template

_BY_TRANSFER = """
    UPDATE jixing.festivals_profile SET transfer_details = 'A made-up bank, 000';
    UPDATE jixing.festivals_slot SET tables = 200;
    UPDATE tenants_restaurant SET version = version + 1
"""


class Post(NamedTuple):
    url: str
    body: bytes
    headers: dict[str, str]

    def send(self):
        with Visitor(self.url) as visitor:
            sent = visitor.post(self.url, self.body, headers=self.headers, allow_redirects=False)
            return sent.status_code


class Served:
    def __init__(self, reunion, process, port, facts):
        self.reunion, self.process, self.port = reunion, process, port
        self.root = f"http://jixing.localhost:{port}/"
        self.pages = {
            slug: f"http://{slug}.localhost:{port}{urlsplit(each['page']).path}"
            for slug, each in facts["restaurants"].items()
        }
        self.facts = {"restaurants": {"orchid": {"page": self.pages["orchid"]}}}

    def sql(self, statement):
        url = Installation(self.reunion.data).database_url_file.read_text()
        with psycopg.connect(url, autocommit=True) as database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def status(self, url):
        with Visitor(self.root) as visitor:
            return visitor.get(urljoin(self.root, url), allow_redirects=False).status_code

    def receipts_stored(self):
        return self.sql("SELECT count(*) FROM jixing.booking_transferreceipt")[0][0]

    def receipt(self):
        """One of 300 kB, which a guest who has a hold is about to send."""
        guest, picture = Client(self.pages["jixing"]), io.BytesIO()
        [(eve,)] = self.sql("SELECT date FROM jixing.festivals_day WHERE name_zh = '除夕'")
        order = {"setId": "10a", "sitting": "dinner-1", "partySize": 10, "seatingType": "mainHall"}
        held = guest.hold(order | {"date": eve.isoformat()})
        url = urljoin(held["paymentUrl"], "../transfer/")
        Image.frombytes("RGB", (316, 316), os.urandom(316 * 316 * 3)).save(picture, "PNG")
        form = guest.send(url).csrf | {"receipt": ("receipt.png", picture.getvalue(), "image/png")}
        body, kind = encode_multipart_formdata(form)
        return Post(url, body, {"Content-Type": kind, "Cookie": "; ".join(guest.cookies.values())})


@contextmanager
def served(home, facts, **settings):
    """It has taken its first backup, so that nothing else is going on."""
    port = free_port()
    with mailpit(Installation(home / "mail")) as inbox:
        settings |= {"EMAIL_URL": inbox.smtp_url, "TRUSTED_PROXIES": LOOPBACK}
        reunion = Reunion(home / "data", **settings)
        copy_template(reunion.data)
        with reunion.running("serve", "--port", port, "--web=2", until="Running") as process:
            server = Served(reunion, process, port, facts)
            server.sql(_BY_TRANSFER)
            time.sleep(REREAD_SECONDS)
            eventually(lambda: "Kept a backup" in reunion.log.read_text(), seconds=120)
            yield server
