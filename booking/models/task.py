from django.db import models
from django.db.models import Q, Value
from django.db.models.functions import Concat, Trim
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from booking.models.reservation import Reservation


class Task(models.Model):
    """Something for staff to do that cannot be read from the state of a reservation."""

    class Kind(models.TextChoices):
        TELL_GUEST = "tellGuest", _("Tell a guest whom no message reached")
        BOUNCED = "bounced", _("An email did not arrive")
        MENU_OVERDUE = "menuOverdue", _("Menu not chosen in time")
        LATE_PAYMENT = "latePayment", _("Late payment")
        DISPUTE = "dispute", _("Dispute")
        REFUNDED = "refunded", _("Refunded in Stripe, but still booked")

    reservation = models.ForeignKey(Reservation, models.PROTECT, "tasks")
    kind = models.CharField(max_length=16, choices=Kind)
    about = models.CharField(max_length=255, blank=True)  # for a message, the Notice
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=now)
    done_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["reservation", "kind", "about"],
                condition=Q(done_at=None),
                name="one_open_task",
            )
        ]

    @staticmethod
    def open(reservation: Reservation, kind: Kind, *, about: str = "", note: str = "") -> None:
        """Add it, unless the same task is open already. That one then gains the note."""
        task = Task(reservation=reservation, kind=kind, about=about, note=note)
        Task.objects.bulk_create([task], ignore_conflicts=True)
        if note:
            same = reservation.tasks.filter(kind=kind, about=about, done_at=None)
            same.exclude(note__endswith=note).update(
                note=Trim(Concat("note", Value(f" {note}"), output_field=models.TextField()))
            )
