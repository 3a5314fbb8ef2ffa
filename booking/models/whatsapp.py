"""The restaurant's Cloud API account, and what guests have said to it."""

from django.db import models
from django.db.models import Q
from django.utils.timezone import now

from booking.models.reservation import Reservation


class WhatsAppAccount(models.Model):
    """There is one, or none."""

    class State(models.TextChoices):
        CHECKING = "checking"
        CONNECTED = "connected"
        REFUSED = "refused"

    sealed = models.TextField()  # the owner's details, encrypted
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    trouble = models.TextField(blank=True)  # why it was refused, in WhatsApp's words
    name = models.TextField(blank=True)
    phone = models.TextField(blank=True)  # as WhatsApp writes it
    daily_limit = models.PositiveIntegerField(null=True)  # of phones; none if there is no limit
    templates = models.JSONField(default=dict)  # by name: a status, and the reason for it
    checked_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)  # when WhatsApp was last down or busy
    next_turn = models.DateTimeField(default=now)  # the first moment for another message


class Reply(models.Model):
    """A message from a guest to the connected number."""

    key = models.CharField(
        max_length=64, unique=True
    )  # a hash of WhatsApp's id, which holds the phone
    phone = models.CharField(max_length=32, blank=True, db_index=True)  # WhatsApp may withhold it
    reservation = models.ForeignKey(Reservation, models.PROTECT, "replies", null=True)
    text = models.TextField(blank=True)  # none in a voice message, or a picture with no caption
    at = models.DateTimeField(default=now)
    done_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(name="replies_unread", fields=["id"], condition=Q(done_at=None))]


class Stop(models.Model):
    """A phone's last word on being sent messages. It outlives erasure, so as to be obeyed."""

    phone = models.CharField(max_length=32, unique=True)
    stopped = models.BooleanField()
    at = models.DateTimeField()
