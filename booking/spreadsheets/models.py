from django.db import models
from django.utils.timezone import now

from booking.models import Reservation
from festivals.models import Festival


class ImportedRow(models.Model):
    """What the book last said of a reservation, to tell its changes from the desk's."""

    key = models.CharField(max_length=32, db_index=True)  # a keyed hash of whose and when
    reservation = models.OneToOneField(Reservation, models.PROTECT, related_name="+")
    said = models.JSONField(default=dict)  # a keyed hash of each fact; see `facts.Marks`
    kept = models.CharField(max_length=32, blank=True)  # a version of the row that staff declined


class Meaning(models.Model):
    """What staff once said a heading or a value means."""

    scope = models.CharField(max_length=40)
    kind = models.CharField(max_length=40)
    words = models.CharField(max_length=32)  # a keyed hash, since a title may name a guest
    answer = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_meaning", fields=["scope", "kind", "words"])
        ]


class Upload(models.Model):
    """A book on its way in through the admin. It is deleted after a day."""

    class State(models.TextChoices):
        CHECKING = "checking"
        CHECKED = "checked"
        IMPORTING = "importing"
        IMPORTED = "imported"

    festival = models.ForeignKey(Festival, models.CASCADE, "+")
    year = models.PositiveSmallIntegerField(null=True)  # if it is of families, and books nothing
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    by = models.CharField(max_length=254)
    language = models.CharField(max_length=16)
    created_at = models.DateTimeField(default=now)
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    meanings = models.JSONField(default=dict)  # see `questions.Given`
    percent = models.PositiveSmallIntegerField(default=0)
    preview = models.JSONField(default=dict)
