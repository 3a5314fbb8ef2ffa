"""The restaurant's own settings, and its outlets."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from booking.messages.reminders import replan_reminders
from cms.fields import PayNowField, PhoneField
from cms.owner.forms.base import EditForm
from cms.owner.forms.fields import time_zones, whole_number
from cms.owner.outlets import is_abroad, one_country
from cms.staff.payment_details import tell_owners_of_edit
from festivals.countries import country_of
from festivals.models import Outlet, Profile
from festivals.phones import phone_text
from festivals.typed import plain
from tenants.jobs.queue import enqueue
from tenants.versions import change_restaurant, refresh_restaurant

_ONE_LINE = r"\A[^\x00-\x1f\x7f\x85\u2028\u2029]*\Z"


class ProfileForm(EditForm):
    name = forms.RegexField(_ONE_LINE, label=_("Name in English"), max_length=100, strip=True)
    name_zh = forms.RegexField(
        _ONE_LINE, label=_("Name in Chinese"), max_length=100, strip=True, required=False
    )
    reminder_hours = forms.CharField(
        label=_("Remind guests this many hours before"),
        required=False,
        max_length=60,
        help_text=_("Such as 48, or 168, 24 for two reminders. Leave empty for none."),
    )
    paynow_id = PayNowField(
        label=_("PayNow UEN or mobile number"),
        required=False,
        help_text=_("Each guest then gets a code that fills in their sum and reference."),
    )
    listed = forms.BooleanField(
        label=_("List us in the search across restaurants"),
        required=False,
        help_text=_(
            "Guests and their assistants then find your free tables, at your page's prices."
        ),
    )
    layout = [
        ("", ["name name_zh", "logo", "email", "registration", "reference_prefix"]),
        (
            _("Deposits by transfer"),
            [
                "transfer_details",
                "transfer_details_zh",
                "paynow_id",
                "transfer_qr",
                "transfer_hold_hours",
            ],
        ),
        (_("Email"), ["reminder_hours", "staff_mail"]),
        (_("Guests' assistants"), ["listed", "show_inspector"]),
    ]

    class Meta(EditForm.Meta):
        model = Profile
        exclude = ["service_rate", "tax_rate", "tax_on_service"]
        help_texts = {
            "registration": _("It is printed on receipts."),
            "transfer_qr": _("It can be changed only here. Every owner is emailed when it is."),
            "show_inspector": _(
                "A small panel that shows what an AI assistant can do on your page."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.restaurant = refresh_restaurant()
        if not country_of(self.restaurant.country).paynow:
            del self.fields["paynow_id"]
        self.reminded = self.instance.reminder_hours
        self.initial["name"], self.initial["name_zh"] = (
            self.restaurant.name,
            self.restaurant.name_zh,
        )
        self.initial["listed"] = self.restaurant.listed
        self.initial["reminder_hours"] = ", ".join(map(str, self.reminded))

    def clean_reference_prefix(self) -> str:
        return plain(self.cleaned_data["reference_prefix"]).upper()

    def clean_reminder_hours(self) -> list[int]:
        typed = re.findall(r"[^\s,;、]+", plain(self.cleaned_data["reminder_hours"]))
        hours = {whole_number(each, 24 * 60) or 0 for each in typed}
        if 0 in hours or len(hours) > 5:
            raise ValidationError(_("Give up to five whole numbers of hours, from 1 to 1440."))
        return sorted(hours, reverse=True)

    def save(self, commit: bool = True) -> Profile:
        before = Profile.objects.get()
        profile: Profile = super().save()
        tell_owners_of_edit(before, profile, by=self.for_user)
        if set(profile.reminder_hours) != set(self.reminded):
            enqueue(replan_reminders)
        own = {name: self.cleaned_data[name] for name in ("name", "name_zh", "listed")}
        change_restaurant(self.restaurant, **own)
        return profile


class OutletForm(EditForm):
    phone = PhoneField(
        label=_("Phone"), max_length=32, help_text=_("The number that guests may call.")
    )
    whatsapp_phone = PhoneField(
        label=_("WhatsApp number"),
        max_length=32,
        required=False,
        help_text=_("Where guests' WhatsApp messages go, if not to that phone."),
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=time_zones)
    layout = [("", ["name name_zh", "address", "address_zh", "phone whatsapp_phone", "time_zone"])]

    class Meta(EditForm.Meta):
        model = Outlet
        fields = [
            "name",
            "name_zh",
            "address",
            "address_zh",
            "phone",
            "whatsapp_phone",
            "time_zone",
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("phone", "whatsapp_phone"):
            self.initial[name] = phone_text(getattr(self.instance, name))
        self.fields["address"].help_text = one_country()

    def clean(self) -> Any:
        for name in ("phone", "time_zone"):
            value = self.cleaned_data.get(name, "")
            if value != getattr(self.instance, name) and is_abroad(**{name: value}):
                self.add_error(name, one_country())
        return super().clean()
