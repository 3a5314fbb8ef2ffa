"""The booking and change forms. Submitting one only opens a review."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse, QueryDict
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods

from booking.actions.reviews import find_review, review_booking, review_change
from booking.actors import Actor
from booking.guests.lookup import by_token
from booking.models import Review
from booking.ordering.orders import Change, Wishes
from booking.stock.purchases import bought
from cms.guest.order_fields import decoded, follow_link, link_query, take_up
from cms.guest.order_form import OrderForm
from cms.guest.pages import (
    guest_at,
    page,
    page_path,
    part,
    private_view,
    public_view,
    reservation_path,
)
from cms.guest.showcase import why_not_selling
from cms.guest.views.review import show_review
from cms.guest.views.takeaway import change_order
from cms.guest.views.waitlist import waitlist_form
from cms.order_fields import as_booked, fill, read
from festivals.catalog import Catalog
from festivals.refusals import Refusal

_methods = require_http_methods(["GET", "HEAD", "POST"])


@csrf_exempt  # a review changes nothing, so booking needs no cookie until it is confirmed
@_methods
@gzip_page
@public_view
def book(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    if catalog.takeaway_only:
        return HttpResponseRedirect(f"{page_path(catalog)}takeaway/")
    if closed := why_not_selling(catalog):
        return page(request, "not_open", catalog, closed=closed)
    form = OrderForm(_typed(request, catalog, {}), catalog=catalog, whole=not _in_passing(request))
    if request.method != "POST" or "use" in request.POST or "wishes" in request.POST:
        form.suggest()
    response = _answer(request, form)
    response["Cache-Control"] = "private, no-cache"
    return response


@csrf_exempt  # the address is the secret, and a review changes nothing
@_methods
@private_view
def change(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    reservation = by_token(token)
    if not reservation.upcoming:
        raise reservation.refuse_as_it_stands()
    if reservation.is_takeaway:
        return change_order(request, reservation)
    catalog, quote = reservation.catalog, bought(reservation)
    typed = _typed(request, catalog, {"setId": ""} | as_booked(catalog, quote))
    form = OrderForm(
        typed, catalog=catalog, reservation=reservation, whole=not _in_passing(request)
    )
    manage = reservation_path(reservation)
    return _answer(request, form, reservation=reservation, before=quote, manage=manage)


def _in_passing(request: HttpRequest) -> bool:
    """The page's script is asking what the choices come to, and the form stays as it is."""
    return request.POST.get("intent") in ("total", "selection")


def _typed(request: HttpRequest, catalog: Catalog, initial: dict[str, object]) -> QueryDict:
    if request.method != "POST":
        typed = QueryDict(mutable=True)
        fill(typed, initial)
        if "review" in request.GET:
            take_up(catalog, typed, find_review(request.GET["review"]).wishes)
        follow_link(catalog, typed, request.GET)
        return typed
    typed = request.POST.copy()
    if when := typed.get("when"):
        typed["date"], _, typed["sitting"] = when.partition("/")
    if "use" in typed:  # the button of an alternative
        follow_link(catalog, typed, QueryDict(typed.get("use", "")[:500]))
    if "wishes" in typed:  # what the guest's agent asked about
        take_up(catalog, typed, decoded(Wishes, typed.get("wishes", "")).as_json())
    return typed


def _answer(request: HttpRequest, form: OrderForm, **context: object) -> HttpResponse:
    intent = request.POST.get("intent", "")
    if (not form.whole or "wishes" in form.typed) and "suggested" in form.typed:
        context["resuggested"] = form.suggest_set()
    try:
        if intent == "review":
            return show_review(request, _review(form, guest_at(request)), form.reservation)
        if intent == "wait":
            return waitlist_form(request, form.catalog, form.order())
    except Refusal as refusal:
        form.refusal = form.objection = refusal
    else:
        form.rearrange(intent)
        if not form.reservation or request.POST or request.GET:  # else nothing has changed yet
            form.price()
    if intent == "selection":
        return JsonResponse(form.selection())
    if intent == "total":
        response = HttpResponse(part("order_live", form=form, catalog=form.catalog, **context))
    else:
        context |= {"form": form, "intent": intent, "turned": "turn" in request.POST}
        response = page(request, "order", form.catalog, status=form.status, **context)
    if request.method == "POST":
        response["HX-Replace-Url"] = f"{request.path}?{link_query(form.catalog, form.typed)}"
    return response


def _review(form: OrderForm, actor: Actor) -> Review:
    if form.reservation:
        return review_change(form.reservation, read(Change, form.typed), actor=actor)
    return review_booking(form.catalog, form.order(), actor=actor)
