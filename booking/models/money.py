"""The ledger, and what is on its way into or out of it."""

import uuid
from decimal import Decimal

from django.db import models
from django.db.models import Q
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from booking.models.reservation import Reservation, new_token
from booking.models.triggers import Triggers
from festivals.models.fields import money_field

_APPEND_ONLY = """
    CREATE FUNCTION ledger_is_append_only() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        RAISE restrict_violation USING MESSAGE = 'Rows of the ledger are only ever added.';
    END $$;
    CREATE TRIGGER ledger_is_append_only BEFORE UPDATE OR DELETE ON booking_ledgerentry
        FOR EACH ROW EXECUTE FUNCTION ledger_is_append_only()
"""


class Method(models.TextChoices):
    STRIPE = "stripe", _("Stripe")
    TRANSFER = "transfer", _("Transfer")
    CASH = "cash", _("Cash")
    EARLIER = "earlier", _("Received earlier")  # by an imported book, which says not when or how


class LedgerEntry(models.Model):
    """Money that moved. Every kind but a payment names the payment that it is about."""

    class Kind(models.TextChoices):
        PAYMENT = "payment", _("Payment")
        VOID = "void", _("Recorded by mistake")
        REFUND = "refund", _("Refund")
        REFUND_FAILED = "refundFailed", _("Failed refund")
        REFUND_UNDONE = "refundUndone", _("Refund recorded by mistake")
        DISPUTE = "dispute", _("Dispute")
        DISPUTE_WON = "disputeWon", _("Dispute won")

    INWARD = (Kind.PAYMENT, Kind.REFUND_FAILED, Kind.REFUND_UNDONE, Kind.DISPUTE_WON)

    reservation = models.ForeignKey(Reservation, models.PROTECT, "ledger")
    kind = models.CharField(max_length=16, choices=Kind)
    method = models.CharField(max_length=8, choices=Method)
    amount = money_field()
    payment = models.ForeignKey("self", models.PROTECT, "reversals", null=True)
    at = models.DateTimeField(default=now, db_index=True)
    by = models.CharField(max_length=254, blank=True)
    account = models.CharField(max_length=255, blank=True)  # an owner may change Stripe accounts
    stripe_id = models.CharField(max_length=255, blank=True)  # payment intent, refund or dispute
    details = models.JSONField(default=dict, blank=True)  # ids alone; see `Memo` for the rest

    class Meta:
        ordering = ["id"]
        constraints = [
            Triggers(
                name="ledger_is_append_only",
                create=_APPEND_ONLY,
                drop="DROP FUNCTION ledger_is_append_only CASCADE",
            ),
            models.CheckConstraint(name="entry_is_positive", condition=Q(amount__gt=0)),
            models.CheckConstraint(
                name="entry_names_its_payment",
                condition=Q(kind="payment") ^ Q(payment__isnull=False),
            ),
            models.UniqueConstraint(
                name="stripe_counts_once", fields=["stripe_id", "kind"], condition=~Q(stripe_id="")
            ),
        ]

    @property
    def note(self) -> str:
        return self.memo.note if hasattr(self, "memo") else ""

    @property
    def paid_with(self) -> dict[str, str]:
        return self.memo.paid_with if hasattr(self, "memo") else {}

    @property
    def signed(self) -> Decimal:
        return Decimal(self.amount if self.kind in self.INWARD else -self.amount)


class Memo(models.Model):
    """What may be personal about a row of the ledger. It lies outside it, so it can be erased."""

    entry = models.OneToOneField(LedgerEntry, models.PROTECT, primary_key=True)
    note = models.CharField(max_length=300, blank=True)
    paid_with = models.JSONField(default=dict, blank=True)  # for the receipt; see `facts.Charge`


class Refund(models.Model):
    """Part or all of a payment that is to go back. Its id is its idempotency key at Stripe."""

    class State(models.TextChoices):
        OWED = "owed", _("Owed")
        MADE = "made", _("Made")
        REPLACED = "replaced", _("Replaced")  # by another refund, or by a dispute

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    reservation = models.ForeignKey(Reservation, models.PROTECT, "refunds")
    payment = models.ForeignKey(LedgerEntry, models.PROTECT, "refunds")
    amount = money_field()
    state = models.CharField(max_length=8, choices=State, default=State.OWED)
    by_hand = models.BooleanField(default=False)  # staff must act: no job will send it
    failure = models.TextField(blank=True)  # Stripe's reason
    # Stripe has it, and has not yet paid it out. It stays owed, and nobody else may return it.
    pending = models.CharField(max_length=64, blank=True)  # why: `insufficient_funds`, `processing`
    stripe_id = models.CharField(max_length=255, blank=True)  # of one that is or was pending
    created_at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["created_at"]
        indexes = [
            models.Index(name="refunds_owed", fields=["created_at"], condition=Q(state="owed"))
        ]
        constraints = [models.CheckConstraint(name="refund_is_positive", condition=Q(amount__gt=0))]


class Checkout(models.Model):
    """A payment page at Stripe. It is open until Stripe says that no more money can come by it."""

    session_id = models.CharField(max_length=255, primary_key=True)
    reservation = models.ForeignKey(Reservation, models.PROTECT, "checkouts")
    account = models.CharField(max_length=255)
    amount = money_field()
    expires_at = models.DateTimeField()
    is_open = models.BooleanField(default=True)
    # The guest has finished on the page, and their bank has yet to answer. If this is still set
    # on a closed page, the bank declined.
    processing = models.BooleanField(default=False)
    paused_hold = models.BooleanField(default=False)  # which would otherwise have lapsed meanwhile

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_open_checkout", fields=["reservation"], condition=Q(is_open=True)
            )
        ]


class StrayPayment(models.Model):
    """Money at Stripe for a booking that is not here, as after a backup is restored."""

    payment_intent = models.CharField(max_length=255, unique=True)
    reference = models.CharField(max_length=255)
    amount = money_field()
    paid_at = models.DateTimeField()
    done_at = models.DateTimeField(null=True, blank=True)  # the row stays, or a sweep would add it


class TransferReceipt(models.Model):
    """A guest's proof of a transfer. Only a staff view serves the file."""

    class State(models.TextChoices):
        WAITING = "waiting", _("To check")
        CONFIRMED = "confirmed", _("Confirmed")
        REJECTED = "rejected", _("Rejected")

    reservation = models.ForeignKey(Reservation, models.PROTECT, "transfer_receipts")
    file = models.FileField(upload_to="receipts", blank=True)
    size = models.PositiveIntegerField(default=0)  # in bytes
    amount = money_field()  # what was due when it was sent
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    paused_hold = models.BooleanField(default=False)  # the hold would otherwise have lapsed
    repeats = models.BooleanField(default=False)  # of money that another receipt stood for
    sent_at = models.DateTimeField(default=now)
    decided_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["id"]


class Company(models.Model):
    """Whom a booking's receipts, quotations and pro-formas are made out to."""

    reservation = models.OneToOneField(Reservation, models.PROTECT, related_name="company")
    name = models.CharField(max_length=120)
    registration = models.CharField(max_length=300, blank=True)
    address = models.TextField(blank=True)
    tax_number = models.CharField(max_length=300, blank=True)
    order_number = models.CharField(max_length=300, blank=True)
    due_on = models.DateField(null=True, blank=True)


class Paper(models.Model):
    """A quotation or a pro-forma, as it was issued."""

    class Kind(models.TextChoices):
        QUOTATION = "QT"
        PRO_FORMA = "PF"

    reservation = models.ForeignKey(Reservation, models.PROTECT, "papers")
    kind = models.CharField(max_length=2, choices=Kind)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    contents = models.JSONField()  # see `booking.payments.papers`
    issued_at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["id"]

    @property
    def number(self) -> str:
        return f"{self.kind}-{self.pk:05}"
