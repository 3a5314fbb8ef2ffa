"""“Needs attention”: its panel on the home, its own page, and the actions that are not money."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from wagtail.admin.ui.components import Component

from booking.actions.extend_hold import extend_hold
from booking.actions.keep_refunded import keep_refunded
from booking.desk import attention
from booking.models import Reservation, StrayPayment, Task
from cms.money.views.outcomes import answers, one_click, with_form
from cms.staff.access import actor_of, requires
from cms.staff.roles import WORK_DESK

ON_THE_HOME, ON_A_PAGE = 6, 30


class AttentionPanel(Component):
    name = "needs_attention"
    order = 50
    template_name = "money/attention_panel.html"

    class Media:
        css = {"all": ["money/money.css"]}

    def get_context_data(self, parent_context: Any) -> dict[str, Any]:
        matters = attention.needs_attention()
        return {
            "request": parent_context["request"],
            "csrf_token": parent_context["csrf_token"],
            "matters": matters[:ON_THE_HOME],
            "count": len(matters),
        }


@requires(WORK_DESK)
@require_safe
def everything(request: HttpRequest) -> HttpResponse:
    page = Paginator(attention.needs_attention(), ON_A_PAGE).get_page(request.GET.get("p"))
    return render(request, "money/attention.html", {"matters": page})


@requires(WORK_DESK)
@require_POST
def finish(request: HttpRequest, pk: int) -> HttpResponse:
    task = get_object_or_404(Task, pk=pk)
    if task.kind != Task.Kind.REFUNDED:
        return one_click(request, lambda: attention.finish_task(task), _("Marked as done."))

    def keep(_values: dict[str, Any]) -> str:
        keep_refunded(task, actor=actor_of(request), answers=answers(request))
        return _("The booking is kept.")

    return with_form(request, task.reservation, forms.Form(request.POST), keep, title=_("Keep it"))


@requires(WORK_DESK)
@require_POST
def finish_stray(request: HttpRequest, pk: int) -> HttpResponse:
    stray = get_object_or_404(StrayPayment, pk=pk)
    return one_click(request, lambda: attention.finish_task(stray), _("Marked as done."))


@requires(WORK_DESK)
@require_POST
def more_time(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Reservation, pk=pk)
    return one_click(
        request,
        lambda: extend_hold(reservation_id=pk, actor=actor_of(request)),
        _("The table is held for another day."),
    )


@requires(WORK_DESK)
@require_POST
def job(request: HttpRequest, pk: int) -> HttpResponse:
    troubled = attention.troubled_jobs().filter(pk=pk)
    if "again" in request.POST:
        return one_click(request, lambda: attention.send_again(troubled), _("Sending it again."))
    return one_click(request, lambda: attention.give_up(troubled), _("Marked as done."))
