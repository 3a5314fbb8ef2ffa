"""Fields for staff's Django forms, which read what is typed as guests' forms and tools do."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from festivals.refusals import Refusal
from festivals.typed import plain, read_email, read_phone, read_sum
from festivals.typed.paynow import read_paynow_id
from tenants.context import current_restaurant


class _Typed(forms.Field):
    def read(self, text: str) -> object:
        raise NotImplementedError

    def to_python(self, value: Any) -> Any:
        text = plain("" if value is None else value)
        try:
            return super().to_python(self.read(text) if text else "")
        except Refusal as refusal:
            raise ValidationError(refusal.message.for_staff(), code="invalid") from None


class SumField(_Typed, forms.DecimalField):
    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off"})

    def read(self, text: str) -> object:
        return read_sum(text, current_restaurant().currency, signed=True, alone=True)


class PhoneField(_Typed, forms.CharField):
    widget = forms.TextInput(attrs={"type": "tel"})

    def read(self, text: str) -> object:
        return read_phone(text, current_restaurant().country)


class PayNowField(_Typed, forms.CharField):
    def read(self, text: str) -> object:
        return read_paynow_id(text)


class EmailField(_Typed, forms.EmailField):
    # A browser's own check of type="email" refuses a pasted mark that nobody can see to remove.
    widget = forms.TextInput(attrs={"inputmode": "email", "autocapitalize": "none"})

    def read(self, text: str) -> object:
        return read_email(text)
