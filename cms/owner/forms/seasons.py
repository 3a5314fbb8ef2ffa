"""Forms that start a festival, lengthen it, or copy it."""

import datetime as dt
from typing import Any

from django import forms
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from booking.editing.cells import MOST_TABLES
from booking.editing.days import MOST_DAYS, add_days, copy_tables, dates_between
from booking.editing.objections import place_name
from cms.fields import PhoneField
from cms.owner.copying import copy_festival
from cms.owner.forms.base import LaidOut
from cms.owner.forms.fields import Date, time_zones
from cms.owner.starter import start_festival, usual_dates
from festivals.calendar import Kind, year_of
from festivals.catalog import Catalog
from festivals.countries import country_of
from festivals.models import Festival, Outlet
from tenants.context import current_restaurant


class _Dates(LaidOut, forms.Form):
    first = Date(label=_("First day"))
    last = Date(label=_("Last day"))

    def clean(self) -> dict[str, Any]:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("The last day cannot be before the first."))
        elif first and last and (last - first).days >= MOST_DAYS:
            self.add_error("last", _("A festival has at most %(most)d days.") % {"most": MOST_DAYS})
        return self.cleaned_data


class _AtAnOutlet(LaidOut, forms.Form):
    """Most restaurants have one outlet, and never see the word."""

    outlet = forms.ModelChoiceField(Outlet.objects.all(), label=_("Outlet"), empty_label=None)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.outlets = list(Outlet.objects.all()[:2])
        if len(self.outlets) < 2:
            del self.fields["outlet"]

    def chosen_outlet(self) -> Outlet:
        return self.cleaned_data.get("outlet") or self.outlets[0]


class StartForm(_Dates, _AtAnOutlet):
    kind = forms.ChoiceField(label=_("Festival"), choices=Kind.choices, widget=forms.RadioSelect)
    tables = forms.IntegerField(
        label=_("Tables in your main hall"),
        min_value=0,
        max_value=MOST_TABLES,
        initial=20,
        help_text=_(
            "You can add rooms, and change any sitting, on the next screen. "
            "Give 0 to sell only takeaway."
        ),
    )
    address = forms.CharField(label=_("Address"), max_length=200)
    phone = PhoneField(
        label=_("Phone"), max_length=32, help_text=_("The number that guests may call.")
    )
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=time_zones)
    layout = [
        ("", ["kind", "first last", "tables", "outlet"]),
        (_("Where guests find you"), ["address", "phone", "time_zone"]),
    ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.usual_zone = country_of(current_restaurant().country).time_zone
        if self.outlets or self.usual_zone != "UTC":
            del self.fields["time_zone"]
        if self.outlets:
            del self.fields["address"], self.fields["phone"]
        feasts = [kind for kind in Kind if kind != Kind.PLAIN]
        self.usual = {kind.value: usual_dates(kind, now().date()) for kind in feasts}
        first, last = self.usual[Kind.CNY]
        self.initial = {"kind": Kind.CNY, "first": first, "last": last}

    def clean_last(self) -> dt.date:
        if self.cleaned_data["last"] < now().date():
            raise forms.ValidationError(_("This day is already past."))
        return self.cleaned_data["last"]

    def save(self) -> Festival:
        values, restaurant = self.cleaned_data, current_restaurant()
        if not self.outlets:
            outlet = Outlet.objects.create(
                name=restaurant.name[:80],
                name_zh=(restaurant.name_zh or restaurant.name)[:40],
                address=values["address"],
                phone=values["phone"],
                time_zone=values.get("time_zone", self.usual_zone),
            )
            self.outlets.append(outlet)
        return start_festival(
            kind=Kind(values["kind"]),
            outlet=self.chosen_outlet(),
            first=values["first"],
            last=values["last"],
            tables=values["tables"],
        )


class AddDaysForm(_Dates):
    like = forms.TypedChoiceField(label=_("With the tables of"), coerce=int, required=False)
    layout = [("", ["first last", "like"])]

    def __init__(self, *args: Any, catalog: Catalog, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.festival = catalog.festival
        self.days = {day.pk: day for day in catalog.days.values()}
        choices = [(pk, place_name(day)) for pk, day in self.days.items()]
        self.fields["like"].choices = [*choices, ("", _("No tables yet"))]  # type: ignore[attr-defined]
        if catalog.days:
            following = max(catalog.days) + dt.timedelta(days=1)
            self.initial = {"first": following, "last": following, "like": choices[0][0]}

    def save(self) -> None:
        values = self.cleaned_data
        days = add_days(self.festival, dates_between(values["first"], values["last"]))
        if values["like"]:
            copy_tables(self.days[values["like"]], days)


class CopyForm(_AtAnOutlet):
    year = forms.TypedChoiceField(label=_("Year"), coerce=int)
    layout = [("", ["year", "outlet"])]

    def __init__(self, *args: Any, catalog: Catalog, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.catalog, this_year = catalog, now().year
        self.held_in = year_of(catalog.festival.kind, min(catalog.days, default=now().date()))
        years = range(min(self.held_in, this_year), max(self.held_in, this_year) + 4)
        self.fields["year"].choices = [(year, str(year)) for year in years if year >= this_year - 1]  # type: ignore[attr-defined]
        self.initial = {"year": max(self.held_in + 1, this_year), "outlet": catalog.outlet.pk}

    def clean(self) -> dict[str, Any]:
        if not self.catalog.days:
            self.add_error(None, _("This festival has no days to copy."))
        elif not self.errors and (self.cleaned_data["year"], self.chosen_outlet()) == (
            self.held_in,
            self.catalog.outlet,
        ):
            self.add_error("year", _("Choose another year, or another outlet."))
        return self.cleaned_data

    def save(self) -> Festival:
        year, outlet = self.cleaned_data["year"], self.chosen_outlet()
        return copy_festival(self.catalog.festival.pk, year=year, outlet=outlet)
