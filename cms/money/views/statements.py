"""Sending the bank's statement, confirming its matches, and undoing one."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from wagtail.admin import messages

from booking.actions.unmatch_line import unmatch_line
from booking.desk.awaiting import awaiting_payment
from booking.models import BankLine, Reservation, Statement
from booking.statements import uploads
from booking.statements.matching import Plan, Verdict
from cms.books.forms import AnswersForm, StatementForm
from cms.money.statement_page import ON_A_PAGE, sections
from cms.money.views.outcomes import with_form
from cms.staff.access import actor_of, requires
from cms.staff.roles import OVERRIDE_RULES, VIEW_REPORTS

_MATCHED_ON_A_PAGE = 30


@requires(VIEW_REPORTS)
def statements(request: HttpRequest) -> HttpResponse:
    form = StatementForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        file = form.cleaned_data["file"]
        sent = Statement(name=file.name, content=file.read(), language=get_language() or "en")
        uploads.begin(sent)
        return redirect("money:statement", sent.pk)
    matched = BankLine.objects.exclude(payment=None).select_related("payment__reservation")
    newest = Paginator(matched.order_by("-matched_at", "-id"), _MATCHED_ON_A_PAGE)
    context = {
        "form": form,
        "unfinished": Statement.objects.only("name", "created_at").order_by("-id"),
        "matched": newest.get_page(request.GET.get("p")),
    }
    return render(request, "money/statements.html", context)


@requires(VIEW_REPORTS)
def statement(request: HttpRequest, pk: int) -> HttpResponse:
    sent = get_object_or_404(Statement.objects.defer("content", "plan"), pk=pk)
    working = sent.state == Statement.State.WORKING
    if "progress" in request.GET:
        return HttpResponse(str(sent.percent) if working else "", "text/plain")
    plan = uploads.plan_of(sent)
    form = AnswersForm(sent.reading.get("questions", []), request.POST or None)
    if request.method == "POST":
        return _act(request, sent, plan, form)
    context = {"statement": sent, "working": working, "found": sent.reading}
    if not working:
        bookings = Reservation.objects.all()
        owing = awaiting_payment(bookings) if sent.plan else []
        spoken_for = plan.having(Verdict.SURE, Verdict.LIKELY)
        expected = {item.suggestions[0].match.reservation_id for item in spoken_for}
        left = [each for each in owing if each.reservation.pk not in expected]
        context |= sections(sent, plan, bookings, request.GET.get("p"))
        context |= {"asked": form.groups(), "owing": left[:ON_A_PAGE], "owing_count": len(left)}
    return render(request, "money/statement.html", context)


def _act(request: HttpRequest, sent: Statement, plan: Plan, form: AnswersForm) -> HttpResponse:
    posted = request.POST
    as_seen = posted.get("version") == str(sent.version) and form.is_valid()
    if as_seen and "finish" in posted and uploads.finish(sent, sent.version):
        messages.success(request, _("The statement is finished, and its file is deleted."))
        return redirect("money:statements")
    going = as_seen and uploads.go_on(
        sent,
        sent.version,
        ticked=_ticked(sent, plan, posted),
        record="confirm" in posted,
        named=_named(plan, posted),
        answered=form.answered(),
        by=actor_of(request).name,
    )
    if not going:
        messages.warning(request, _("This statement has changed since you opened it. Look again."))
    elif "confirm" in posted and form.answered():
        messages.warning(request, _("Nothing is recorded yet, as you changed how it is read."))
    return redirect("money:statement", sent.pk)


def _ticked(sent: Statement, plan: Plan, posted: QueryDict) -> dict[str, str]:
    """What staff changed on this page. Lines on other pages stay as they were."""
    changed = {}
    for item in plan.items:
        marks = {str(n): each.mark for n, each in enumerate(item.suggestions)}
        chosen = posted.get(f"pick-{item.credit.key}")
        if chosen is not None and marks.get(chosen) != marks.get(str(item.picked(sent.ticked))):
            changed[item.credit.key] = marks.get(chosen, "")
    return changed


def _named(plan: Plan, posted: QueryDict) -> dict[str, str]:
    typed = {item.credit.key: posted.get(f"named-{item.credit.key}") for item in plan.items}
    return {
        key: "".join(filter(str.isprintable, text[:40])).strip()
        for key, text in typed.items()
        if text is not None
    }


@requires(OVERRIDE_RULES)
def unmatch(request: HttpRequest, pk: int) -> HttpResponse:
    line = get_object_or_404(BankLine.objects.exclude(payment=None), pk=pk)
    payment = line.payment
    assert payment
    reservation = payment.reservation

    def act(_values: dict[str, Any]) -> str:
        unmatch_line(pk, payment, actor=actor_of(request))
        uploads.look_again()
        return _("The match is undone. That line can be matched again from its statement.")

    explanation = _(
        "%(sum)s no longer counts as paid, and the guest is sent a correction. The booking stays, "
        "with its deposit due."
    )
    if not line.entered:
        explanation = _("The payment of %(sum)s was recorded before it was matched, and stays.")
    return with_form(
        request,
        reservation,
        forms.Form(request.POST if request.method == "POST" else None),
        act,
        title=_("Undo the match"),
        explanation=explanation % {"sum": reservation.catalog.money(payment.amount)},
    )
