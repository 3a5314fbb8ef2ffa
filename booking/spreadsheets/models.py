from django.db import models
from django.utils.timezone import now

from booking.models import Reservation
from festivals.models import Festival


class ImportedRow(models.Model):
    """Lets a row be known again, even after its reservation has been moved or cancelled."""

    key = models.CharField(max_length=32, db_index=True)  # a keyed hash of whose and when
    reservation = models.OneToOneField(Reservation, models.PROTECT, related_name="+")


class Upload(models.Model):
    """A book on its way in through the admin. It is deleted after a day."""

    class State(models.TextChoices):
        CHECKING = "checking"
        CHECKED = "checked"
        IMPORTING = "importing"
        IMPORTED = "imported"

    festival = models.ForeignKey(Festival, models.CASCADE, "+")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    by = models.CharField(max_length=254)
    language = models.CharField(max_length=16)
    created_at = models.DateTimeField(default=now)
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    meanings = models.JSONField(default=dict)  # see `names.Meanings`
    percent = models.PositiveSmallIntegerField(default=0)
    preview = models.JSONField(default=dict)
