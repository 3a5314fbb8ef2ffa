"""The terms of a festival, and of one of its days."""

from decimal import Decimal
from typing import Any

from django import forms
from django.forms.models import fields_for_model
from django.utils.translation import gettext_lazy as _

from cms.owner.forms.base import EditForm, Layout
from cms.owner.forms.fields import Amount, RefundTiers, formfield_for
from cms.staff.payment_details import tell_owners_of_edit
from cms.staff.roles import MANAGE_RESTAURANT
from festivals.catalog import terms_for
from festivals.models import Day, Festival, Profile
from festivals.terms import DepositKind, Terms
from festivals.typed import names_currency, plain
from tenants.context import current_restaurant

_RATES = ["service_rate", "tax_rate", "tax_on_service"]
_TRANSFERS = ["transfer_details", "transfer_details_zh"]
_OF_TABLES = [
    *("deposit_kind", "deposit_value", "service_rate", "tax_on_service"),
    *("cutoff_hours", "max_online_tables", "waitlist"),
    *("menu_later", "menu_later_deposit", "menu_deadline_days"),
]

TAKEAWAY_TERMS = ["notice_hours", "delivery_fee", "delivery_postcodes"]


class _DepositForm(EditForm):
    refund_tiers = RefundTiers(
        label=_("If a guest cancels"),
        required=False,
        help_text=_("Later than these, nothing goes back. Empty them all for no refunds."),
    )
    takeaway_layout: Layout

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.profile = Profile.objects.get()
        self.fields["deposit_value"].required = False

    def leave_out_tables(self) -> None:
        """For a festival of takeaway alone. They keep their values, in case it gains tables."""
        for name in _OF_TABLES:
            self.fields.pop(name, None)
        self.layout = self.takeaway_layout

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        kind, amount = values.get("deposit_kind"), values.get("deposit_value")
        if "deposit_value" in self.errors or "deposit_value" not in self.fields:
            return values
        typed = plain(self["deposit_value"].data)
        if kind not in DepositKind.values or kind == DepositKind.NONE:
            values["deposit_value"] = Decimal(0)
        elif not amount:
            self.add_error("deposit_value", _("Give a figure above 0, or choose no deposit."))
        elif kind == DepositKind.PERCENT and names_currency(typed, current_restaurant().currency):
            self.add_error("deposit_value", _("This is a sum. Choose “A sum for each table”."))
        elif kind != DepositKind.PERCENT and typed.endswith("%"):
            message = _("This is a percentage. Choose “A percentage of the total”.")
            self.add_error("deposit_value", message)
        elif kind == DepositKind.PERCENT and amount > 100:
            self.add_error("deposit_value", _("A deposit cannot be more than 100% of the total."))
        return values


class TermsForm(_DepositForm):
    cutoff_hours = Amount(
        label=_("Online booking and changes stop, in hours before a sitting"),
        min_value=0,
        max_value=24 * 90,
        decimal_places=2,
    )
    layout = [
        (_("Deposit and refunds"), ["deposit_kind deposit_value", "refund_tiers"]),
        (_("How guests pay the deposit"), _TRANSFERS),
        (_("Service charge and tax"), ["service_rate tax_rate", "tax_on_service"]),
        (_("Booking online"), ["opens_at", "cutoff_hours", "max_online_tables", "waitlist"]),
        (_("Menu later"), ["menu_later", "menu_later_deposit menu_deadline_days"]),
    ]
    takeaway_layout = [
        (_("Refunds"), ["refund_tiers"]),
        (_("How guests pay"), _TRANSFERS),
        (_("Tax"), ["tax_rate"]),
        (_("Booking online"), ["opens_at"]),
    ]

    class Meta(EditForm.Meta):
        model = Festival
        exclude = [
            "name",
            "name_zh",
            "outlet",
            "slug",
            "kind",
            "code",
            "cutoff_minutes",
            *TAKEAWAY_TERMS,
        ]
        help_texts = {
            "opens_at": _("Until then, the page says when it will. Leave empty to open at once."),
            "menu_later": _("Their table is confirmed once both the deposit and the menu are in."),
        }

    def __init__(self, *args: Any, with_transfers: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # These are the restaurant's own settings, and so its owners' alone.
        is_owner = self.for_user.has_perm(MANAGE_RESTAURANT)
        self.shared = _RATES + (_TRANSFERS if with_transfers else []) if is_owner else []
        self.fields |= fields_for_model(Profile, self.shared, formfield_callback=formfield_for)
        for name in self.fields.keys() & {"service_rate", "tax_rate"}:
            self.fields[name].validators += Profile._meta.get_field(name).validators  # type: ignore[union-attr]
            self.fields[name].help_text = _("For all your festivals.")
        self.initial.update({name: getattr(self.profile, name) for name in self.shared})
        self.initial["cutoff_hours"] = round(Decimal(self.instance.cutoff_minutes) / 60, 2)

    def terms(self) -> Terms:
        """What a valid form would make them."""
        for name in self.fields.keys() & self.shared:
            setattr(self.profile, name, self.cleaned_data[name])
        if "cutoff_hours" in self.fields:
            self.instance.cutoff_minutes = round(self.cleaned_data["cutoff_hours"] * 60)
        return terms_for(self.profile, self.instance)

    def save(self, commit: bool = True) -> Any:
        self.terms()
        before = Profile.objects.get()
        self.profile.save(update_fields=self.shared)
        tell_owners_of_edit(before, Profile.objects.get(), by=self.for_user)
        return super().save()


class DayForm(_DepositForm):
    own_refunds = forms.BooleanField(label=_("This day has its own refunds"), required=False)
    layout = [
        ("", ["name name_zh"]),
        (_("Deposit and refunds"), ["deposit_kind deposit_value", "own_refunds", "refund_tiers"]),
    ]
    takeaway_layout = [("", ["name name_zh"]), (_("Refunds"), ["own_refunds", "refund_tiers"])]

    class Meta(EditForm.Meta):
        model = Day
        exclude = ["festival", "date"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        kinds: Any = self.fields["deposit_kind"]
        kinds.choices = [("", _("As on other days")), *DepositKind.choices]
        self.initial["own_refunds"] = self.instance.refund_tiers is not None
        if self.instance.refund_tiers is None:
            self.initial["refund_tiers"] = self.instance.festival.refund_tiers

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if not values.get("own_refunds"):
            values["refund_tiers"] = None
        return values

    def terms(self) -> Terms:
        return terms_for(self.profile, self.instance.festival, self.instance)
