"""The second step of signing in, for operators and for staff.

It is a code from an authenticator app or, when the phone is lost, a recovery code that works once.
"""

import textwrap
import unicodedata
from base64 import b32encode
from typing import Any

import django_otp
import segno
from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice
from django_otp.util import random_number_token

RECOVERY_CODES = 10
# Digits alone, so that one field and a phone's number pad serve both kinds of code.
RECOVERY_DIGITS = 12
# For so long after a recovery code, no other is asked for: it may have been the last.
RECOVERY_SECONDS = 15 * 60
_RECOVERED_AT = "recovered_at"


def device_of(user: User) -> TOTPDevice | None:
    """The authenticator that the user has set up, if any."""
    return TOTPDevice.objects.filter(user=user, confirmed=True).first()


def device_to_set_up(user: User) -> TOTPDevice:
    """An authenticator that counts only once `CodeForm` has accepted a code from it."""
    started = TOTPDevice.objects.filter(user=user, confirmed=False).first()
    return started or TOTPDevice.objects.create(user=user, name="Authenticator", confirmed=False)


@transaction.atomic
def turn_off(user: User) -> None:
    TOTPDevice.objects.filter(user=user).delete()
    StaticDevice.objects.filter(user=user).delete()


def _in_fours(text: str) -> str:
    return " ".join(textwrap.wrap(text, 4))


class CodeForm(forms.Form):
    """Valid for a fresh code of whoever is signed in. If they have no app, it sets one up."""

    code = forms.CharField(
        label=_("Code"),
        max_length=40,
        widget=forms.TextInput(
            {"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True}
        ),
    )

    def __init__(self, request: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request, self.user = request, request.user
        self.app = device_of(self.user) or device_to_set_up(self.user)
        self.setting_up = not self.app.confirmed
        since = now().timestamp() - request.session.get(_RECOVERED_AT, 0)
        if self.user.is_verified() and since < RECOVERY_SECONDS:
            del self.fields["code"]

    def qr_code(self) -> str:
        """What the app scans, as the `src` of an image."""
        return segno.make(self.app.config_url).svg_data_uri(scale=4, light="white")

    def typed_key(self) -> str:
        """The same, for an app that cannot scan."""
        return _in_fours(b32encode(self.app.bin_key).decode())

    def recovery_codes_left(self) -> int:
        return StaticToken.objects.filter(device__user=self.user).count()

    def clean_code(self) -> str:
        typed = unicodedata.normalize("NFKC", self.cleaned_data["code"])
        code = "".join(typed.replace("-", " ").split())
        self.recovering = len(code) == RECOVERY_DIGITS
        devices = (
            StaticDevice.objects.filter(user=self.user)
            if self.recovering
            else TOTPDevice.objects.filter(pk=self.app.pk)
        )
        # Under a lock, so that a code works once, and guesses made together are all counted.
        with transaction.atomic():
            device = devices.select_for_update().first()
            if device and not device.verify_is_allowed()[0]:
                message = _("Too many wrong codes. Wait a little, then try again.")
                raise forms.ValidationError(message)
            if device and device.verify_token(code):
                devices.update(confirmed=True)
                self.accepted_by = device
                return code
        raise forms.ValidationError(_("That code is wrong or already used. Try the next one."))

    def sign_in(self) -> None:
        self.request.session.cycle_key()
        self.request.session[_RECOVERED_AT] = now().timestamp() if self.recovering else 0
        django_otp.login(self.request, self.accepted_by)

    @transaction.atomic
    def new_recovery_codes(self) -> list[str]:
        """To be shown once. The old ones stop working, as do other sessions that they began."""
        TOTPDevice.objects.select_for_update().get(pk=self.app.pk)  # or two sets could be made
        StaticDevice.objects.filter(user=self.user).delete()
        sheet = StaticDevice.objects.create(user=self.user, name="Recovery codes")
        codes = [random_number_token(RECOVERY_DIGITS) for _n in range(RECOVERY_CODES)]
        StaticToken.objects.bulk_create(StaticToken(device=sheet, token=code) for code in codes)
        self.accepted_by, self.recovering = self.app, False
        self.sign_in()
        return [_in_fours(code) for code in codes]
