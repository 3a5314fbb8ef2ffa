"""The public schema: restaurants, their domains and Stripe accounts, and everyone's jobs."""

import secrets
import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Restaurant(models.Model):
    """A tenant. Change its row with `versions.change_restaurant`."""

    slug = models.SlugField(max_length=40, unique=True)
    schema_name = models.CharField(max_length=63, unique=True)
    name = models.CharField(max_length=100)
    name_zh = models.CharField(max_length=100, blank=True)
    country = models.CharField(max_length=2)
    currency = models.CharField(max_length=3)
    owner_email = models.EmailField()
    primary_domain = models.CharField(max_length=253, blank=True)
    version = models.BigIntegerField(default=1)
    ready = models.BooleanField(default=False)
    release = models.CharField(max_length=16, blank=True)  # whose onboarding steps it last had
    suspended = models.BooleanField(default=False)
    listed = models.BooleanField(default=False)  # its owner chose to be found at the platform
    created_at = models.DateTimeField(default=timezone.now)

    # True on a copy whose version was raised by a transaction that may yet roll back.
    provisional = False

    class Meta:
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.name

    @property
    def host(self) -> str:
        return self.primary_domain or f"{self.slug}.{settings.PLATFORM_DOMAIN}"

    def url(self, path: str = "/") -> str:
        """The absolute address of `path` at this restaurant."""
        return (
            settings.PLATFORM_URL.replace(f"//{settings.PLATFORM_DOMAIN}", f"//{self.host}") + path
        )


class Listing(models.Model):
    """What a listed restaurant sells, in brief. See `booking.planning.listings`."""

    restaurant = models.OneToOneField(Restaurant, models.CASCADE, related_name="listing")
    version = models.BigIntegerField()  # the restaurant's, when this was made
    festivals = models.JSONField()

    def __str__(self) -> str:
        return str(self.restaurant)


def new_challenge() -> str:
    return secrets.token_hex(16)


class Domain(models.Model):
    """A restaurant's own host name, served only once it is verified."""

    restaurant = models.ForeignKey(Restaurant, models.CASCADE, related_name="domains")
    name = models.CharField(max_length=253, unique=True)
    challenge = models.CharField(max_length=32, default=new_challenge)
    verified_at = models.DateTimeField(null=True, blank=True)
    origin_trial_token = models.TextField(blank=True)
    retired = models.BooleanField(default=False)  # it only forwards the links that guests have

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class StripeAccount(models.Model):
    """A connected account. Old ones stay, as their payments may still be refunded."""

    restaurant = models.ForeignKey(Restaurant, models.PROTECT, related_name="stripe_accounts")
    account_id = models.CharField(max_length=255, unique=True)
    current = models.BooleanField(default=True)
    can_charge = models.BooleanField(default=False)
    details = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["restaurant"], condition=Q(current=True), name="one_current_stripe_account"
            )
        ]

    def __str__(self) -> str:
        return self.account_id


class Job(models.Model):
    """Work to do inside a restaurant, at or after `due`."""

    class State(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    uuid = models.UUIDField(default=uuid.uuid4, editable=False)
    restaurant = models.ForeignKey(Restaurant, models.CASCADE, related_name="jobs")
    name = models.CharField(max_length=200)
    lane = models.CharField(max_length=16)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    due = models.DateTimeField()
    leased_until = models.DateTimeField(null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True, blank=True)  # for a person who waits for it
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["lane", "due"], condition=Q(state="pending"), name="jobs_due"),
            models.Index(
                fields=["restaurant", "name"], condition=Q(state="pending"), name="jobs_of_a_kind"
            ),
            models.Index(fields=["restaurant"], condition=Q(state="failed"), name="jobs_failed"),
        ]

    def __str__(self) -> str:
        return self.name


class Submission(models.Model):
    """A form that was just sent, to any restaurant or the console. See `deploy.http.repeats`."""

    key = models.CharField(max_length=32, primary_key=True)  # a keyed hash of its page and fields
    page = models.CharField(max_length=32, db_index=True)
    location = models.TextField(blank=True)  # where it led; empty while it is being saved
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key
