"""Guests who are known across festivals, their meals, and the tables kept for them."""

from django.db import models
from django.db.models import Q
from django.utils.timezone import now

from booking.models.reservation import Reservation, Status
from festivals.models import Festival, Outlet


class Family(models.Model):
    """One row to a phone. A row that was merged only points to the record that it joined."""

    phone = models.CharField(max_length=32, unique=True)
    merged_into = models.ForeignKey("self", models.CASCADE, "doubles", null=True)
    name = models.CharField(max_length=120)
    email = models.EmailField(blank=True)
    note = models.TextField(blank=True)  # for staff alone
    news_since = models.DateTimeField(null=True)  # when they agreed to news, if they have
    news_by = models.CharField(max_length=254, blank=True)  # who recorded that
    listed_on = models.DateField(null=True)  # with no meal, it is kept for so long after this
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=now)

    def __str__(self) -> str:
        return self.name


class Visit(models.Model):
    """A family's booking, or a row of an earlier year's book. Read it as a `Meal`."""

    # With none, the family was erased, and this keeps its booking from making it again.
    family = models.ForeignKey(Family, models.SET_NULL, "visits", null=True)
    reservation = models.OneToOneField(Reservation, models.PROTECT, related_name="visit", null=True)
    thanked_at = models.DateTimeField(null=True)
    keep_table = models.BooleanField(null=True)  # their answer, for next year

    # Only a book's row has the rest, which a booking says for itself.
    outlet = models.ForeignKey(Outlet, models.SET_NULL, "+", null=True, db_index=False)
    kind = models.CharField(max_length=16, blank=True)
    date = models.DateField(null=True)
    sitting = models.CharField(max_length=60, blank=True)  # a key, or else the book's own words
    tables = models.JSONField(default=list)  # each one's set, guests and seating, likewise
    status = models.CharField(max_length=10, choices=Status, blank=True)
    name = models.CharField(max_length=120, blank=True)
    phone = models.CharField(max_length=32, blank=True)
    email = models.EmailField(blank=True)
    dietary = models.JSONField(default=list)
    wheelchair = models.BooleanField(default=False)
    notes = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(name="visit_in_a_book", fields=["date"], condition=Q(date__isnull=False))
        ]
        constraints = [
            models.CheckConstraint(
                name="visit_is_a_booking_or_a_row",
                condition=Q(reservation__isnull=True) ^ Q(date__isnull=True),
            )
        ]


class Invitation(models.Model):
    """Last year's table again. It waits its turn, and then has either a hold or a problem."""

    festival = models.ForeignKey(Festival, models.CASCADE, "invitations", db_index=False)
    repeats = models.ForeignKey(Visit, models.SET_NULL, "invitations", null=True)
    reservation = models.OneToOneField(
        Reservation, models.PROTECT, related_name="invitation", null=True
    )
    problem = models.JSONField(null=True)  # a Text
    by = models.CharField(max_length=254)
    whatsapp_agreed = models.BooleanField()  # the word of that person, who is an owner
    created_at = models.DateTimeField(default=now)
    until = models.DateTimeField()
    sent_at = models.DateTimeField(null=True)
    remind_at = models.DateTimeField(null=True)  # cleared once that has been seen to

    class Meta:
        constraints = [models.UniqueConstraint("festival", "repeats", name="one_invitation")]
