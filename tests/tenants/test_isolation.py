"""The ways in which one restaurant's data could reach another, below the screens."""

import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.conf import settings
from django.contrib.auth.models import Permission, User
from django.contrib.contenttypes.models import ContentType
from django.core.cache import caches
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction
from django.http import HttpResponse
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext

from festivals.models import Profile
from tenants import directory
from tenants.addresses import client_address
from tenants.context import NoRestaurant, current_restaurant, entered
from tenants.middleware import route_by_host
from tenants.models import Restaurant
from tenants.versions import VERSIONS, per_version, raise_version


def prefix():
    return Profile.objects.get(pk=1).reference_prefix


def test_rows_that_share_a_primary_key_stay_apart(orchid, jixing):
    with entered(orchid):
        theirs = prefix()
    assert prefix() == "JX" != theirs


def test_what_was_cached_for_old_versions_is_let_go(jixing):
    profile = per_version(Profile.objects.get)
    first = weakref.ref(profile())
    for _ in range(VERSIONS):
        raise_version()
        profile()
    gc.collect()
    assert first() is None


@pytest.mark.parametrize("alias", settings.CACHES)
def test_every_cache_keys_by_restaurant(alias, orchid, jixing):
    ours = caches[alias].make_key("wagtail_site_root_paths")
    with entered(orchid):
        assert caches[alias].make_key("wagtail_site_root_paths") != ours


def test_cached_content_type_ids_are_right_in_every_restaurant(orchid, jixing):
    cached = ContentType.objects.get_for_model(Profile)
    for restaurant in (jixing, orchid):
        with entered(restaurant):
            assert Permission.objects.get(codename="edit_festivals").content_type_id == cached.pk


def test_schemas_name_their_constraints_alike_so_later_migrations_find_them(database):
    def names(schema):
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT conname FROM pg_constraint WHERE connamespace = %s::regnamespace", [schema]
            )
            return sorted(name for (name,) in cursor)

    assert "one_profile" in names("jixing")
    assert names("jixing") == names("orchid")


def test_a_rollback_does_not_leave_queries_in_the_previous_restaurant(committed, orchid, jixing):
    def by_exception():
        with suppress(ZeroDivisionError), transaction.atomic():
            prefix()
            raise ZeroDivisionError

    def by_savepoint():
        with transaction.atomic():
            by_exception()
            assert prefix() != "JX"

    def by_committing_a_failed_transaction():
        with transaction.atomic(), suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("SELECT 1 / 0")

    for roll_back in (by_exception, by_savepoint, by_committing_a_failed_transaction):
        assert prefix() == "JX"
        with entered(orchid):
            roll_back()
            assert prefix() != "JX"


def test_a_new_connection_returns_to_the_restaurant(committed, jixing):
    prefix()
    connection.close()
    assert prefix() == "JX"


def test_another_thread_is_inside_no_restaurant(jixing):
    with ThreadPoolExecutor(1) as thread, pytest.raises(NoRestaurant):
        thread.submit(current_restaurant).result()


def test_routing_a_known_host_costs_no_query(database, monkeypatch):
    monkeypatch.setattr(directory, "REREAD_SECONDS", 60)
    view = route_by_host(lambda request: HttpResponse(current_restaurant().slug))
    request = RequestFactory().get("/", headers={"host": "JiXing.localhost.:8000"})
    view(request)
    with CaptureQueriesContext(connection) as queries:
        assert view(request).content == b"jixing"
    assert len(queries) == 0


def test_a_previews_made_up_host_does_not_switch_restaurant(jixing):
    request = RequestFactory().get("/", headers={"host": "orchid.localhost"})
    request.is_dummy = True
    view = route_by_host(lambda request: HttpResponse(current_restaurant().slug))
    assert view(request).content == b"jixing"


def test_another_process_sees_an_edit_within_a_second(jixing, monkeypatch):
    clock = [time.monotonic()]
    monkeypatch.setattr(directory, "monotonic", lambda: clock[0])
    elsewhere, cached = directory.Directory(), per_version(prefix)

    def seen_elsewhere():
        with entered(elsewhere.route("jixing.localhost").restaurant):
            return cached()

    assert seen_elsewhere() == "JX"
    Profile.objects.update(reference_prefix="NEW")
    raise_version()
    assert (cached(), seen_elsewhere()) == ("NEW", "JX")
    clock[0] += 0.95
    assert seen_elsewhere() == "NEW"


def test_an_edit_that_rolls_back_leaves_nothing_in_the_cache(jixing):
    cached = per_version(prefix)
    with transaction.atomic():
        Profile.objects.update(reference_prefix="NEW")
        raise_version()
        assert cached() == "NEW"
        transaction.set_rollback(True)
    assert cached() == "JX"


def test_links_are_built_from_the_restaurants_own_domain(jixing, settings):
    assert not hasattr(settings, "WAGTAILADMIN_BASE_URL")
    settings.PLATFORM_URL, settings.PLATFORM_DOMAIN = "https://tables.example", "tables.example"
    assert jixing.url("/admin/") == "https://jixing.tables.example/admin/"
    jixing.primary_domain = "book.jixing.example"
    assert jixing.url("/admin/") == "https://book.jixing.example/admin/"


def test_uploads_lie_under_their_restaurant_and_only_renditions_are_served(
    orchid, jixing, jixing_client, orchid_client, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    for name in ("images/dish.png", "original_images/dish.png"):
        default_storage.save(name, ContentFile(b"picture"))
    url = default_storage.url("images/dish.png")
    assert b"".join(jixing_client.get(url).streaming_content) == b"picture"
    assert jixing_client.get(default_storage.url("original_images/dish.png")).status_code == 404
    for elsewhere in (url, url.replace("jixing", "orchid")):
        assert orchid_client.get(elsewhere).status_code == 404
    with entered(orchid), pytest.raises(SuspiciousFileOperation):
        default_storage.open("../jixing/images/dish.png")


@pytest.mark.parametrize(
    "path", ["users/", "users/new/", "groups/", "sites/", "documents/", "bulk/auth/user/delete/"]
)
def test_wagtails_own_user_site_and_document_screens_are_closed(path, jixing, jixing_client):
    assert not User.objects.filter(is_superuser=True).exists()
    jixing_client.force_login(User.objects.create_superuser("boss"))
    assert jixing_client.get(f"/admin/{path}").status_code == 404


def test_inline_script_is_allowed_under_the_admin_alone(jixing_client, platform_client):
    def policy(client, path):
        return client.get(path, follow=True)["Content-Security-Policy"]

    assert "unsafe-inline" in policy(jixing_client, "/admin/login/")
    for strict in (policy(jixing_client, "/"), policy(platform_client, "/console/")):
        assert "default-src 'self'" in strict
        assert "unsafe" not in strict


@pytest.mark.parametrize(
    ("peer", "forwarded", "believed"),
    [
        ("198.51.100.1", "203.0.113.9", "198.51.100.1"),
        ("10.0.0.1", "203.0.113.9", "203.0.113.9"),
        ("10.0.0.1", "192.0.2.1, 203.0.113.9, 10.0.0.2", "203.0.113.9"),
        ("::ffff:10.0.0.1", "203.0.113.9", "203.0.113.9"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
    ],
)
def test_forwarded_addresses_count_only_from_named_proxies(peer, forwarded, believed, settings):
    settings.TRUSTED_PROXIES = ["10.0.0.0/24"]
    request = RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    assert client_address(request) == believed


def test_https_is_believed_only_from_named_proxies(jixing_client, settings):
    def is_secure():
        response = jixing_client.get("/", headers={"x-forwarded-proto": "https"})
        return response.wsgi_request.is_secure()

    assert not is_secure()
    settings.TRUSTED_PROXIES = ["127.0.0.1"]
    assert is_secure()


def test_a_restaurant_without_a_schema_never_falls_through_to_public(platform_client):
    Restaurant.objects.create(slug="new", schema_name="new", name="New")
    assert platform_client.get("/admin/", headers={"host": "new.localhost"}).status_code == 404
