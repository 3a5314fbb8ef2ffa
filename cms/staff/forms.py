import datetime as dt
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _
from wagtail.admin.forms import account, auth

from cms.fields import EmailField
from cms.staff.mail import send_password_link
from cms.staff.members import members, username_for
from cms.staff.roles import Role
from festivals.models import Outlet
from tenants.jobs.queue import enqueue_once, jobs_of

MOST_LINKS_AN_HOUR = 3

ROLE_CHOICES = [
    (Role.KITCHEN, _("Kitchen: sees what to cook")),
    (Role.DESK, _("Desk: also takes, changes and seats bookings, and records payments")),
    (Role.MANAGER, _("Manager: also edits festivals, sets rules aside and sees reports")),
    (Role.OWNER, _("Owner: also manages staff, Stripe and the restaurant's settings")),
]


class SignInForm(auth.LoginForm):
    error_messages = auth.LoginForm.error_messages | {
        "invalid_login": _("That email and password do not match. Please try again.")
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        email = self.fields["username"]
        email.label = _("Email")
        email.widget.attrs |= {"placeholder": "", "inputmode": "email", "autocapitalize": "none"}
        self.fields["password"].label = _("Password")
        self.fields["password"].widget.attrs["placeholder"] = ""

    def clean_username(self) -> str:
        return username_for(self.cleaned_data["username"])

    def get_invalid_login_error(self) -> Any:
        if getattr(self.request, "axes_locked_out", False):
            return forms.ValidationError(
                _("Too many wrong passwords. Wait 15 minutes, or reset your password.")
            )
        return super().get_invalid_login_error()


class ResetForm(auth.PasswordResetForm):
    def save(self, **_options: Any) -> None:
        """Mail from a job, so that the answer takes no longer for an address that we know."""
        user = members().filter(username=username_for(self.cleaned_data["email"])).first()
        if user is None:
            return
        recent = jobs_of(send_password_link).filter(
            arguments={"user_id": user.pk}, due__gt=now() - dt.timedelta(hours=1)
        )
        if recent.count() < MOST_LINKS_AN_HOUR:
            enqueue_once(send_password_link, user_id=user.pk)


class _Outlets(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return str(obj.title.for_staff())


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        label=_("Role"), choices=ROLE_CHOICES, coerce=Role, widget=forms.RadioSelect
    )
    outlets = _Outlets(
        Outlet.objects.all(),
        label=_("Only at these outlets"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("They see nothing of the others. Tick none for someone who works at all."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if Outlet.objects.count() < 2:
            del self.fields["outlets"]


def _name_field() -> forms.CharField:
    return forms.CharField(
        label=_("Name"),
        max_length=150,
        required=False,
        help_text=_("A reservation's history shows who did what under this name."),
    )


class OwnNameForm(forms.ModelForm):
    """Wagtail's demands a first and a last name before it saves anything, even a language."""

    first_name = _name_field()

    class Meta:
        model = User
        fields = ["first_name"]


class LanguageForm(account.LocalePreferencesForm):
    preferred_language = forms.ChoiceField(
        label=_("Show these screens in"),
        choices=[("", _("This browser's language")), *settings.LANGUAGES],
        required=False,
        widget=forms.RadioSelect,
    )


class InviteForm(RoleForm):
    email = EmailField(label=_("Email"), max_length=150)
    name = _name_field()

    field_order = ["email", "name", "role", "outlets"]
