"""A family's answers: to an invitation, and to whether it would like its table next year."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_http_methods, require_POST

from booking.actions.decline_invitation import decline_invitation
from booking.actions.keep_table import keep_table, visit_to_repeat
from booking.actors import GUEST
from booking.guests.lookup import by_token
from cms.guest.pages import page, private_view, reservation_path
from festivals.catalog import Catalog


@require_POST
@private_view
def decline(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    reservation = by_token(token)
    decline_invitation(reservation_id=reservation.pk, actor=GUEST)
    return HttpResponseRedirect(reservation_path(reservation), status=303)


@require_http_methods(["GET", "HEAD", "POST"])
@private_view
def next_year(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    reservation = by_token(token)
    if (answer := request.POST.get("keep")) in ("yes", "no"):
        keep_table(reservation, wanted=answer == "yes")
        return HttpResponseRedirect(request.path, status=303)
    kept = visit_to_repeat(reservation).keep_table
    return page(request, "next_year", reservation.catalog, host=reservation.name, answer=kept)
