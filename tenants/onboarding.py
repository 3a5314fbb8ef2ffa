"""Onboarding: a restaurant's row, then its schema, then each layer's steps. All of it can rerun."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from babel.numbers import get_currency_precision, get_territory_currencies
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from tenants.context import current_restaurant, entered
from tenants.jobs.kinds import Lane, job
from tenants.jobs.queue import enqueue, jobs_of, retry
from tenants.models import Job, Restaurant
from tenants.schemas import create_schema, migrate_schema
from tenants.versions import raise_version

Step = Callable[[Restaurant, str], None]

# A slug is both a DNS label and a schema's name.
SLUG = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
RESERVED_SLUGS = {"admin", "api", "console", "mail", "public", "static", "www"}

_steps: list[Step] = []


def step(function: Step) -> Step:
    """Register an idempotent `(restaurant, owner_email)` step, run at set-up and upgrade."""
    _steps.append(function)
    return function


@transaction.atomic
def register(
    *, slug: str, name: str, country: str, owner_email: str, name_zh: str = ""
) -> Restaurant:
    """Record a restaurant. Asked again for one that is not yet set up, it gives the same one.

    Raises ValidationError, keyed by the name of the argument at fault.
    """
    facts = {"name": name.strip(), "name_zh": name_zh.strip(), "owner_email": owner_email.strip()}
    facts |= {"country": country.upper(), "currency": _currency_of(country.upper())}
    if taken := Restaurant.objects.filter(slug=_checked_slug(slug)).first():
        if taken.ready:
            raise ValidationError({"slug": f"There is already a restaurant at {taken.url()}"})
        if any(getattr(taken, field) != value for field, value in facts.items()):
            raise ValidationError({"slug": f"{taken.name} is being set up under this short name."})
        return taken
    restaurant = Restaurant(slug=slug, schema_name=slug, **facts)
    for field in ("name", "name_zh"):
        if not "".join(getattr(restaurant, field).split(" ")).replace("\u3000", "").isprintable():
            raise ValidationError({field: "A name is one line of plain text."})
    restaurant.full_clean()
    restaurant.save()
    create_schema(restaurant.schema_name)
    return restaurant


@transaction.atomic
def begin(restaurant: Restaurant) -> Job:
    """Have a worker set up a registered restaurant. Gives the job, whose state is the progress."""
    with entered(restaurant):
        retry(jobs_of(set_up))
        pending = jobs_of(set_up).filter(state=Job.State.PENDING)
        # Its worker may be dead, and if it is not, two runs take turns.
        pending.update(due=timezone.now(), leased_until=None, error="")
        return pending.first() or enqueue(set_up)


@job("restaurant.set_up", Lane.LONG, seconds=900)
def set_up() -> None:
    """Build the current restaurant's schema, and open it."""
    migrate_schema(current_restaurant().schema_name)
    open_restaurant()


@transaction.atomic
def open_restaurant() -> None:
    """Run every step and start routing to the restaurant, all or nothing."""
    restaurant = Restaurant.objects.select_for_update(no_key=True).get(pk=current_restaurant().pk)
    for run in _steps:
        run(restaurant, restaurant.owner_email)
    Restaurant.objects.filter(pk=restaurant.pk).update(ready=True, release=release())
    raise_version()


def behind_the_release() -> list[Restaurant]:
    """Those that may lack a permission or a recurring job, until `open_restaurant` runs again."""
    return list(Restaurant.objects.filter(ready=True).exclude(release=release()))


@cache
def release() -> str:
    """A digest of the code, since a step may depend on any of it."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    for package in ("booking", "cms", "festivals", "tenants"):
        for path in sorted((root / package).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _checked_slug(slug: str) -> str:
    if not SLUG.fullmatch(slug) or len(slug) > 40:
        message = "Use up to 40 small letters, digits and single hyphens, starting with a letter."
        raise ValidationError({"slug": message})
    if slug in RESERVED_SLUGS:
        raise ValidationError({"slug": f"The platform keeps “{slug}” for itself."})
    return slug


def _currency_of(country: str) -> str:
    currencies = get_territory_currencies(country)
    if not currencies:
        raise ValidationError({"country": "Give a country's two-letter code, such as MY or SG."})
    if get_currency_precision(currencies[0]) != 2:
        message = f"Prices are kept in cents, which {currencies[0]} does not have."
        raise ValidationError({"country": message})
    return currencies[0]
