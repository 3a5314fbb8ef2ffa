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
from festivals.refusals import Question, Refusal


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


def answers(request: HttpRequest) -> list[str]:
    """Every answer given so far, since one form may raise several questions in turn."""
    return request.POST.getlist("answer")


def with_form(
    request: HttpRequest,
    reservation: Reservation,
    form: forms.Form,
    act: Callable[[dict[str, Any]], str],
    *,
    title: str,
    explanation: str = "",
) -> HttpResponse:
    """`act` takes the form's values, and gives the message for its success.

    If it raises a question, the form is shown again with a button for each answer.
    """
    back, question = back_url(request, reservation), None
    if form.is_valid():
        try:
            messages.success(request, act(form.cleaned_data))
            return redirect(back)
        except Question as asked:
            question = asked
        except Refusal as refusal:
            if refusal.field not in form.fields:
                messages.error(request, refusal.message.for_staff())
                return redirect(back)
            form.add_error(refusal.field, refusal.message.for_staff())
    context = {"form": form, "title": title, "explanation": explanation, "back": back}
    context |= {"reservation": reservation, "question": question, "answered": answers(request)}
    return render(request, "money/form.html", context)
