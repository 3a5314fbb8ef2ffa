"""Health, readiness and Prometheus metrics, and the middleware that counts requests."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import gettempdir
from time import perf_counter

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import REGISTRY, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from deploy.http.logs import request_id, route_of
from deploy.settings.environment import installation
from tenants.disk import has_room
from tenants.jobs import queue
from tenants.middleware import Handler, not_found
from tenants.models import Job, Restaurant
from tenants.schemas import PUBLIC, is_migrated

logger = logging.getLogger("reunion.requests")

SLOW_SECONDS = 1
REQUESTS = Histogram(
    "reunion_request_seconds",
    "Time to answer a request",
    ["route", "status"],
    buckets=[0.005, 0.025, 0.1, 0.5, 2.5],
)


def observe(get_response: Handler) -> Handler:
    """Give each request an id and time it. Log all but the reads that went well."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if getattr(request, "is_dummy", False):  # Wagtail's preview, within a real request
            return get_response(request)
        identifier = os.urandom(8).hex()
        token, started = request_id.set(identifier), perf_counter()
        try:
            response = get_response(request)
            seconds, route = perf_counter() - started, route_of(request)
            status = response.status_code
            REQUESTS.labels(route, status).observe(seconds)
            if request.method not in ("GET", "HEAD") or status >= 400 or seconds > SLOW_SECONDS:
                facts = {"route": route, "status": status, "ms": round(seconds * 1000)}
                logger.info("%s", request.method, extra={"facts": facts})
        finally:
            request_id.reset(token)
        response["X-Request-ID"] = identifier
        return response

    return middleware


def _plain(text: str | bytes, status: int = 200) -> HttpResponse:
    return HttpResponse(text, status=status, content_type="text/plain; version=0.0.4")


def health(request: HttpRequest) -> HttpResponse:
    return _plain("ok\n")


def full_disk() -> Path | None:
    """A place that Reunion writes to, and that has no room."""
    places = [installation.path, installation.path / "postgres", installation.media]
    return next((each for each in [*places, Path(gettempdir())] if not has_room(each)), None)


def readiness(request: HttpRequest) -> HttpResponse:
    """Guests can book without the broker, the workers or mail, so those do not count.

    A proxy asks with `?exclude=disk`, as a server whose disk is full still has pages to give.
    """
    if request.GET.get("exclude") != "disk" and full_disk():
        return _plain("The disk is full.\n", 503)
    try:
        migrated = is_migrated(PUBLIC)
    except DatabaseError:
        return _plain("The database does not answer.\n", 503)
    return _plain("ok\n") if migrated else _plain("The database needs `reunion upgrade`.\n", 503)


class PlatformCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        for name, meaning, value in [
            ("restaurants", "Restaurants served", Restaurant.objects.filter(ready=True).count()),
            ("jobs_due", "Jobs waiting for a worker", queue.waiting().count()),
            ("jobs_failed", "Jobs given up on", Job.objects.filter(state="failed").count()),
            ("job_lag_seconds", "How long the oldest has waited", queue.lag().total_seconds()),
        ]:
            yield GaugeMetricFamily(f"reunion_{name}", meaning, value)


def metrics(request: HttpRequest) -> HttpResponse:
    given = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if not (settings.METRICS_TOKEN and constant_time_compare(given, settings.METRICS_TOKEN)):
        return not_found()
    registry = CollectorRegistry()
    registry.register(PlatformCollector())
    # Under `reunion serve`, each web process keeps its counts in a file of this directory.
    many_processes = "PROMETHEUS_MULTIPROC_DIR" in os.environ
    registry.register(MultiProcessCollector(None) if many_processes else REGISTRY)
    return _plain(generate_latest(registry))
