"""Moving a booking to a sister outlet."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from wagtail.admin import messages

from booking.actions.look_elsewhere import nearest_time
from booking.actions.move_outlet import Destination, move_outlet, propose_move
from booking.models import Reservation
from booking.ordering.inputs import parse_form
from cms.desk.order_form import Decisions
from cms.desk.wording import said
from cms.staff.access import actor_of, requires
from cms.staff.roles import WORK_DESK
from festivals.refusals import Refusal
from festivals.sisters import sisters_of


@requires(WORK_DESK)
def move(request: HttpRequest, pk: int) -> HttpResponse:
    """Each sending shows the price. It moves only at the price, and to the place, last shown."""
    reservation, typed = get_object_or_404(Reservation, pk=pk), request.POST or request.GET
    sisters = {str(each.festival.pk): each for each in sisters_of(reservation.catalog)}
    if not sisters:
        return redirect("desk:reservation", pk)
    there = sisters.get(typed.get("to", "")) or next(iter(sisters.values()))
    times = there.windows if reservation.is_takeaway else there.day_sittings
    asked = (each for key, each in times.items() if str(key) == typed.get("when"))
    when = next(asked, None) or nearest_time(there, reservation.when)
    chosen = typed.get("setId", ""), typed.get("seatingType", "")
    to = Destination(there.festival.pk, when.pk if when else 0, *chosen)
    proposal, shown, error = None, "", ""
    try:
        reason = parse_form(Decisions, {"reason": typed.get("reason", "")}).reason
        actor, revision = actor_of(request, override=reason), reservation.revision
        proposal = propose_move(reservation, to, actor=actor)
        shown = f"{to} {revision} {proposal.quote.total} {proposal.refund}"
        if "move" in request.POST and request.POST["move"] == shown:
            move_outlet(reservation, to, agreed=proposal, revision=revision, actor=actor)
            words = {"outlet": there.outlet.title.for_staff()}
            messages.success(request, _("The booking is now at %(outlet)s.") % words)
            return redirect("desk:reservation", pk)
        if "move" in request.POST:
            error = _(
                "Nothing was moved yet, as the choices or the sums changed. Check them again."
            )
    except Refusal as refusal:
        proposal, error = None, said(refusal)
    context: dict[str, object] = {
        "reservation": reservation,
        "sisters": sisters.values(),
        "there": there,
    }
    context |= {"times": times.values(), "when": when, "typed": typed.dict(), "error": error}
    return render(request, "desk/move.html", context | {"proposal": proposal, "shown": shown})
