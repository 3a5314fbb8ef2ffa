"""Every route of Ji Xing and of the platform, tried with all that belongs to Orchid Pavilion.

Routes are read from the URL configuration, so a new one is walked as soon as it exists. If it has
a kind of parameter that `Belongings` has no value for, the walk fails until it is given one.
"""

import re

import pytest
from django.conf import settings
from django.db import connection, transaction

from deploy.http.urls.machines import MACHINE_PATHS
from tenants.context import entered
from tenants.models import Domain, Job, StripeAccount
from tests.fixtures.belongings import Belongings
from tests.fixtures.bookings import catalog
from tests.fixtures.routes import routes
from tests.fixtures.staff import client_for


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
