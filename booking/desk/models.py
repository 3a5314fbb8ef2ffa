from django.db import models
from django.utils.timezone import now

from booking.models import Reservation
from festivals.models import DaySitting, Festival, Outlet


class NamedTable(models.Model):
    """A table on the floor. It belongs to the outlet, so that next year's festival has it too."""

    outlet = models.ForeignKey(Outlet, models.CASCADE, "+")
    seating_key = models.CharField(max_length=24)
    name = models.CharField(max_length=20)
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("outlet", "name", name="one_table_a_name")]


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def current(self) -> AssignmentQuerySet:
        """A party that has moved, cancelled or not come has no table, though its row remains."""
        there = Reservation.objects.standing().filter(
            pk=models.OuterRef("reservation"), day_sitting=models.OuterRef("day_sitting")
        )
        return self.filter(models.Exists(there))


class Assignment(models.Model):
    reservation = models.ForeignKey(Reservation, models.CASCADE, "+")
    day_sitting = models.ForeignKey(DaySitting, models.CASCADE, "+", db_index=False)
    table = models.ForeignKey(NamedTable, models.CASCADE, "+")

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("day_sitting", "table", name="one_party_a_table")]


class Printing(models.Model):
    """The chef's sheet for a day, or with no date for the festival, as it was last printed."""

    festival = models.ForeignKey(Festival, models.CASCADE, "+")
    date = models.DateField(null=True)
    at = models.DateTimeField(default=now)
    snapshot = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["festival", "date"], name="one_last_printing", nulls_distinct=False
            )
        ]
