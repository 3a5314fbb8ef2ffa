from typing import Any

from django import forms
from django.utils.timezone import localdate
from django.utils.translation import gettext_lazy as _

from cms.books.forms import UploadForm
from festivals.calendar import year_of
from festivals.models import Day

_MOST_YEARS = 10


class FamiliesForm(UploadForm):
    year = forms.TypedChoiceField(
        coerce=int, label=_("Year of the book"), help_text=_("A plain list can have any.")
    )
    field_order = ["festival", "year", "file"]

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["festival"].help_text = _("The one that you will invite them to.")
        newest = Day.objects.select_related("festival").order_by("-festival", "date").first()
        year = year_of(newest.festival.kind, newest.date) if newest else localdate().year
        self.fields["year"].choices = [(year - n, year - n) for n in range(_MOST_YEARS + 1)]  # type: ignore[attr-defined]
        self.fields["year"].initial = year - 1
