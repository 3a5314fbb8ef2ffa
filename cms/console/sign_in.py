"""Signing in to the console: a password, then a code. Nobody gets in without the second."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import django_otp
from django.conf import settings
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from cms import twostep
from cms.staff.views.signin import LockoutInTheForm

View = Callable[..., HttpResponse]


class PasswordForm(AuthenticationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Email"

    def clean_username(self) -> str:
        return str(self.cleaned_data["username"]).lower()

    def get_invalid_login_error(self) -> ValidationError:
        if getattr(self.request, "axes_locked_out", False):
            return ValidationError("Too many wrong passwords. Wait 15 minutes.")
        return ValidationError("That email and password do not match.")


password = LockoutInTheForm.as_view(
    form_class=PasswordForm, template_name="console/sign_in.html", next_page="console:restaurants"
)
sign_out = auth_views.LogoutView.as_view(next_page="console:sign_in")
welcome = auth_views.PasswordResetConfirmView.as_view(
    template_name="console/welcome.html", success_url=reverse_lazy("console:sign_in")
)


@never_cache
def second_step(request: Any) -> HttpResponse:
    if not request.user.is_staff:
        return redirect("console:sign_in")
    device = twostep.device_of(request.user) or twostep.device_to_set_up(request.user)
    form = twostep.CodeForm(request.POST if request.method == "POST" else None, device=device)
    if form.is_valid():
        request.session.cycle_key()
        django_otp.login(request, device)
        return redirect("console:restaurants")
    context: dict[str, Any] = {"form": form}
    if not device.confirmed:
        context |= {"qr_code": twostep.qr_code(device), "key": twostep.typed_key(device)}
    return render(request, "console/second_step.html", context)


def operators_only(view: View) -> View:
    @never_cache
    @wraps(view)
    def guarded(request: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.is_staff:
            return redirect("console:sign_in")
        if not (request.user.is_verified() or settings.DEMO):
            return redirect("console:second_step")
        return view(request, **kwargs)

    return guarded
