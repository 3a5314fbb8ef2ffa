from django.db import models
from django.utils.functional import cached_property
from django.utils.timezone import now
from pydantic import TypeAdapter

from booking.actors import Channel
from booking.models.reservation import Reservation, new_token
from booking.models.waitlist import WaitlistEntry
from booking.ordering.quotes import Proposal
from festivals.catalog import Catalog, catalog_of
from festivals.models import Festival

PROPOSAL = TypeAdapter(Proposal)


class Review(models.Model):
    """A priced proposal to book, wait, change or cancel. Only a person confirms it."""

    class Kind(models.TextChoices):
        BOOK = "book"
        CHANGE = "change"
        CANCEL = "cancel"
        WAIT = "wait"

    class State(models.TextChoices):
        OPEN = "open"
        CONFIRMED = "confirmed"
        DECLINED = "declined"

    token = models.CharField(max_length=32, unique=True, default=new_token)
    kind = models.CharField(max_length=8, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    channel = models.CharField(max_length=8, choices=Channel)
    # Reviews are read by token alone and soon deleted, so these need no index.
    festival = models.ForeignKey(Festival, models.CASCADE, "+", db_index=False)
    reservation = models.ForeignKey(Reservation, models.PROTECT, "+", null=True, db_index=False)
    entry = models.ForeignKey(WaitlistEntry, models.CASCADE, "+", null=True, db_index=False)
    revision = models.PositiveIntegerField(default=0)
    wishes = models.JSONField(default=dict)
    kept_proposal = models.JSONField()
    prefill = models.JSONField(default=dict)  # any of name, phone and email, until it ends
    browser = models.CharField(max_length=32, blank=True)  # a keyed hash of the one that confirmed
    ip_hash = models.CharField(max_length=32, blank=True)  # so that a flood pushes out its own
    expires_at = models.DateTimeField()

    @property
    def catalog(self) -> Catalog:
        return catalog_of(self.festival_id)

    @cached_property
    def proposal(self) -> Proposal:
        return PROPOSAL.validate_python(self.kept_proposal)

    @property
    def is_new(self) -> bool:
        """It is about no booking yet, and so asks who the guest is."""
        return self.kind in (self.Kind.BOOK, self.Kind.WAIT)

    @property
    def timed_out(self) -> bool:
        return self.state == self.State.OPEN and self.expires_at <= now()


class VerificationCode(models.Model):
    """A code that was sent to a booking's guest. Its digits are worked out, and never stored."""

    reservation = models.ForeignKey(Reservation, models.CASCADE, "codes")
    seed = models.CharField(max_length=32, default=new_token)
    press = models.CharField(max_length=32, blank=True)  # a keyed hash of the page that asked
    tries = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(default=now)


class Attempt(models.Model):
    """One of something that is rationed, such as a lookup that found nothing."""

    key = models.CharField(max_length=32)  # a keyed hash of what, and of whose
    at = models.DateTimeField(default=now)

    class Meta:
        indexes = [models.Index(name="failed_lookup_count", fields=["key", "at"])]
