"""Forms for a festival's name, and for its sittings, seatings and add-ons."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from booking.editing.cells import MOST_TABLES
from booking.editing.slots import give_tables
from booking.models import WaitlistEntry
from cms.owner.forms.base import EditForm, Keyed
from cms.owner.naming import shadows_a_route
from festivals.countries import country_of
from festivals.models import AddOn, Festival, Profile, Seating, Sitting
from festivals.taxes import starting_tax_rate
from tenants.context import current_restaurant
from tenants.visibility import limited_to

_DESCRIBED = ["description", "description_zh", "photo"]


class NameForm(EditForm):
    slug = forms.CharField(
        label=_("Web address"),
        max_length=50,
        help_text=_("The last part of your page's link. Changing it breaks links already shared."),
    )
    layout = [("", ["name name_zh", "slug code"])]

    class Meta(EditForm.Meta):
        model = Festival
        fields = ["name", "name_zh", "slug", "code"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        waiting = WaitlistEntry.objects.filter(festival=self.instance)
        if self.instance.reservations.exists() or waiting.exists():
            self.fields["slug"].disabled = True
            self.fields["slug"].help_text = _("Guests' links use it, so it can no longer change.")

    def clean_slug(self) -> str:
        slug = slugify(self.cleaned_data["slug"])
        if not slug:
            raise ValidationError(_("Use English letters and digits, such as cny-2027."))
        if shadows_a_route(slug):
            raise ValidationError(_("Another part of your site has this address. Choose another."))
        with limited_to(None):
            taken = Festival.objects.filter(slug=slug).exclude(pk=self.instance.pk).exists()
        if taken:
            raise ValidationError(_("Another of your festivals has this address."))
        return slug

    def clean_code(self) -> str:
        return str(self.cleaned_data["code"]).upper()


class PartForm(Keyed, EditForm):
    most: int  # of its kind in one festival

    def clean(self) -> dict[str, Any]:
        if not self.instance.pk and self.siblings.count() >= self.most:
            message = _("A festival has at most %(most)d of these.")
            self.add_error(None, message % {"most": self.most})
        return super().clean()


class SittingForm(PartForm):
    most = 10
    layout = [("", ["name name_zh", "starts ends", "key"])]

    class Meta(EditForm.Meta):
        model = Sitting
        fields = ["name", "name_zh", "starts", "ends", "key"]
        help_texts = {
            "starts": _("If the hours change, guests who have booked are told."),
            "ends": _("It may end after midnight."),
        }


class SeatingForm(PartForm):
    most = 12
    tables = forms.IntegerField(
        label=_("Tables at each sitting"),
        min_value=0,
        max_value=MOST_TABLES,
        required=False,
        help_text=_("You can then change any one of them."),
    )
    only_sets = forms.MultipleChoiceField(
        label=_("Sold only with these sets"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text=_("With none ticked, every set is sold here."),
    )
    layout = [
        ("", ["name name_zh", "min_guests max_guests", "tables", "sold_whole", "has_steps"]),
        (_("Description and photo"), _DESCRIBED),
        (_("Limits, if any"), ["min_party max_party", "min_tables min_spend", "only_sets", "key"]),
    ]

    class Meta(EditForm.Meta):
        model = Seating
        exclude = ["festival"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        menus = self.instance.festival.menus.all()
        names = {key: key for key in self.instance.only_sets}
        names |= {menu.key: f"{menu.title.for_staff()} ({menu.key})" for menu in menus}
        self.fields["only_sets"].choices = list(names.items())  # type: ignore[attr-defined]
        if not names:
            del self.fields["only_sets"]
        if self.instance.pk:
            del self.fields["tables"]

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        if values.get("max_party") is not None and values["max_party"] < (
            values.get("min_party") or 1
        ):
            self.add_error("max_party", _("The largest party cannot be below the smallest."))
        return values

    def save(self, commit: bool = True) -> Seating:
        seating: Seating = super().save()
        if "tables" in self.fields:
            give_tables(seating, self.cleaned_data["tables"] or 0)
        return seating


class AddOnForm(PartForm):
    most = 40
    layout = [
        ("", ["name name_zh", "price basis", "tax_rate", "stock per_day", "on_sale"]),
        (_("Description and photo"), [*_DESCRIBED, "key"]),
    ]

    class Meta(EditForm.Meta):
        model = AddOn
        exclude = ["festival"]

    def save(self, commit: bool = True) -> Any:
        add_on, country = self.instance, country_of(current_restaurant().country)
        if not add_on.pk and add_on.tax_rate is None:
            usual = Profile.objects.get().tax_rate
            add_on.tax_rate = starting_tax_rate(add_on.title, country, usual)
        return super().save(commit)
