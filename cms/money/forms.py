"""What staff type about money. `booking.payments` holds the rules."""

import datetime as dt
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext_lazy as _

from booking.models import Method
from cms.fields import SumField

BY_HAND = [(each.value, each.label) for each in (Method.TRANSFER, Method.CASH)]


def _seen() -> forms.Field:
    """The balance that the screen showed, so that a form sent twice counts once."""
    return forms.DecimalField(widget=forms.HiddenInput, required=False)


class ReceiptForm(forms.Form):
    amount = SumField(label=_("Sum that reached the bank"))


class SlipForm(forms.Form):
    receipt = forms.FileField(
        label=_("The slip, as a picture or PDF"),
        widget=forms.FileInput({"accept": "image/*,.heic,.heif,.jfif,application/pdf"}),
    )


class PaymentForm(forms.Form):
    amount = SumField(label=_("Sum received"))
    method = forms.ChoiceField(label=_("Paid by"), choices=BY_HAND, widget=forms.RadioSelect)
    note = forms.CharField(
        label=_("Note, such as the bank's reference"), max_length=300, required=False
    )
    seen = _seen()


class RefundForm(forms.Form):
    amount = SumField(label=_("Sum to refund"))
    reason = forms.CharField(label=_("Reason"), max_length=300)
    seen = _seen()


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=300)


def _day(label: Any) -> forms.DateField:
    return forms.DateField(
        label=label,
        widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"),
        input_formats=["%Y-%m-%d"],
        validators=[MinValueValidator(dt.date(2000, 1, 1)), MaxValueValidator(dt.date(2999, 1, 1))],
    )


class PeriodForm(forms.Form):
    first = _day(_("From"))
    last = _day(_("To"))

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("This is before the first day."))
