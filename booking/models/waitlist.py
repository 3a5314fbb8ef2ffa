from django.db import models
from django.db.models import Q
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from booking.actors import Channel
from booking.models.reservation import Reservation, new_token
from festivals.models import Festival, Slot


class WaitlistEntry(models.Model):
    """A party that waits for a slot. An offer is a held reservation."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        OFFERED = "offered", _("Offered a table")
        LEFT = "left", _("Left the list")

    token = models.CharField(max_length=32, unique=True, default=new_token)
    festival = models.ForeignKey(Festival, models.CASCADE, "+")
    slot = models.ForeignKey(Slot, models.CASCADE, "waiting")
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    wishes = models.JSONField()  # a booking.ordering.orders.Order
    channel = models.CharField(max_length=8, choices=Channel)
    name = models.CharField(max_length=120)
    phone = models.CharField(max_length=32, blank=True)
    email = models.EmailField(blank=True)
    whatsapp = models.BooleanField(default=False)  # they agreed to messages there
    ip_hash = models.CharField(max_length=32, blank=True)  # keyed; for the limits on guests
    created_at = models.DateTimeField(default=now)
    reservation = models.OneToOneField(Reservation, models.PROTECT, null=True, related_name="offer")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["slot", "phone"],
                condition=Q(state="waiting") & ~Q(phone=""),
                name="one_place_in_a_queue",
            )
        ]
