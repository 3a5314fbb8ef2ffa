"""What a restaurant sets once, for all its festivals."""

from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from festivals.models.fields import Named
from festivals.prices import Rates
from festivals.text import Text


def _rate_field(label: Any) -> Any:
    limits = [MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(100))]
    return models.DecimalField(label, max_digits=5, decimal_places=2, validators=limits)


def _image_field(label: Any) -> Any:
    return models.ForeignKey(
        "wagtailimages.Image", models.SET_NULL, "+", verbose_name=label, null=True, blank=True
    )


def two_days_before() -> list[int]:
    return [48]


class Profile(models.Model):
    """The one row of a restaurant's own settings, made when it is onboarded."""

    class StaffMail(models.TextChoices):
        EACH = "each", _("An email for each new booking")
        DIGEST = "digest", _("One email a day")
        NONE = "none", _("No email")

    email = models.EmailField(_("email"), help_text=_("Guests' replies go here."))
    logo = _image_field(_("logo"))
    reference_prefix = models.CharField(
        _("letters that start each reference"),
        max_length=4,
        validators=[RegexValidator(r"\A[A-Z]+\Z", _("Use one to four capital letters."))],
    )
    registration = models.CharField(
        _("company name and registration number"), max_length=200, blank=True
    )

    service_rate = _rate_field(_("service charge, %"))
    tax_rate = _rate_field(_("tax, %"))
    tax_on_service = models.BooleanField(_("tax is also charged on the service charge"))

    transfer_details = models.TextField(
        _("transfer details in English"),
        max_length=500,
        blank=True,
        help_text=_("Your DuitNow or PayNow details. Leave empty if you take no transfers."),
    )
    transfer_details_zh = models.TextField(
        _("transfer details in Chinese"), max_length=500, blank=True
    )
    paynow_id = models.CharField(_("PayNow UEN or mobile number"), max_length=20, blank=True)
    transfer_qr = _image_field(_("transfer QR code"))
    transfer_hold_hours = models.PositiveSmallIntegerField(
        _("hours that a table is held for a transfer"),
        default=24,
        validators=[MinValueValidator(1), MaxValueValidator(336)],
    )

    reminder_hours = ArrayField(
        models.PositiveSmallIntegerField(validators=[MinValueValidator(1)]),
        verbose_name=_("remind guests this many hours before"),
        size=5,
        default=two_days_before,
        blank=True,
    )
    staff_mail = models.CharField(
        _("tell us of new bookings"), max_length=8, choices=StaffMail, default=StaffMail.DIGEST
    )
    show_inspector = models.BooleanField(_("show the agent inspector on the page"), default=True)

    class Meta:
        constraints = [models.CheckConstraint(name="one_profile", condition=models.Q(id=1))]
        permissions = [
            ("edit_festivals", "Edit festivals, menus, tables and terms"),
            ("manage_restaurant", "Manage staff, payments and the restaurant's settings"),
        ]

    @property
    def rates(self) -> Rates:
        return Rates(self.service_rate, self.tax_rate, self.tax_on_service)

    @property
    def transfer_text(self) -> Text:
        return Text(self.transfer_details, self.transfer_details_zh)

    @property
    def takes_transfers(self) -> bool:
        return bool(self.transfer_text or self.transfer_qr_id or self.paynow_id)


class Outlet(Named):
    address = models.CharField(_("address in English"), max_length=200)
    address_zh = models.CharField(_("address in Chinese"), max_length=120, blank=True)
    phone = models.CharField(_("phone"), max_length=32)  # E.164
    whatsapp_phone = models.CharField(max_length=32, blank=True)  # if that one has no WhatsApp
    time_zone = models.CharField(_("time zone"), max_length=64)

    class Meta:
        ordering = ["id"]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def chat_phone(self) -> str:
        return str(self.whatsapp_phone or self.phone)

    @property
    def address_text(self) -> Text:
        return Text(self.address, self.address_zh)
