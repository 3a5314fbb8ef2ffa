"""The takeaway shop, and the same form for a change. Submitting one only opens a review."""

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods

from booking.actions.reviews import find_review, review_booking, review_change
from booking.models import Reservation, Review
from booking.ordering.amendments import takeaway_of
from booking.ordering.orders import Change, TakeawayOrder, TakeawayWishes
from booking.stock.purchases import bought
from cms.guest.order_fields import decoded
from cms.guest.pages import guest_at, page, public_view, reservation_path
from cms.guest.shop import ShopForm
from cms.guest.showcase import why_no_takeaway
from cms.guest.views.review import show_review
from cms.order_fields import OFFER_FIELDS
from cms.takeaway_fields import ITEM, fill, read
from festivals.catalog import Catalog
from festivals.refusals import Refusal


@csrf_exempt  # as for tables, a review changes nothing
@require_http_methods(["GET", "HEAD", "POST"])
@gzip_page
@public_view
def shop(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    if closed := why_no_takeaway(catalog):
        return page(request, "takeaway", catalog, closed=closed)
    response = _answer(request, ShopForm(_typed(request, {}), catalog=catalog))
    response["Cache-Control"] = "private, no-cache"
    return response


def change_order(request: HttpRequest, reservation: Reservation) -> HttpResponse:
    catalog, quote = reservation.catalog, bought(reservation)
    typed = _typed(request, takeaway_of(catalog, quote).as_json())
    form = ShopForm(typed, catalog=catalog, reservation=reservation, bought=quote)
    manage = reservation_path(reservation)
    return _answer(request, form, reservation=reservation, before=quote, manage=manage)


def _typed(request: HttpRequest, initial: dict[str, object]) -> QueryDict:
    if request.method == "POST":
        typed = request.POST.copy()
        if "wishes" in typed:  # what the guest's agent asked about
            fill(typed, decoded(TakeawayWishes, typed.get("wishes", "")).as_json())
        return typed
    typed, query = QueryDict(mutable=True), request.GET
    fill(typed, initial)
    if "review" in query:
        fill(typed, find_review(query["review"]).wishes)
    for name in query:
        if name in ("when", *OFFER_FIELDS) or name.startswith(ITEM):
            typed[name] = query.get(name, "")
    return typed


def _answer(request: HttpRequest, form: ShopForm, **context: object) -> HttpResponse:
    intent = request.POST.get("intent", "")
    if intent != "review":
        form.price()
    else:
        try:
            return show_review(request, _review(request, form), form.reservation)
        except Refusal as refusal:
            form.refusal = refusal
    if intent == "selection":
        return JsonResponse(form.selection())
    if intent == "total":
        context |= {"form": form, "catalog": form.catalog}
        response = HttpResponse(render_to_string("guest/takeaway.html#live", context))
    else:
        response = page(request, "takeaway", form.catalog, status=form.status, form=form, **context)
    if request.method == "POST":
        response["HX-Replace-Url"] = f"{request.path}?{form.link_query()}"
    return response


def _review(request: HttpRequest, form: ShopForm) -> Review:
    actor = guest_at(request)
    if form.reservation:
        return review_change(form.reservation, read(Change, form.typed), actor=actor)
    return review_booking(form.catalog, read(TakeawayOrder, form.typed), actor=actor)
