"""How a money action ends: back where it began with a message, or on its form with the fault."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from wagtail.admin import messages

from booking.models import Reservation
from festivals.refusals import Refusal


def reservation_url(reservation: Reservation) -> str:
    return reverse("desk:reservation", args=[reservation.pk])


def back_url(request: HttpRequest, reservation: Reservation | None = None) -> str:
    given = request.POST.get("next", "")
    ours = given.startswith("/admin/") and given.isprintable()
    if ours and url_has_allowed_host_and_scheme(given, None):
        return given
    return reservation_url(reservation) if reservation else "/admin/"


def one_click(request: HttpRequest, act: Callable[[], object], done: str) -> HttpResponse:
    try:
        act()
        messages.success(request, done)
    except Refusal as refusal:
        messages.error(request, refusal.message.for_staff())
    return redirect(back_url(request))


def with_form(
    request: HttpRequest,
    reservation: Reservation,
    form: forms.Form,
    act: Callable[[dict[str, Any]], str],
    *,
    title: str,
    explanation: str = "",
) -> HttpResponse:
    """`act` takes the form's values, and gives the message for its success."""
    back = back_url(request, reservation)
    if form.is_valid():
        try:
            messages.success(request, act(form.cleaned_data))
            return redirect(back)
        except Refusal as refusal:
            if refusal.field not in form.fields:
                messages.error(request, refusal.message.for_staff())
                return redirect(back)
            form.add_error(refusal.field, refusal.message.for_staff())
    context = {"form": form, "title": title, "explanation": explanation, "back": back}
    return render(request, "money/form.html", context | {"reservation": reservation})
