from django import forms
from django.utils.translation import gettext_lazy as _

from cms.privacy.models import Retention


class RetentionForm(forms.ModelForm):
    class Meta:
        model = Retention
        fields = ["months"]


class GuestForm(forms.Form):
    guest = forms.CharField(label=_("Phone, email or reference"), max_length=254)
