"""Form fields that read what owners really type."""

import datetime as dt
import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from wagtail.admin.forms.models import formfield_for_dbfield

from booking.editing.objections import place_name
from cms.fields import EmailField, SumField
from festivals.models import Day, SetMenu
from festivals.typed import plain


def whole_number(typed: object, most: int) -> int | None:
    text = plain(typed)
    return int(text) if re.fullmatch(r"[0-9]{1,6}", text) and int(text) <= most else None


class Amount(SumField):
    """A sum or a percentage, as in “RM 1,688” or “10%”."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "class": "owner-short"})

    def read(self, text: str) -> object:
        return super().read(text.removesuffix("%") or text)

    def prepare_value(self, value: Any) -> Any:
        return value if value is None or isinstance(value, str) else str(value).removesuffix(".00")


class Date(forms.DateField):
    widget = forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d")
    default_validators = [
        MinValueValidator(dt.date(2020, 1, 1), _("Give a date from 2020 to 2099.")),
        MaxValueValidator(dt.date(2099, 12, 31), _("Give a date from 2020 to 2099.")),
    ]


class Time(forms.TimeField):
    widget = forms.TimeInput(attrs={"type": "time"}, format="%H:%M")


def _in_our_time(moment: dt.datetime) -> None:
    Date().run_validators(moment.date())


class Moment(forms.DateTimeField):
    widget = forms.DateTimeInput(attrs={"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    default_validators = [_in_our_time]


@cache
def time_zones() -> list[tuple[str, str]]:
    names = (name for name in available_timezones() if "/" in name or name == "UTC")
    return [(name, name.replace("_", " ")) for name in sorted(names)]


def formfield_for(db_field: models.Field, **options: Any) -> Any:
    kinds: dict[type, type[forms.Field]] = {
        models.DecimalField: Amount,
        models.EmailField: EmailField,
        models.DateField: Date,
        models.TimeField: Time,
        models.DateTimeField: Moment,
    }
    if type(db_field) in kinds:
        return db_field.formfield(form_class=kinds[type(db_field)], **options)
    return formfield_for_dbfield(db_field, **options)


class Ticks(forms.ModelMultipleChoiceField):
    """Some of a festival's days, sittings or sets. Its form says `among` which."""

    widget = forms.CheckboxSelectMultiple(attrs={"class": "owner-ticks"})

    def __init__(self, label: Any) -> None:
        super().__init__(None, label=label, required=False)

    def among(self, rows: models.QuerySet[Any]) -> None:
        self.queryset = rows

    def label_from_instance(self, obj: Any) -> str:
        if isinstance(obj, SetMenu):
            return f"{obj.title.for_staff()} ({obj.key})"
        return place_name(obj) if isinstance(obj, Day) else str(obj.title.for_staff())


class TiersWidget(forms.Widget):
    """Rows that read “100 % back until 7 days before”."""

    template_name = "owner/widgets/tiers.html"
    use_fieldset = True
    most = 6

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> list[Any]:
        rows = (
            tuple(data.get(f"{name}-{n}-{part}", "") for part in ("percent", "count", "unit"))
            for n in range(self.most)
        )
        return [row for row in rows if row[0].strip() or row[1].strip()]

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False

    def id_for_label(self, id_: str) -> str:
        return ""

    def format_value(self, value: Any) -> Any:
        rows = [self._row(each) if isinstance(each, dict) else each for each in value or []]
        return [*rows, *[("", "", "days")] * max(1, 2 - len(rows))][: self.most]

    def _row(self, tier: dict[str, int]) -> tuple[int, int, str]:
        days, hours = divmod(tier["hours"], 24)
        in_days = days > 2 and not hours
        return (
            (tier["percent"], days, "days")
            if in_days
            else (tier["percent"], tier["hours"], "hours")
        )


class RefundTiers(forms.Field):
    widget = TiersWidget

    def to_python(self, value: Any) -> list[dict[str, int]]:
        tiers = []
        for typed_percent, typed_count, unit in value:
            percent = whole_number(plain(typed_percent).removesuffix("%"), 100)
            count = whole_number(typed_count, 365 * 24 if unit == "hours" else 365)
            if percent is None or count is None:
                raise ValidationError(
                    _("Give each refund a whole percentage up to 100, and a time up to a year.")
                )
            tiers.append({"hours": count * (1 if unit == "hours" else 24), "percent": percent})
        tiers.sort(key=lambda tier: -tier["hours"])
        for earlier, later in pairwise(tiers):
            if later["hours"] == earlier["hours"]:
                raise ValidationError(_("Two refunds end at the same time. Keep one of them."))
            if later["percent"] > earlier["percent"]:
                raise ValidationError(_("Cancelling later cannot give more back."))
        return tiers
