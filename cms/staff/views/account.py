"""A person's own name, language, password and second step."""

from typing import Any

import django_otp
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from wagtail.admin import messages
from wagtail.admin.views import account

from cms import twostep
from cms.staff.access import requires, user_of
from cms.staff.forms import LanguageForm, OwnNameForm
from cms.staff.roles import VIEW_KITCHEN


class Account(account.AccountView):
    def get_panels(self) -> list[Any]:
        panels = [p for p in super().get_panels() if p.name not in ("avatar", "notifications")]
        for panel in panels:
            if panel.name == "locale":
                panel.title, panel.form_class = _("Language 语言"), LanguageForm
            elif panel.name == "name_email":
                panel.title, panel.form_class = _("About you"), OwnNameForm
        return panels


@requires(VIEW_KITCHEN)
def second_step(request: HttpRequest) -> HttpResponse:
    """A code turns it on, and a code turns it off."""
    user = user_of(request)
    active = twostep.device_of(user)
    device = active or twostep.device_to_set_up(user)
    form = twostep.CodeForm(request.POST or None, device=device)
    if form.is_valid():
        if active:
            twostep.turn_off(user)
            messages.success(request, _("Two-step sign-in is off."))
        else:
            device.refresh_from_db()
            django_otp.login(request, device)
            messages.success(request, _("Two-step sign-in is on."))
        return redirect("wagtailadmin_home")
    context: dict[str, Any] = {"form": form, "active": active}
    if not active:
        context |= {"qr": twostep.qr_code(device), "key": twostep.typed_key(device)}
    return render(request, "staff/second_step.html", context)
