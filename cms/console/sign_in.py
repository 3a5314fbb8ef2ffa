"""Signing in to the console: a password, then a code. Nobody gets in without the second."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from cms import twostep
from cms.staff.members import username_for
from cms.staff.views.signin import LockoutInTheForm

View = Callable[..., HttpResponse]


class PasswordForm(AuthenticationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Email"

    def clean_username(self) -> str:
        return username_for(self.cleaned_data["username"])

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
    if request.user.is_verified():
        return redirect("console:restaurants")
    form = twostep.CodeForm(request)
    if not form.is_valid():
        return render(request, "console/second_step.html", {"form": form})
    if form.setting_up:
        return _with_new_recovery_codes(request, form)
    form.sign_in()
    return redirect("console:account" if form.recovering else "console:restaurants")


def account(request: Any) -> HttpResponse:
    """It takes a code to get new recovery codes, or to move to another phone."""
    form, action = twostep.CodeForm(request), request.POST.get("action")
    if form.setting_up:  # in the demo, which asks for no second step until one is set up
        return redirect("console:second_step")
    if form.is_valid() and action == "renew":
        return _with_new_recovery_codes(request, form)
    if form.is_valid() and action == "move":
        twostep.turn_off(request.user)
        return redirect("console:second_step")
    return render(request, "console/account.html", {"form": form})


def _with_new_recovery_codes(request: Any, form: twostep.CodeForm) -> HttpResponse:
    return render(request, "console/recovery_codes.html", {"codes": form.new_recovery_codes()})


def operators_only(view: View) -> View:
    @never_cache
    @wraps(view)
    def guarded(request: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.is_staff:
            return redirect("console:sign_in")
        spared = settings.DEMO and not twostep.device_of(request.user)
        if not (request.user.is_verified() or spared):
            return redirect("console:second_step")
        return view(request, **kwargs)

    return guarded
