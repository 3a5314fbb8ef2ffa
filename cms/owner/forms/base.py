"""What the owner's forms share: their layout, short codes, and care for a colleague's edit."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from wagtail.admin.forms import WagtailAdminModelForm

from booking.editing.removal import reservations_of
from booking.models import WaitlistEntry
from cms.owner.forms.fields import formfield_for
from cms.owner.naming import unused

Layout = Sequence[tuple[Any, Sequence[str]]]  # headings, each with rows of field names


class Section(NamedTuple):
    heading: str
    rows: list[list[forms.BoundField]]


class LaidOut(forms.BaseForm):
    layout: Layout = []

    def sections(self) -> Iterator[Section]:
        for heading, lines in self.layout:
            rows = [[self[name] for name in line.split() if name in self.fields] for line in lines]
            if any(rows):
                yield Section(heading, [row for row in rows if row])


class OwnerModelForm(WagtailAdminModelForm):
    class Meta:
        formfield_callback = formfield_for


class EditForm(LaidOut, OwnerModelForm):
    """It carries the values that it was opened with, and objects if they have changed since."""

    asked = ""  # the figure that it has just questioned
    _seen: dict[str, str] = {}

    def seen(self) -> str:
        asked = {"?": self.asked} if self.asked else {}
        return json.dumps({field.name: str(field.initial) for field in self} | asked)

    def question(self, name: str, doubt: Any) -> None:
        """Object to a figure that may be a slip, until it is sent a second time."""
        self.asked = f"{name} {self.cleaned_data[name]}"
        if self._seen.get("?") != self.asked:
            self.add_error(name, doubt)

    def clean(self) -> dict[str, Any]:
        super().clean()
        try:
            seen = self._seen = dict(json.loads(self.data.get("seen") or "{}"))
        except TypeError, ValueError, RecursionError:
            raise ValidationError(_("This form is out of date. Please save it again.")) from None
        for field in self:
            if seen.get(field.name, str(field.initial)) != str(field.initial):
                message = _(
                    "A colleague has just changed this to “%(value)s”. Save again to replace it."
                )
                self.add_error(field.name, message % {"value": self.spelled_out(field)})
        return self.cleaned_data

    def spelled_out(self, field: forms.BoundField) -> str:
        if isinstance(field.initial, bool):
            return str(_("Yes") if field.initial else _("No"))
        values = field.initial if isinstance(field.initial, list) else [field.initial]
        labels = {str(key): label for key, label in getattr(field.field, "choices", [])}
        return ", ".join(
            f"{each['percent']}% / {each['hours']} h"
            if isinstance(each, dict)
            else str(labels.get(str(each), each))
            for each in values
            if each is not None
        )


class Keyed(OwnerModelForm):
    """The short code is made up if left empty, and is fixed once a reservation uses it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field, model = self.fields["key"], type(self.instance)
        self.siblings = model.objects.filter(festival=self.instance.festival_id)
        field.required = False
        field.help_text = _("It appears in links and exports. Leave it empty to have one made up.")
        if self.instance.pk and self.key_is_in_use():
            field.disabled = True
            field.help_text = _("Reservations use this code, so it can no longer change.")
            # The instance may be an old revision, from before the code was fixed.
            self.initial["key"] = self.siblings.get(pk=self.instance.pk).key

    def key_is_in_use(self) -> bool:
        """A party on the waitlist names its set by the code, and would never be offered a table."""
        waiting = WaitlistEntry.objects.filter(
            festival=self.instance.festival_id,
            state=WaitlistEntry.State.WAITING,
            wishes__icontains=f'"{self.siblings.get(pk=self.instance.pk).key}"',
        )
        return reservations_of(self.instance).exists() or waiting.exists()

    def suggested_key(self, taken: list[str]) -> str:
        stem = slugify(self.cleaned_data.get("name", ""))[:20].strip("-_")
        return unused(stem or self.instance._meta.model_name, taken)

    def clean(self) -> dict[str, Any]:
        super().clean()
        taken = list(self.siblings.exclude(pk=self.instance.pk).values_list("key", flat=True))
        if self.cleaned_data.get("key") == "":
            self.cleaned_data["key"] = self.instance.key or self.suggested_key(taken)
        if (key := self.cleaned_data.get("key")) and unused(key, taken) != key:
            self.add_error("key", _("This short code is already in use in this festival."))
        return self.cleaned_data
