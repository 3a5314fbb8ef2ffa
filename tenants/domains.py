"""Custom domains. One is served only after it has been seen to lead to this platform."""

import http.client
import re
from contextlib import closing
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils import timezone
from django.views.decorators.http import require_safe

from tenants.directory import directory
from tenants.middleware import not_found
from tenants.models import Domain, Restaurant
from tenants.versions import change_restaurant

CHALLENGE_PATH = "/.well-known/reunion-domain"
HOST_NAME = re.compile(r"([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z][a-z0-9-]{0,61}[a-z0-9]")
TIMEOUT_SECONDS = 5


def add_domain(restaurant: Restaurant, name: str) -> Domain:
    """`name` may be pasted as an address, with its scheme and a closing slash."""
    name = re.sub(r"^https?://|[./]+$", "", name.strip().lower())
    try:
        name = name.encode("idna").decode()
    except UnicodeError:
        name = ""
    if len(name) > 253 or not HOST_NAME.fullmatch(name):
        raise ValidationError("Give a host name alone, such as book.example.com.")
    if f".{name}".endswith(f".{settings.PLATFORM_DOMAIN}"):
        raise ValidationError(f"Names under {settings.PLATFORM_DOMAIN} are the platform's own.")
    domain, _ = Domain.objects.get_or_create(name=name, defaults={"restaurant": restaurant})
    if domain.restaurant_id != restaurant.pk:
        raise ValidationError(f"{name} already belongs to {domain.restaurant.name}.")
    if domain.retired:
        domain.retired = False
        domain.save(update_fields=["retired"])
        change_restaurant(restaurant)
    return domain


def verify(domain: Domain) -> None:
    """Ask the domain for its challenge, which only this platform can answer."""
    platform = urlsplit(settings.PLATFORM_URL)
    port = platform.port if platform.scheme == "http" else None  # there is no certificate yet
    try:
        with closing(http.client.HTTPConnection(domain.name, port, TIMEOUT_SECONDS)) as server:
            server.request("GET", CHALLENGE_PATH)
            answer = server.getresponse().read(100)
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise ValidationError(f"{domain} did not answer ({cause}). {_advice()}") from error
    if answer != domain.challenge.encode():
        raise ValidationError(f"{domain} leads to another server. {_advice()}")
    Domain.objects.filter(pk=domain.pk).update(verified_at=timezone.now())


def _advice() -> str:
    return f"Point it at {settings.PLATFORM_DOMAIN} with a CNAME record, then verify it again."


def make_primary(domain: Domain) -> None:
    """Use it in links and mail from now on. The restaurant's other addresses go on working."""
    if domain.verified_at is None:
        raise ValidationError(f"Verify {domain} first.")
    if domain.retired:
        raise ValidationError(f"{domain} was removed. Add it again first.")
    change_restaurant(domain.restaurant, primary_domain=domain.name)


@transaction.atomic
def set_origin_trial_token(domain: Domain, token: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9+/=]{0,2000}", token):
        raise ValidationError("An origin-trial token is one line of base64.")
    Domain.objects.filter(pk=domain.pk).update(origin_trial_token=token)
    change_restaurant(domain.restaurant)


@transaction.atomic
def remove(domain: Domain, *, for_good: bool = False) -> None:
    """Guests may have links to a name that was served, so it forwards them unless `for_good`."""
    if for_good or domain.verified_at is None:
        domain.delete()
    else:
        Domain.objects.filter(pk=domain.pk).update(retired=True)
    Restaurant.objects.filter(primary_domain=domain.name).update(primary_domain="")
    change_restaurant(domain.restaurant)


@require_safe
def answer_challenge(request: HttpRequest) -> HttpResponse:
    host, _port = split_domain_port(request.META.get("HTTP_HOST", ""))
    domain = Domain.objects.filter(name=host).first()
    if domain is None:
        return not_found()
    return HttpResponse(domain.challenge, content_type="text/plain")


@require_safe
def allow_certificate(request: HttpRequest) -> HttpResponse:
    """Caddy asks this before it gets a certificate for a name that it has not met."""
    host, _port = split_domain_port(request.GET.get("domain", ""))
    served = host == settings.PLATFORM_DOMAIN or directory.route(host)
    return HttpResponse(status=200 if served else 404)
