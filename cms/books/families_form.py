from typing import Any

from django import forms
from django.db.models import Min
from django.utils.timezone import localdate
from django.utils.translation import gettext_lazy as _

from cms.books.forms import UploadForm
from festivals.calendar import year_of
from festivals.models import Festival

_MOST_YEARS = 10


class FamiliesForm(UploadForm):
    year = forms.TypedChoiceField(
        coerce=int, label=_("Year of the book"), help_text=_("A plain list can have any.")
    )
    field_order = ["festival", "year", "file"]

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["festival"].help_text = _("The one that you will invite them to.")
        # In the order of the festivals' list, whose first is chosen as the form opens.
        dated = Festival.objects.annotate(first=Min("days__date")).order_by("-id")
        years = [year_of(x.kind, x.first) for x in dated if x.first] or [localdate().year]
        offered = range(max(years), min(years) - _MOST_YEARS - 1, -1)
        self.fields["year"].choices = [(year, year) for year in offered]  # type: ignore[attr-defined]
        self.fields["year"].initial = years[0] - 1
