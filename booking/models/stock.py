from django.db import models
from django.db.models import Q

from booking.models.reservation import Reservation
from festivals.models import AddOn, DaySitting, Offer, Slot


class Claim(models.Model):
    """A booking's use of a slot, window, add-on or offer. `booking.stock.claims` writes these."""

    reservation = models.ForeignKey(Reservation, models.PROTECT, "claims")
    slot = models.ForeignKey(Slot, models.PROTECT, "claims", null=True, db_index=False)
    add_on = models.ForeignKey(AddOn, models.PROTECT, "claims", null=True)
    window = models.ForeignKey(DaySitting, models.PROTECT, "claims", null=True, db_index=False)
    offer = models.ForeignKey(Offer, models.PROTECT, "claims", null=True, db_index=False)
    date = models.DateField(null=True)  # of its window, or on which its add-on is served
    quantity = models.PositiveIntegerField()
    desk = models.PositiveIntegerField(default=0)  # how many of them staff booked
    held = models.BooleanField(default=False)
    until = models.DateTimeField(null=True)  # after which it no longer counts

    class Meta:
        indexes = [
            models.Index(
                name="claim_count", fields=["slot"], include=["quantity", "desk", "held", "until"]
            ),
            models.Index(name="claim_by_day", fields=["date"], condition=Q(date__isnull=False)),
            models.Index(name="claim_by_offer", fields=["offer"], condition=Q(offer__isnull=False)),
        ]
        constraints = [
            models.CheckConstraint(
                name="claim_is_on_one_thing",
                condition=Q(slot__isnull=False, add_on=None, window=None, offer=None)
                | Q(slot=None, add_on__isnull=False, window=None, offer=None)
                | Q(slot=None, add_on=None, window__isnull=False, offer=None)
                | Q(slot=None, add_on=None, window=None, offer__isnull=False),
            ),
            models.CheckConstraint(
                name="claim_adds_up", condition=Q(quantity__gte=1, desk__lte=models.F("quantity"))
            ),
        ]
