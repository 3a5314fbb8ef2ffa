from hashlib import blake2b
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from booking.spreadsheets.reader.sheets import MOST_BYTES, too_large
from festivals.models import Festival


class SpreadsheetField(forms.FileField):
    widget = forms.FileInput({"accept": ".xlsx,.xls,.csv,.tsv,.txt"})

    def validate(self, value: UploadedFile) -> None:
        super().validate(value)
        if (value.size or 0) > MOST_BYTES:
            raise forms.ValidationError(str(too_large()))


class StatementForm(forms.Form):
    file = SpreadsheetField(label=_("The bank's statement"))


class UploadForm(forms.Form):
    festival = forms.ModelChoiceField(Festival.objects.all(), label=_("Festival"), empty_label=None)
    file = SpreadsheetField(label=_("Your book, as Excel or CSV"))

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # Each year's festival has the same name.
        self.fields["festival"].widget.choices = [
            (each.pk, f"{each.title.for_staff()} · {each.code}")
            for each in Festival.objects.order_by("-id")
        ]


class AnswersForm(forms.Form):
    """A choice for each of a preview's questions, however many rows it is about."""

    def __init__(self, questions: list[dict[str, Any]], data: Any = None) -> None:
        super().__init__(data)
        # Named for what they ask, so that a page left open cannot answer another question.
        self.questions = {
            "q" + blake2b(f"{x['kind']} {x['words']}".encode(), digest_size=6).hexdigest(): x
            for x in questions
        }
        for name, each in self.questions.items():
            in_sight = "row" in each["details"] or each["kind"] == "encoding"
            unanswered = [] if each["answer"] or in_sight else [("", _("Choose…"))]
            self.fields[name] = forms.ChoiceField(
                choices=[*unanswered, *each["options"]],
                initial=each["answer"],
                required=False,
                widget=forms.RadioSelect if in_sight else forms.Select,
            )

    def groups(self) -> dict[str, list[dict[str, Any]]]:
        """Each question with its field, by the part of the page that it belongs to."""
        found: dict[str, list[dict[str, Any]]] = {}
        for name, each in self.questions.items():
            group = each["kind"].split()[0]
            if group not in ("heading", "like", "changed"):
                group = "other"
            found.setdefault(group, []).append(each | {"field": self[name]})
        return found

    def answered(self) -> list[tuple[dict[str, Any], str]]:
        """The answers that differ from those shown."""
        given = ((each, self.cleaned_data[name]) for name, each in self.questions.items())
        return [(each, answer) for each, answer in given if answer not in ("", each["answer"])]
