"""Those who have yet to pay, chasing them, and a slip that one of them sent to the desk."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from wagtail.admin import messages

from booking.actions.chase import REST_HOURS, chase
from booking.actions.send_receipt import send_receipt
from booking.desk.awaiting import Totals, awaiting_payment, last_chased
from booking.models import Reservation
from cms.desk.filters import FilterForm
from cms.money.forms import SlipForm
from cms.money.views.outcomes import with_form
from cms.staff.access import actor_of, requires
from cms.staff.roles import VIEW_REPORTS, WORK_DESK
from cms.staff.routes import closed_by_limit

ON_A_PAGE = 100


@requires(WORK_DESK)
def awaiting(request: HttpRequest) -> HttpResponse:
    bookings = Reservation.objects.all()
    if request.method == "POST":
        field = forms.ModelMultipleChoiceField(bookings.only("id"))
        try:
            _chase(request, list(field.clean(request.POST.getlist("parties")[:ON_A_PAGE])))
        except forms.ValidationError:
            messages.error(request, _("Tick the guests to remind."))
        return redirect(request.get_full_path())
    filters = FilterForm(request.GET, "status", "money")
    accounts = awaiting_payment(filters.apply(bookings))
    page = Paginator(accounts, ON_A_PAGE).get_page(request.GET.get("p"))
    chased = last_chased([each.reservation.pk for each in page])
    context = {
        "filters": filters,
        "page": page,
        "rows": [(each, chased.get(each.reservation.pk)) for each in page],
        "totals": Totals.of(accounts),
        "may_match": request.user.has_perm(VIEW_REPORTS)
        and not closed_by_limit(reverse("money:statements")),
    }
    return render(request, "money/awaiting.html", context)


def _chase(request: HttpRequest, parties: list[Reservation]) -> None:
    chased = sum(chase(each.pk, actor=actor_of(request)) for each in parties)
    if chased:
        said = _("Reminders on their way: %(n)s. Any that cannot be sent is listed for the desk.")
        messages.success(request, said % {"n": chased})
    if skipped := len(parties) - chased:
        said = _("Left out, as they have paid or were reminded within %(hours)s hours: %(n)s.")
        messages.warning(request, said % {"n": skipped, "hours": REST_HOURS})


@requires(WORK_DESK)
def attach(request: HttpRequest, pk: int) -> HttpResponse:
    reservation = get_object_or_404(Reservation, pk=pk)

    def act(values: dict[str, Any]) -> str:
        send_receipt(reservation, values["receipt"], actor=actor_of(request))
        return _("The slip is attached, and waits to be checked against the bank.")

    explanation = _(
        "For a slip that the guest sent you, such as by WhatsApp. It keeps the booking from "
        "lapsing, and counts as paid once you confirm it or match it to the bank's statement."
    )
    form = SlipForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    return with_form(
        request, reservation, form, act, title=_("Attach a slip"), explanation=explanation
    )
