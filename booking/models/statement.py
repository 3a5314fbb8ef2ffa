"""Bank statements, and what is remembered of their lines."""

from django.db import models
from django.utils.timezone import now

from booking.models.money import LedgerEntry


class Statement(models.Model):
    """One that staff are working through. It is deleted when they finish, or after a week."""

    class State(models.TextChoices):
        WORKING = "working"  # a worker has it
        UNREAD = "unread"  # it raised questions, or cannot be read
        READY = "ready"

    name = models.CharField(max_length=255)
    content = models.BinaryField()
    language = models.CharField(max_length=16)
    created_at = models.DateTimeField(default=now)
    state = models.CharField(max_length=8, choices=State, default=State.WORKING)
    percent = models.PositiveSmallIntegerField(default=0)
    meanings = models.JSONField(default=dict)  # see `questions.Given`
    named = models.JSONField(default=dict)  # a line's key → the reference that staff typed for it
    ticked = models.JSONField(default=dict)  # a line's key → the choice that staff left it with
    reading = models.JSONField(default=dict)  # questions, problems and what was passed over
    plan = models.JSONField(null=True)  # a `matching.Plan`
    version = models.PositiveIntegerField(default=0)  # of the plan, so an old page picks nothing


class BankLine(models.Model):
    """A line of money in that has been dealt with. Unless it is a booking's, only a hash."""

    key = models.CharField(max_length=32, unique=True)
    payment = models.ForeignKey(LedgerEntry, models.PROTECT, "bank_lines", null=True)
    undone = models.BooleanField(default=False)  # it was matched by mistake, so is never sure again
    # The rest is set only beside a payment.
    entered = models.BooleanField(default=False)  # the payment came from this line
    date = models.DateField(null=True)
    words = models.CharField(max_length=300, blank=True)
    receipts = models.JSONField(default=list)  # the ids of those that it settled
    matched_at = models.DateTimeField(null=True)
