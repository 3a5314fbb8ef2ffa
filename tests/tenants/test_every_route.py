"""Every route of Ji Xing and of the platform, tried with all that belongs to Orchid Pavilion.

Routes are read from the URL configuration, so a new one is walked as soon as it exists. If it has
a kind of parameter that `Belongings` has no value for, the walk fails until it is given one.
"""

import io
import json
import re
from itertools import product
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.urls import get_resolver
from django.utils.timezone import now
from PIL import Image as Picture
from wagtail.images.models import Image
from wagtail.models import Page, Revision

from booking import reviews, waitlist
from booking.actions.cancel import cancel
from booking.actors import GUEST
from booking.models import Refund, Task, TransferReceipt
from booking.orders import Contact
from cms.staff.mail import password_link
from deploy.urls.machines import MACHINE_PATHS
from tenants.context import entered
from tenants.models import Domain, Job, StripeAccount
from tests.fixtures.bookings import DESK, book, catalog, day, edit, order, slot
from tests.fixtures.routes import walk
from tests.fixtures.staff import client_for

PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
NUMBERED = ["booking_reservation", "booking_ledgerentry", "booking_transferreceipt"]
NUMBERED += ["booking_task", "booking_waitlistentry"]
# Parameters that choose among the product's own things, and so belong to no restaurant.
CHOICES = {
    "action": ["delete"],
    "action_name": ["approve"],
    "app_label": ["wagtailimages"],
    "app_name": ["taggit"],
    "content_type_app_name": ["wagtailcore"],
    "content_type_model_name": ["page"],
    "filter_spec": ["original"],
    "model_name": ["image"],
    "notice": ["reminder"],
}


class Belongings:
    """One of everything in the current restaurant, each marked with `secret`."""

    def __init__(self, restaurant, phone):
        self.festival, self.secret = catalog().festival.slug, f"{restaurant.slug}secret"
        contact = Contact(self.secret, phone, f"{self.secret}@example.com")
        wanted = {"date": day(2), "sitting": "lunch"}
        with connection.cursor() as cursor:  # so that both restaurants' rows share their ids
            for table in NUMBERED:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), 1, false)", [table])
        self.reservation = book(contact=contact, notes=self.secret, **wanted)
        cancel(reservation_id=book(contact=contact, **wanted).pk, actor=DESK)
        review = reviews.review_booking(
            catalog(), order(**wanted), actor=GUEST, prefill=vars(contact)
        )
        edit(slot(**wanted), tables=1, kept_back=0)
        entry = waitlist.join(catalog(), order(**wanted), contact=contact, actor=DESK)
        Task.open(self.reservation, Task.Kind.TELL_GUEST, about="reminder", note=self.secret)
        receipt = TransferReceipt.objects.create(
            reservation=self.reservation, amount=1, file=ContentFile(self.secret, "receipt.pdf")
        )
        Picture.new("RGB", (9, 9)).save(png := io.BytesIO(), "PNG")
        image = Image.objects.create(
            title=self.secret, file=ContentFile(png.getvalue(), f"{restaurant.slug}.png")
        )
        rendition = image.get_rendition("original").file.name
        job = Job.objects.create(
            restaurant=restaurant,
            name="booking.mail.notices.send_notice",
            arguments={"reservation_id": self.reservation.pk, "notice": "reminder"},
            due=now(),
            finished_at=now(),
            state="failed",
            error=self.secret,
        )
        owner = User.objects.get(email=restaurant.owner_email)
        *_, uid, welcome, _ = urlsplit(password_link(owner)).path.split("/")
        revision = Revision.page_revisions.last()
        self.ids = {
            "image": [image.pk],
            "mail/": [job.pk],
            "revision_id": [revision.pk if revision else 1],
            "page": [Page.objects.last().pk],
        }
        self.values = CHOICES | {
            "name": [rendition.split("/")[1], receipt.file.name.split("/")[1]],
            "slug": ["jixing", "orchid"],
            "token": [self.reservation.token, review.token, entry.token, welcome],
            "uidb64": [uid],
            "uuid": [Refund.objects.get().pk],
        }
        self.lookup = {"reference": self.reservation.reference, "phone": phone}
        self.fields = self.lookup | {"review": review.token, "r": self.reservation.token}
        self.fields |= dict.fromkeys(["q", "ref", "guest"], self.reservation.reference)

    def values_for(self, route, converter, name):
        if converter == "uuid":
            return self.values["uuid"]
        if route.endswith("tools/<str:name>") and name == "name":
            return ["getReservation", "modifyReservation", "cancelReservation"]
        if converter == "int" or re.search("(^|_)(id|pk)($|_)", name):
            where = (ids for text in (name, route) for key, ids in self.ids.items() if key in text)
            return next(where, [1])
        assert name in self.values, f"{route} is not covered: give `{name}` a value in Belongings."
        return self.values[name]

    def paths(self, route):
        choices = [self.values_for(route, *found) for found in PARAMETER.findall(route)]
        template = "/" + PARAMETER.sub("{}", route.replace("\\", ""))
        return [template.format(*values) for values in product(*choices)]

    def requests(self, client, path, host):
        headers = {"host": host, "x-reservation": self.reservation.token}
        yield lambda: client.get(path, self.fields, headers=headers)
        if path.endswith("/mcp"):
            call = {"name": "getReservation", "arguments": self.lookup}
            body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
            headers |= {"accept": "application/json, text/event-stream"}
            yield lambda: client.post(path, json.dumps(body), "application/json", headers=headers)
        elif "/tools/" in path:
            for body in (json.dumps(self.lookup), "{}"):
                yield lambda b=body: client.post(path, b, "application/json", headers=headers)
        else:
            yield lambda: client.post(path, self.fields, headers=headers)


def routes(urlconf):
    return list(dict.fromkeys(route for route, _ in walk(get_resolver(urlconf).url_patterns)))


def orchids_platform_rows():
    tables = (Job, Domain, StripeAccount)
    return [
        list(each.objects.filter(restaurant__slug="orchid").order_by("pk").values())
        for each in tables
    ]


def leaks(walked, *, client, host, theirs, secrets):
    """Each request that showed a secret, reached Orchid's schema, changed its rows, or crashed."""
    reached, before, cookies = [], orchids_platform_rows(), client.cookies.output(header="")

    def watch(execute, sql, *arguments):
        if "orchid" in connection.search_path_set_schemas or re.search(r'orchid"?\.', sql):
            reached.append(sql)
        return execute(sql, *arguments)

    client.raise_request_exception = False
    for path in (path for route in walked for path in theirs.paths(route)):
        for send in theirs.requests(client, path, host):
            reached.clear()
            client.cookies.load(cookies)  # signing out, or a strange session, clears them
            with transaction.atomic():
                with connection.execute_wrapper(watch):
                    response = send()
                    body = b"".join(response) + response.serialize_headers()
                faults = [secret for secret in secrets if secret.encode() in body]
                faults += ["schema"] * bool(reached) + ["crash"] * (response.status_code >= 500)
                if response.request["REQUEST_METHOD"] == "POST":
                    faults += ["rows"] * (orchids_platform_rows() != before)
                transaction.set_rollback(True)
            if faults:
                yield response.request["REQUEST_METHOD"], path, faults


@pytest.fixture
def theirs(orchid, jixing, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    Belongings(jixing, "+60123456789")
    with entered(orchid):
        belongings = Belongings(orchid, "+6591234567")
    belongings.values["festival"] = [catalog().festival.slug]
    with entered(None):
        yield belongings


ORCHIDS = ["orchidsecret", "Orchid Pavilion", "兰亭", "@orchid.example"]


def test_another_restaurants_owner_gets_nothing_of_either(theirs):
    everywhere = {
        "jixing.localhost": routes(settings.ROOT_URLCONF),
        "localhost": routes(settings.PLATFORM_URLCONF) + [path[1:] for path in MACHINE_PATHS],
    }
    visit = {"client": client_for("owner", "orchid"), "secrets": [*ORCHIDS, "jixingsecret"]}
    for host, walked in everywhere.items():
        assert list(leaks(walked, host=host, theirs=theirs, **visit)) == []


def test_an_owner_gets_nothing_with_another_restaurants_ids_and_tokens(theirs):
    admin = [route for route in routes(settings.ROOT_URLCONF) if route.startswith("admin/")]
    visit = {"client": client_for("owner"), "secrets": ORCHIDS}
    assert list(leaks(admin, host="jixing.localhost", theirs=theirs, **visit)) == []


def test_the_same_requests_do_open_things_at_their_own_restaurant(theirs):
    """Otherwise the walk could pass by asking for nothing real."""
    opened = [
        "<slug:festival>/r/<str:token>/",
        "<slug:festival>/review/<str:token>/",
        "admin/desk/reservations/<int:pk>/",
        "admin/images/<int:image_id>/",
        "admin/privacy/guest/",
    ]
    theirs.values["festival"] = [theirs.festival]
    visit = {"client": client_for("owner", "orchid"), "secrets": ["orchidsecret"]}
    for route in opened:
        found = list(leaks([route], host="orchid.localhost", theirs=theirs, **visit))
        assert any({"orchidsecret", "schema"} <= set(faults) for *_, faults in found), route


def test_a_route_with_a_new_kind_of_parameter_fails_the_walk(theirs):
    with pytest.raises(AssertionError, match="give `code` a value"):
        theirs.paths("vouchers/<str:code>/")
