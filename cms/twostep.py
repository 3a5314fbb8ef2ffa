"""The second step of signing in, for operators and for staff: a code from an authenticator app."""

from base64 import b32encode
from typing import Any

import segno
from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_totp.models import TOTPDevice


def device_of(user: User) -> TOTPDevice | None:
    """The authenticator that the user has set up, if any."""
    return TOTPDevice.objects.filter(user=user, confirmed=True).first()


def device_to_set_up(user: User) -> TOTPDevice:
    """An authenticator that counts only once `CodeForm` has accepted a code from it."""
    started = TOTPDevice.objects.filter(user=user, confirmed=False).first()
    return started or TOTPDevice.objects.create(user=user, name="Authenticator", confirmed=False)


def turn_off(user: User) -> None:
    TOTPDevice.objects.filter(user=user).delete()


def qr_code(device: TOTPDevice) -> str:
    """What the app scans, as the `src` of an image."""
    return segno.make(device.config_url).svg_data_uri(scale=4, light="white")


def typed_key(device: TOTPDevice) -> str:
    """The same, for an app that cannot scan."""
    key = b32encode(device.bin_key).decode()
    return " ".join(key[start : start + 4] for start in range(0, len(key), 4))


class CodeForm(forms.Form):
    """Valid for a fresh code from `device`. Follow it with `django_otp.login(request, device)`."""

    code = forms.CharField(
        label=_("Six-digit code"),
        max_length=12,
        widget=forms.TextInput(
            {"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True}
        ),
    )

    def __init__(self, *args: Any, device: TOTPDevice, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.device = device

    def clean_code(self) -> str:
        code: str = self.cleaned_data["code"].replace(" ", "")
        # Under a lock, so that a code works once, and guesses made together are all counted.
        with transaction.atomic():
            device = TOTPDevice.objects.select_for_update().get(pk=self.device.pk)
            allowed, _why = device.verify_is_allowed()
            accepted = allowed and device.verify_token(code)
            if accepted and not device.confirmed:
                device.confirmed = True
                device.save()
        if not allowed:
            raise forms.ValidationError(_("Too many wrong codes. Wait a little, then try again."))
        if not accepted:
            raise forms.ValidationError(_("That code is wrong or already used. Try the next one."))
        return code
