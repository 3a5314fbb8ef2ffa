"""A booking of tables or of takeaway, what it bought, and its history."""

import datetime as dt
import secrets
from decimal import Decimal

from django.db import models
from django.db.models import Case, Q, Value, When
from django.db.models.functions import Coalesce
from django.utils.functional import cached_property
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter

from booking.actors import BY_STAFF, Actor, Channel
from booking.ordering.quotes import LineKind, Needs
from festivals.catalog import Catalog, catalog_of
from festivals.models import AddOn, DaySitting, Festival, Offer, SetMenu, Slot
from festivals.models.fields import money_field
from festivals.prices import ZERO
from festivals.refusals import Code, Refusal
from festivals.sets import A_LA_CARTE, ServedSet
from festivals.terms import Terms
from festivals.text import Text
from tenants.prepared import insert

TERMS = TypeAdapter(Terms)
SERVED = TypeAdapter(ServedSet)
# In a query of tables, the short code of each one's set. It is null until a menu is chosen.
SET_KEY = Case(When(sold__isnull=False, then=Coalesce("sold__menu__key", Value(A_LA_CARTE.key))))


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Status(models.TextChoices):
    HELD = "held", _("Held")
    CONFIRMED = "confirmed", _("Confirmed")
    SEATED = "seated", _("Arrived")
    NO_SHOW = "noShow", _("No-show")
    EXPIRED = "expired", _("Expired")
    CANCELLED = "cancelled", _("Cancelled")


STATUS_TEXT = {
    "held": Text("Held", "已留位"),
    "confirmed": Text("Confirmed", "已确认"),
    "seated": Text("Seated", "已入座"),
    "noShow": Text("Did not arrive", "未到"),
    "expired": Text("Expired", "已过期"),
    "cancelled": Text("Cancelled", "已取消"),
}
TAKEAWAY_STATUS_TEXT = STATUS_TEXT | {
    "held": Text("Held", "待付款"),
    "seated": Text("Collected", "已取餐"),
    "noShow": Text("Not collected", "未取餐"),
}

_NEXT: dict[str, set[str]] = {
    Status.HELD: {
        Status.CONFIRMED,
        Status.SEATED,
        Status.NO_SHOW,
        Status.EXPIRED,
        Status.CANCELLED,
    },
    Status.CONFIRMED: {Status.SEATED, Status.NO_SHOW, Status.CANCELLED},
    Status.SEATED: {Status.CONFIRMED, Status.HELD},
    Status.NO_SHOW: {Status.CONFIRMED, Status.HELD, Status.SEATED},
    Status.EXPIRED: {Status.HELD},
    Status.CANCELLED: {Status.HELD, Status.CONFIRMED},
}


class ReservationQuerySet(models.QuerySet["Reservation"]):
    def standing(self) -> ReservationQuerySet:
        """Those that use tables now."""
        held = Q(status=Status.HELD) & (Q(lapses=False) | Q(hold_until__gt=now()))
        return self.filter(Q(status__in=[Status.CONFIRMED, Status.SEATED]) | held)

    def unpaid_online(self) -> ReservationQuerySet:
        """Holds that guests made themselves, and have paid nothing on."""
        holds = self.standing().filter(status=Status.HELD, hold_until__isnull=False, ledger=None)
        return holds.exclude(channel__in=BY_STAFF)


class Reservation(models.Model):
    reference = models.CharField(max_length=24, unique=True)
    token = models.CharField(max_length=32, unique=True, default=new_token)  # in the guest's links
    festival = models.ForeignKey(Festival, models.PROTECT, "reservations")
    day_sitting = models.ForeignKey(DaySitting, models.PROTECT, "reservations")
    status = models.CharField(max_length=10, choices=Status)
    revision = models.PositiveIntegerField(default=0)  # also its calendar event's SEQUENCE
    channel = models.CharField(max_length=8, choices=Channel)
    created_at = models.DateTimeField(default=now)
    made_on = models.DateField()  # that day, at the outlet
    confirmed_at = models.DateTimeField(null=True, blank=True)
    settled_at = models.DateTimeField(null=True, blank=True)  # at the restaurant's till

    # A hold that does not lapse turns overdue. One that waits only for a menu has no end.
    hold_until = models.DateTimeField(null=True, blank=True)
    lapses = models.BooleanField(default=False)
    hold_shortened = models.BooleanField(default=False)  # by the limits on its address

    name = models.CharField(max_length=120)
    phone = models.CharField(max_length=32, blank=True)
    email = models.EmailField(blank=True)
    whatsapp = models.BooleanField(default=False, db_default=False)  # they agreed to messages there
    ip_hash = models.CharField(max_length=32, blank=True)  # keyed; for the limits on guests
    # Tables that its guest added online, which count against those limits until they are paid for.
    added_tables = models.PositiveSmallIntegerField(default=0)
    added_at = models.DateTimeField(null=True, blank=True)
    calendar_uid = models.CharField(max_length=64, blank=True)  # set once its token is replaced

    party_size = models.PositiveIntegerField()
    table_count = models.PositiveSmallIntegerField()  # a takeaway order has none, and no party
    menu_chosen = models.BooleanField()
    a_la_carte = models.BooleanField(default=False)
    children = models.PositiveSmallIntegerField(default=0)  # among its party
    infants = models.PositiveSmallIntegerField(default=0)
    baby_chairs = models.PositiveSmallIntegerField(default=0)
    wheelchair = models.BooleanField(default=False)
    dietary = models.JSONField(default=list, blank=True)
    notes = models.TextField(blank=True)
    deliver_to = models.CharField(max_length=300, blank=True)

    kept_terms = models.JSONField()
    subtotal = money_field()
    service = money_field()
    tax = money_field()
    deposit = money_field()
    forfeited = money_field(default=ZERO)
    forfeited_before_cancelling = money_field(default=ZERO)  # for if it is reinstated
    forfeit_in_dispute = money_field(default=ZERO)  # forfeited too, if a dispute is won

    told_at = models.DateTimeField(null=True, blank=True)  # last confirmation, change or reminder
    coming_to = models.BigIntegerField(null=True, blank=True)  # the sitting that they answered for
    for_digest = models.BooleanField(default=False)

    # True on a copy that was reached by its private link, whose pages may then repeat that link.
    opened_privately = False

    objects = ReservationQuerySet.as_manager()

    class Meta:
        permissions = [
            ("view_kitchen", "See what to cook"),
            ("work_desk", "Take, change and seat reservations"),
            ("override_rules", "Set aside a rule, a price or a refund tier"),
            ("view_reports", "See reports and exports"),
        ]
        indexes = [
            models.Index(name="reservation_phone", fields=["phone"]),
            models.Index(
                name="reservation_holds", fields=["hold_until"], condition=Q(status=Status.HELD)
            ),
            models.Index(name="reservation_ip_hash", fields=["ip_hash"], condition=~Q(ip_hash="")),
        ]
        constraints = [
            models.CheckConstraint(name="status_is_known", condition=Q(status__in=Status.values)),
            models.CheckConstraint(
                name="lapsing_needs_a_time",
                condition=Q(lapses=False) | Q(hold_until__isnull=False),
            ),
            models.CheckConstraint(
                name="every_table_has_a_guest",
                condition=Q(table_count__gte=1, party_size__gte=models.F("table_count"))
                | Q(table_count=0, party_size=0),
            ),
            models.CheckConstraint(
                name="money_is_not_negative", condition=Q(deposit__gte=0, forfeited__gte=0)
            ),
        ]

    def __str__(self) -> str:
        return self.reference

    @property
    def catalog(self) -> Catalog:
        return catalog_of(self.festival_id)

    @property
    def when(self) -> DaySitting:
        """Its sitting or window, with day and hours, from the catalog and so without a query."""
        return self.catalog.times.get(self.day_sitting_id) or self.day_sitting

    @property
    def is_invitation(self) -> bool:
        return self.channel == Channel.INVITE

    @property
    def is_takeaway(self) -> bool:
        return not self.table_count

    @cached_property
    def terms(self) -> Terms:
        return TERMS.validate_python(self.kept_terms)

    @property
    def needs(self) -> Needs:
        party = self.infants, self.baby_chairs, self.wheelchair
        return Needs(tuple(self.dietary), self.notes, *party, self.deliver_to, self.children)

    @property
    def bill_known(self) -> bool:
        """As `Quote.bill_known`."""
        return self.menu_chosen and not self.a_la_carte

    @property
    def total(self) -> Decimal:
        return Decimal(self.subtotal + self.service + self.tax)

    @property
    def lapses_at(self) -> dt.datetime | None:
        return self.hold_until if self.status == Status.HELD and self.lapses else None

    @property
    def current_status(self) -> Status:
        """A hold is expired once its time is up, whether or not a worker has said so yet."""
        lapsed = self.lapses_at is not None and self.lapses_at <= now()
        return Status.EXPIRED if lapsed else Status(self.status)

    @property
    def status_text(self) -> Text:
        words = TAKEAWAY_STATUS_TEXT if self.is_takeaway else STATUS_TEXT
        return words[self.current_status]

    @property
    def upcoming(self) -> bool:
        return self.current_status in (Status.HELD, Status.CONFIRMED)

    @property
    def says_coming(self) -> bool:
        """They pressed “We are coming” on a reminder, and have not moved since."""
        return self.coming_to == self.day_sitting_id

    @property
    def overdue(self) -> bool:
        waiting = self.status == Status.HELD and not self.lapses
        return waiting and self.hold_until is not None and self.hold_until <= now()

    def refund_percent(self) -> int:
        return self.terms.refund_percent(starts_at=self.when.starts_at, at=now())

    def refuse_as_it_stands(self) -> Refusal:
        message = Text(
            "This reservation can no longer be changed. Its status is: {status}.",
            "此预订{status}，无法再更改。",
        )
        return Refusal(Code.TOO_LATE, message.fill(status=self.status_text))

    def move_to(self, status: Status, *, by: Actor, note: str = "") -> None:
        """Save, with a new status. The caller holds the lock, and sees to the stock."""
        if status not in _NEXT[self.status]:
            raise self.refuse_as_it_stands()
        self.status = status
        self.save()
        self.record(status.value, by=by, note=note)

    def record(self, what: str, *, by: Actor, note: str = "") -> None:
        insert(Event.of(self, what, by=by, note=note))


class SoldSet(models.Model):
    """A set as it was sold, never edited. Every table that bought the same shares the row."""

    digest = models.UUIDField(primary_key=True)
    menu = models.ForeignKey(SetMenu, models.PROTECT, "sales", null=True)  # none: à la carte
    kept_set = models.JSONField()


class Table(models.Model):
    reservation = models.ForeignKey(Reservation, models.PROTECT, "tables")
    position = models.PositiveSmallIntegerField()
    slot = models.ForeignKey(Slot, models.PROTECT, "reserved")
    sold = models.ForeignKey(SoldSet, models.PROTECT, "tables", null=True)
    guests = models.PositiveSmallIntegerField()
    children = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position"]


class Extra(models.Model):
    """A line of the bill as it was sold. `PricedExtra` says what each field is for."""

    reservation = models.ForeignKey(Reservation, models.PROTECT, "extras")
    add_on = models.ForeignKey(AddOn, models.PROTECT, "sales", null=True)
    key = models.CharField(max_length=24, blank=True)
    name = models.CharField(max_length=120)
    name_zh = models.CharField(max_length=120, blank=True)
    quantity = models.PositiveSmallIntegerField()
    price = money_field()
    basis = models.CharField(max_length=4)
    kind = models.CharField(max_length=12, default=LineKind.REQUEST.value)
    tax_rate = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    percent = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    given_for = money_field(default=ZERO)
    offer = models.ForeignKey(Offer, models.PROTECT, "lines", null=True)

    class Meta:
        ordering = ["id"]


class Event(models.Model):
    """One step in a reservation's history: a new status, `changed`, or another short word."""

    reservation = models.ForeignKey(Reservation, models.PROTECT, "events")
    at = models.DateTimeField(default=now)
    what = models.CharField(max_length=24)
    channel = models.CharField(max_length=8, choices=Channel)
    by = models.CharField(max_length=254, blank=True)
    note = models.TextField(blank=True)
    override = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    @classmethod
    def of(cls, reservation: Reservation, what: str, *, by: Actor, note: str = "") -> Event:
        return cls(
            reservation=reservation,
            what=what,
            channel=by.channel,
            by=by.name,
            note=note,
            override=by.override,
        )
