"""A festival and its days."""

from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from festivals.calendar import Kind
from festivals.models.fields import Named, price_field
from festivals.models.restaurant import Outlet
from festivals.terms import DepositKind


def usual_refund_tiers() -> list[dict[str, int]]:
    return [{"hours": 168, "percent": 100}, {"hours": 48, "percent": 50}]


def _deposit_fits(name: str) -> models.CheckConstraint:
    return models.CheckConstraint(
        name=name,
        condition=models.Q(deposit_value__gte=0)
        & (~models.Q(deposit_kind=DepositKind.PERCENT) | models.Q(deposit_value__lte=100)),
        violation_error_message=_("A deposit cannot be more than 100% of the total."),
    )


class Festival(Named):
    outlet = models.ForeignKey(Outlet, models.PROTECT, "festivals", verbose_name=_("outlet"))
    slug = models.SlugField(_("web address"), unique=True)
    kind = models.CharField(_("festival"), max_length=16, choices=Kind)
    code = models.CharField(
        _("code in references"),
        max_length=8,
        validators=[RegexValidator(r"\A[A-Z0-9]+\Z", _("Use capitals and digits, such as CNY27."))],
    )

    # Written when the festival's page is published or unpublished.
    published = models.BooleanField(default=False, editable=False)
    copy = models.JSONField(default=dict, editable=False)  # a festivals.copy.Copy

    opens_at = models.DateTimeField(_("online booking opens"), null=True, blank=True)
    cutoff_minutes = models.PositiveIntegerField(
        _("online booking and changes stop, in minutes before a sitting"),
        default=180,
        validators=[MaxValueValidator(60 * 24 * 90)],
    )
    max_online_tables = models.PositiveSmallIntegerField(
        _("most tables in one online booking"),
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
    )
    waitlist = models.BooleanField(_("keep a waitlist for full sittings"), default=True)

    deposit_kind = models.CharField(
        _("deposit"), max_length=8, choices=DepositKind, default=DepositKind.PERCENT
    )
    deposit_value = price_field(_("percentage or sum"), default=Decimal(50))
    refund_tiers = models.JSONField(_("refunds"), default=usual_refund_tiers, blank=True)

    menu_later = models.BooleanField(_("guests may choose their menu later"), default=False)
    menu_later_deposit = price_field(_("deposit a table, without a menu"), default=Decimal(300))
    menu_deadline_days = models.PositiveSmallIntegerField(
        _("menus are chosen this many days before"), default=7, validators=[MaxValueValidator(90)]
    )

    notice_hours = models.PositiveSmallIntegerField(
        _("hours of notice for a takeaway order"),
        default=48,
        validators=[MaxValueValidator(24 * 90)],
    )
    delivery_fee = price_field(_("delivery fee"), default=Decimal(0))
    delivery_postcodes = models.JSONField(default=list, blank=True)  # see festivals.postcodes

    class Meta:
        ordering = ["-id"]
        constraints = [_deposit_fits("festival_deposit_fits")]


class Day(Named):
    """A date, under its festival name. It may have its own deposit and refund tiers."""

    festival = models.ForeignKey(Festival, models.CASCADE, "days")
    date = models.DateField(_("date"))
    deposit_kind = models.CharField(_("deposit"), max_length=8, choices=DepositKind, blank=True)
    deposit_value = price_field(_("percentage or sum"), default=Decimal(0))
    refund_tiers = models.JSONField(_("refunds"), null=True, blank=True)

    class Meta:
        ordering = ["date"]
        constraints = [
            models.UniqueConstraint("festival", "date", name="one_day_a_date"),
            _deposit_fits("day_deposit_fits"),
        ]
