from django import forms

from cms.fields import EmailField
from festivals.countries import COUNTRIES


class RestaurantForm(forms.Form):
    """Collects the arguments of `onboarding.register`, which checks them."""

    name = forms.CharField(max_length=100)
    name_zh = forms.CharField(label="Name in Chinese", max_length=100, required=False)
    slug = forms.CharField(
        label="Short name",
        max_length=40,
        help_text="The first part of its address, in small letters. It cannot be changed.",
    )
    country = forms.ChoiceField(
        choices=[(code, f"{each.name} ({each.currency})") for code, each in COUNTRIES.items()],
        help_text="Sets its currency and how its taxes are worked out.",
    )
    owner_email = EmailField(label="Owner's email", help_text="The invitation goes here.")

    def clean_slug(self) -> str:
        return "-".join(self.cleaned_data["slug"].lower().split())


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=100)
