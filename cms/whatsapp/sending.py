"""The To send list, and what the desk does about a message or a reply."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from wagtail.admin import messages

from booking.desk import to_send
from booking.messages.channels import whatsapp_is_connected
from booking.messages.wording import Notice
from booking.models import Message, Reply, Reservation
from cms.money.views.outcomes import back_url, one_click
from cms.staff.access import actor_of, requires
from cms.staff.roles import WORK_DESK
from festivals.refusals import Refusal


@requires(WORK_DESK)
@require_safe
def waiting(request: HttpRequest) -> HttpResponse:
    tasks = to_send.to_send()
    context = {
        "tasks": tasks,
        "count": to_send.listed().count(),
        "reasons": to_send.reasons(tasks),
        "lately": to_send.sent_lately(),
        "connected": whatsapp_is_connected(),
    }
    return render(request, "whatsapp/to_send.html", context)


@requires(WORK_DESK)
@require_POST
def send(request: HttpRequest, pk: int, notice: str) -> HttpResponse:
    """The message is written on the tap, so it is true even from a page an hour old."""
    reservation = get_object_or_404(Reservation, pk=pk)
    try:
        url = to_send.send_by_hand(
            reservation_id=pk,
            notice=_known(notice),
            from_list="listed" in request.POST,
            actor=actor_of(request),
        )
    except Refusal as refusal:
        messages.error(request, refusal.message.for_staff())
        return redirect(back_url(request, reservation))
    return redirect(url)


@requires(WORK_DESK)
@require_POST
def told(request: HttpRequest, pk: int, notice: str) -> HttpResponse:
    get_object_or_404(Reservation, pk=pk)
    kind = _known(notice)
    return one_click(
        request,
        lambda: to_send.mark_told(reservation_id=pk, notice=kind, actor=actor_of(request)),
        _("Marked as done."),
    )


@requires(WORK_DESK)
@require_POST
def unsent(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Message, pk=pk)
    return one_click(request, lambda: to_send.put_back(pk), _("It is back in the list."))


@requires(WORK_DESK)
@require_POST
def answered(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Reply, pk=pk)
    return one_click(request, lambda: to_send.finish_reply(pk), _("Marked as done."))


def _known(notice: str) -> Notice:
    if notice not in Notice:
        raise Http404
    return Notice(notice)
