import json
import logging
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils.timezone import now

from deploy.http.logs import JsonFormatter, scrub
from tenants import storage
from tenants.models import Job
from tests.fixtures.bookings import catalog, hold


@pytest.fixture
def lines():
    """What is logged, formatted as it happens."""
    seen, handler = [], logging.Handler()
    handler.emit = lambda record: seen.append(json.loads(JsonFormatter().format(record)))
    logging.root.addHandler(handler)
    yield seen
    logging.root.removeHandler(handler)


def test_health_and_readiness_answer_by_address_and_without_https(database, settings):
    settings.SECURE_SSL_REDIRECT = True
    client = Client(headers={"host": "10.0.0.7:8000"})
    assert [client.get(path).text for path in ("/healthz", "/readyz")] == ["ok\n", "ok\n"]
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM django_migrations WHERE app = 'tenants'")
    assert client.get("/healthz").status_code == 200
    assert client.get("/readyz").status_code == 503


def test_readiness_fails_without_the_database(committed, monkeypatch):
    connection.close()
    monkeypatch.setitem(connection.settings_dict, "NAME", "gone")
    assert [Client().get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]


def test_metrics_need_the_token(jixing, jixing_client, settings):
    def scrape(token):
        return Client().get("/metrics", headers={"authorization": f"Bearer {token}"})

    assert scrape("").status_code == 404
    settings.METRICS_TOKEN = "secret"
    assert scrape("guess").status_code == 404
    jixing_client.get("/admin/login/")
    Job.objects.create(restaurant=jixing, name="late", lane="money", due=now() - timedelta(hours=1))
    text = scrape("secret").text
    for line in (
        'reunion_request_seconds_count{route="admin/login/",status="200"}',
        "reunion_restaurants 2.0",
        "reunion_jobs_due 1.0",
        "reunion_job_lag_seconds 36",
    ):
        assert line in text


def test_a_request_is_logged_by_its_route_and_never_its_token(jixing, jixing_client, lines):
    reservation = hold()
    response = jixing_client.post(f"/{catalog().festival.slug}/r/{reservation.token}/")
    [line] = lines
    assert (line["restaurant"], line["request"]) == ("jixing", response["X-Request-ID"])
    assert line["status"] == response.status_code
    assert reservation.token not in json.dumps(line)


def test_a_crash_is_logged_with_its_place_but_not_its_words(jixing_client, lines, monkeypatch):
    def crash():
        raise ValueError("Tan Ah Kow")

    monkeypatch.setattr(storage, "current_restaurant", crash)
    jixing_client.raise_request_exception = False
    response = jixing_client.get("/media/jixing/images/secret-name.png")
    assert (lines[0]["error"], lines[0]["restaurant"]) == ("ValueError", "jixing")
    assert lines[0]["request"] == response["X-Request-ID"]
    assert lines[0]["trace"][-1].endswith("in crash")
    assert "Tan Ah Kow" not in str(lines)
    assert "secret-name" not in str(lines)


@pytest.mark.parametrize(
    "private",
    [
        "tan@example.com",
        "+60 12-345 6789",
        "JX-CNY27-7KQ4M",
        "Zm9vYmFyYmF6cXV4cXV1eDEy",
        "s://:p@h",
    ],
)
def test_what_could_identify_a_guest_is_hidden(private):
    assert scrub(f"Refused {private} today") == "Refused [hidden] today"
