"""The ledger, and the refunds that are still to go out."""

import uuid

from django.db import models
from django.db.models import Q
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from booking.models.reservation import Reservation
from festivals.models.fields import money_field


class Method(models.TextChoices):
    STRIPE = "stripe", _("Stripe")
    TRANSFER = "transfer", _("Transfer")
    CASH = "cash", _("Cash")


class LedgerEntry(models.Model):
    """Money that moved. Rows are only ever added."""

    class Kind(models.TextChoices):
        PAYMENT = "payment", _("Payment")
        REFUND = "refund", _("Refund")

    reservation = models.ForeignKey(Reservation, models.PROTECT, "ledger")
    kind = models.CharField(max_length=16, choices=Kind)
    method = models.CharField(max_length=8, choices=Method)
    amount = money_field()
    payment = models.ForeignKey("self", models.PROTECT, "reversals", null=True)
    at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["id"]
        constraints = [models.CheckConstraint(name="entry_is_positive", condition=Q(amount__gt=0))]


class Refund(models.Model):
    """Part or all of a payment that is to go back."""

    class State(models.TextChoices):
        OWED = "owed", _("Owed")
        MADE = "made", _("Made")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    reservation = models.ForeignKey(Reservation, models.PROTECT, "refunds")
    payment = models.ForeignKey(LedgerEntry, models.PROTECT, "refunds")
    amount = money_field()
    state = models.CharField(max_length=8, choices=State, default=State.OWED)
    created_at = models.DateTimeField(default=now)
