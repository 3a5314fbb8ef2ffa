"""Signing in: the password, the link that sets it, and the code that follows it."""

from typing import Any

from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme
from wagtail.admin.views import account

from cms import twostep
from cms.staff.access import requires, user_of
from cms.staff.forms import SignInForm
from cms.staff.middleware import owes_code
from cms.staff.roles import VIEW_KITCHEN


def _onward(given: str) -> str:
    """A path of this site, or nothing. `redirect` would take a bare word for a view's name."""
    return given if given.startswith("/") and url_has_allowed_host_and_scheme(given, None) else ""


class LockoutInTheForm(LoginView):
    """For a form that says so itself, in place of django-axes' bare page."""

    request: Any

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if getattr(self.request, "axes_locked_out", False):
            self.request.axes_locked_out, response.status_code = False, 429
        return response


class SignIn(LockoutInTheForm, account.LoginView):
    def get_form_class(self) -> type[SignInForm]:
        return SignInForm

    def get_redirect_url(self, request: HttpRequest | None = None) -> str:
        return _onward(super().get_redirect_url(request))


class ChoosePassword(PasswordResetConfirmView):
    template_name = "staff/password.html"
    success_url = reverse_lazy("wagtailadmin_home")
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"person": self.user}


@requires(VIEW_KITCHEN)
def code(request: HttpRequest) -> HttpResponse:
    onward = _onward(request.GET.get("next", "")) or "wagtailadmin_home"
    if not owes_code(user_of(request)):
        return redirect(onward)
    form = twostep.CodeForm(request)
    if form.is_valid():
        form.sign_in()
        return redirect("staff_second_step" if form.recovering else onward)
    return render(request, "staff/code.html", {"form": form})
