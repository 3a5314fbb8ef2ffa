"""A person's own name, language, password and second step."""

from typing import Any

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
    """It takes a code to turn it on, to turn it off, or to get new recovery codes."""
    form, action = twostep.CodeForm(request), request.POST.get("action")
    if form.is_valid():
        if form.setting_up or action == "renew":
            codes = form.new_recovery_codes()
            return render(request, "staff/recovery_codes.html", {"codes": codes})
        if action == "off":
            twostep.turn_off(user_of(request))
            messages.success(request, _("Two-step sign-in is off."))
        return redirect("staff_second_step")
    return render(request, "staff/second_step.html", {"form": form})
