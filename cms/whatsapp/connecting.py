"""Connecting the restaurant's own Cloud API account."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST
from wagtail.admin import messages

from booking.messages.whatsapp.account import check_again, connect, disconnect, line_of
from booking.messages.whatsapp.gateway import Line
from booking.messages.whatsapp.templates import TEMPLATES
from booking.models import WhatsAppAccount
from cms.staff.access import requires
from cms.staff.roles import MANAGE_RESTAURANT
from festivals.typed import plain

_SECRETS = ("token", "app_secret")
_STATUSES = {
    "APPROVED": _("Approved"),
    "PENDING": _("Waiting for approval"),
    "REJECTED": _("Rejected"),
    "PAUSED": _("Paused"),
    "": _("Not submitted yet"),
}


class _Pasted(forms.RegexField):
    def to_python(self, value: Any) -> Any:
        return super().to_python(plain(value or ""))


def _id(label: Any, help_text: Any) -> forms.Field:
    invalid = _("An ID has digits only. It is not the phone number itself.")
    return _Pasted(
        r"\A[1-9][0-9]{0,29}\Z",
        label=label,
        help_text=help_text,
        error_messages={"invalid": invalid},
    )


def _secret(label: Any, help_text: Any) -> forms.Field:
    # Given back only to the person who has just typed it, beside a mistake in another field.
    widget = forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)
    invalid = _("Paste all of it, with no spaces.")
    return _Pasted(
        r"\A[!-~]{8,1000}\Z",
        label=label,
        help_text=help_text,
        widget=widget,
        error_messages={"invalid": invalid},
    )


class DetailsForm(forms.Form):
    app_id = _id(_("App ID"), _("In your Meta app, under App settings, Basic."))
    app_secret = _secret(_("App secret"), _("On the same page."))
    business_id = _id(_("WhatsApp Business Account ID"), _("Under WhatsApp, API Setup."))
    number_id = _id(_("Phone number ID"), _("On the same page."))
    token = _secret(_("Access token"), _("A system user's token that never expires."))

    def __init__(self, data: Any, kept: Line | None) -> None:
        self.kept = asdict(kept) if kept else {}
        super().__init__(data, initial={k: v for k, v in self.kept.items() if k not in _SECRETS})
        for name in _SECRETS if kept else ():
            self.fields[name].required = False
            self.fields[name].help_text = _("Leave it empty to keep the one that is stored.")

    def line(self) -> Line:
        return Line(**self.kept | {k: value for k, value in self.cleaned_data.items() if value})


@requires(MANAGE_RESTAURANT)
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    current = WhatsAppAccount.objects.first()
    typed = request.POST if request.method == "POST" else None
    form = DetailsForm(typed, line_of(current) if current else None)
    if form.is_valid():
        connect(form.line())
        return redirect("whatsapp:account")
    context = {
        "account": current,
        "form": form,
        "templates": _templates(current) if current and current.templates else [],
        "stand_in": settings.WHATSAPP_API_BASE,
    }
    response = render(request, "whatsapp/account.html", context)
    checking = current and current.state == current.State.CHECKING and not current.failed_at
    if checking and not form.is_bound:
        response["Refresh"] = "2"
    return response


def _templates(current: WhatsAppAccount) -> list[dict[str, Any]]:
    rows = []
    for template, label in TEMPLATES.items():
        status, reason = current.templates.get(template.name, ("", ""))
        said = _STATUSES.get(status, status.capitalize())
        row = {"label": label, "name": template.name, "status": status, "said": said}
        rows.append(row | {"reason": reason.replace("_", " ").capitalize()})
    return rows


@requires(MANAGE_RESTAURANT)
@require_POST
def check(request: HttpRequest) -> HttpResponse:
    check_again()
    return redirect("whatsapp:account")


@requires(MANAGE_RESTAURANT)
@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    disconnect()
    messages.success(request, _("WhatsApp is disconnected, and its details are deleted."))
    return redirect("whatsapp:account")
