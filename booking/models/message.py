from django.db import models
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from booking.models.reservation import Reservation
from booking.models.waitlist import WaitlistEntry


class Message(models.Model):
    """One thing that a guest was told, and what became of it. Its words are not kept."""

    class Channel(models.TextChoices):
        EMAIL = "email", _("Email")
        WHATSAPP = "whatsapp", "WhatsApp"
        BY_HAND = "byHand", _("WhatsApp, from the desk")
        SPOKEN = "spoken", _("Told by staff")

    class State(models.TextChoices):
        """In order. Reports come late, twice and mixed up, so a message only moves onward."""

        WAITING = "waiting", _("Waiting to be sent")
        SENDING = "sending", _("Being sent")
        FAILED = "failed", _("Not sent")
        SENT = "sent", _("Sent")
        DELIVERED = "delivered", _("Delivered")
        READ = "read", _("Read")
        BOUNCED = "bounced", _("Did not arrive")
        SPAM = "spam", _("Marked as spam")

    class Why(models.TextChoices):
        """It was not sent, or did not arrive."""

        RATIONED = "rationed", _("Too many today for a booking that is unpaid")
        STOPPED = "stopped", _("The guest replied STOP")
        NOT_ON_WHATSAPP = "notOnWhatsApp", _("This phone may not have WhatsApp")
        NOT_APPROVED = "notApproved", _("WhatsApp has not approved this template")
        DAILY_LIMIT = "dailyLimit", _("WhatsApp's limit for the day was reached")
        DISCONNECTED = "disconnected", _("WhatsApp was disconnected")
        REFUSED = "refused", _("WhatsApp refused it")
        DOWN = "down", _("WhatsApp was not available")
        UNANSWERED = "unanswered", _("WhatsApp never said whether it took it")

    key = models.UUIDField(unique=True)  # by which its carrier's reports name it
    reservation = models.ForeignKey(Reservation, models.PROTECT, "messages", null=True)
    entry = models.ForeignKey(WaitlistEntry, models.CASCADE, "messages", null=True)
    what = models.CharField(max_length=24)  # a Notice, or an Aside
    channel = models.CharField(max_length=12, choices=Channel)
    to = models.CharField(max_length=254)
    state = models.CharField(max_length=12, choices=State, default=State.SENDING)
    why = models.CharField(max_length=16, choices=Why, blank=True)
    at = models.DateTimeField(default=now)
    by = models.CharField(max_length=254, blank=True)  # if staff sent it
    note = models.TextField(blank=True)  # the restaurant's explanation, for if it is sent anew
    rationed = models.BooleanField(default=False)  # its phone was not known to be the guest's
    failing_since = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(name="messages_lately", fields=["channel", "at"])]

    @property
    def is_lost(self) -> bool:
        return self.state in (self.State.FAILED, self.State.BOUNCED)

    def move_on(self, state: State, *, why: str = "") -> bool:
        """False if it had got that far already."""
        order = self.State.values
        if self.channel == self.Channel.WHATSAPP:  # it can fail on one device and reach another
            order.remove(self.State.BOUNCED)
            order.insert(order.index(self.State.DELIVERED), self.State.BOUNCED)
        earlier = Message.objects.filter(pk=self.pk, state__in=order[: order.index(state)])
        return bool(earlier.update(state=state, why=why))
