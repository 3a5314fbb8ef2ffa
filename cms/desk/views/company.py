"""The company that pays for a booking, and its quotations and pro-formas."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from wagtail.admin import messages

from booking.actions.issue_paper import email_paper, issue_paper
from booking.actions.set_company import Billing, set_company
from booking.messages.papers import paper_chat_url, paper_url
from booking.models import Company, Reservation
from booking.models.money import Paper
from booking.ordering.inputs import parse_form
from booking.payments.papers import TITLES, why_not_to_pay
from cms.desk.wording import said
from cms.staff.access import actor_of, requires
from cms.staff.roles import WORK_DESK
from festivals.refusals import Refusal

_FIELDS = {
    "company": "name",
    "registration": "registration",
    "address": "address",
    "taxNumber": "tax_number",
    "orderNumber": "order_number",
    "dueOn": "due_on",
}


@requires(WORK_DESK)
def company(request: HttpRequest, pk: int) -> HttpResponse:
    reservation, error = get_object_or_404(Reservation, pk=pk), ""
    known, papers = Company.objects.filter(reservation=pk).first(), reservation.papers.all()
    typed = {name: str(getattr(known, field, "") or "") for name, field in _FIELDS.items()}
    if "send" in request.POST:
        for paper in papers:
            if paper.number == request.POST["send"] and reservation.email:
                email_paper(paper)
                messages.success(
                    request, _("%(number)s is being emailed.") % {"number": paper.number}
                )
        return redirect("desk:company", pk)
    if request.method == "POST":
        typed = {name: request.POST.get(name, "") for name in _FIELDS}
        try:
            _save(request, pk, {name: value for name, value in typed.items() if value.strip()})
        except Refusal as refusal:
            error = said(refusal)
        else:
            return redirect("desk:company", pk)
    rows = [(x, TITLES[x.kind], paper_url(x), paper_chat_url(x), why_not_to_pay(x)) for x in papers]
    context = {"reservation": reservation, "typed": typed, "error": error, "papers": rows[::-1]}
    return render(request, "desk/company.html", context)


def _save(request: HttpRequest, pk: int, given: dict[str, str]) -> None:
    actor, kind = actor_of(request), request.POST.get("issue", "")
    set_company(
        reservation_id=pk, billing=parse_form(Billing, given) if given else None, actor=actor
    )
    if kind in Paper.Kind.values:
        paper = issue_paper(reservation_id=pk, kind=Paper.Kind(kind), actor=actor)
        messages.success(request, _("%(number)s is ready.") % {"number": paper.number})
    else:
        messages.success(request, _("Saved."))
