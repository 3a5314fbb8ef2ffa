from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from booking.spreadsheets.cells import plain
from booking.spreadsheets.columns import COLUMNS
from booking.spreadsheets.models import Upload
from booking.spreadsheets.names import choices
from booking.spreadsheets.sheets import MOST_BYTES, too_large
from festivals.catalog import catalog_of
from festivals.models import Festival


class UploadForm(forms.Form):
    festival = forms.ModelChoiceField(Festival.objects.all(), label=_("Festival"), empty_label=None)
    file = forms.FileField(
        label=_("Your book, as Excel or CSV"),
        widget=forms.FileInput({"accept": ".xlsx,.xls,.csv,.tsv,.txt"}),
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # Each year's festival has the same name.
        self.fields["festival"].widget.choices = [
            (each.pk, f"{each.title.for_staff()} · {each.code}")
            for each in Festival.objects.order_by("-id")
        ]

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > MOST_BYTES:
            raise forms.ValidationError(str(too_large()))
        return file


class MeaningsForm(forms.Form):
    """One choice for each value that matched nothing, however many rows have it."""

    def __init__(self, upload: Upload, data: Any = None) -> None:
        super().__init__(data)
        self.upload, catalog = upload, catalog_of(upload.festival_id)
        self.leftovers = {f"value{n}": x for n, x in enumerate(upload.preview.get("leftovers", []))}
        for name, each in self.leftovers.items():
            known = choices(catalog, each["column"]).items()
            self.fields[name] = forms.ChoiceField(
                label=f"{COLUMNS[each['column']][0].for_staff()}: “{each['value'][:60]}”",
                help_text=_("Rows with this: %(n)s") % {"n": each["rows"]},
                choices=[("", _("Choose…")), *((k, f"{t.for_staff()} ({k})") for k, t in known)],
                required=False,
            )

    def meanings(self) -> dict[str, dict[str, str]]:
        """Those given before, and these."""
        found = {column: dict(values) for column, values in self.upload.meanings.items()}
        for name, each in self.leftovers.items():
            if key := self.cleaned_data[name]:
                found.setdefault(each["column"], {})[plain(each["value"])] = key
        return found
