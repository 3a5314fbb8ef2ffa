from django.db import models
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from booking.models.reservation import Reservation
from booking.models.waitlist import WaitlistEntry


class Message(models.Model):
    """One thing that a guest was told, and what became of it. Its words are not kept."""

    class Channel(models.TextChoices):
        EMAIL = "email", _("Email")

    class State(models.TextChoices):
        """In order. Reports come late, twice and mixed up, so a message only moves onward."""

        SENDING = "sending", _("Being sent")
        FAILED = "failed", _("Not sent")
        SENT = "sent", _("Sent")
        DELIVERED = "delivered", _("Delivered")
        BOUNCED = "bounced", _("Did not arrive")
        SPAM = "spam", _("Marked as spam")

    key = models.UUIDField(unique=True)  # by which its carrier's reports name it
    reservation = models.ForeignKey(Reservation, models.PROTECT, "messages", null=True)
    entry = models.ForeignKey(WaitlistEntry, models.CASCADE, "messages", null=True)
    what = models.CharField(max_length=24)  # a Notice, or an Aside
    channel = models.CharField(max_length=12, choices=Channel)
    to = models.CharField(max_length=254)
    state = models.CharField(max_length=12, choices=State, default=State.SENDING)
    at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["id"]

    def move_on(self, state: State) -> bool:
        """False if it had got that far already."""
        earlier = self.State.values[: self.State.values.index(state)]
        return bool(Message.objects.filter(pk=self.pk, state__in=earlier).update(state=state))
