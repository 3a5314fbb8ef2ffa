from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from booking.desk.filters import Money, narrowed
from booking.models import Reservation, Status
from festivals.models import Outlet


class OutletField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return str(obj.title.for_staff())


class FilterForm(forms.Form):
    day = forms.DateField(
        label=_("Day"),
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}),
    )
    status = forms.ChoiceField(
        label=_("Status"), choices=[("", _("Any")), *Status.choices], required=False
    )
    money = forms.ChoiceField(
        label=_("Money"), choices=[("", _("Any")), *Money.choices], required=False
    )
    outlet = OutletField(
        Outlet.objects.all(), label=_("Outlet"), empty_label=_("Any"), required=False
    )

    def __init__(self, data: QueryDict, *without: str) -> None:
        super().__init__(data, auto_id="filter-%s")
        for name in (*without, *(["outlet"] if Outlet.objects.count() < 2 else [])):
            del self.fields[name]

    def apply(self, bookings: QuerySet[Reservation]) -> QuerySet[Reservation]:
        return narrowed(bookings, **self.cleaned_data) if self.is_valid() else bookings.none()
