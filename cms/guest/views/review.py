"""A review: as a page, in the page's dialog, or answered as JSON."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse, QueryDict
from django.middleware.csrf import get_token
from django.utils.crypto import constant_time_compare
from django.utils.timezone import now
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from booking.actions import reviews
from booking.actions.verify import FIELD, Proof
from booking.guests.codes import live_codes
from booking.guests.links import holders_mark, lookup_token, token_in_hand
from booking.models import Reservation, Review
from booking.ordering.cautions import unmet_needs
from booking.ordering.inputs import invalid
from booking.stock.purchases import bought
from cms.guest.forms import Form
from cms.guest.holders import marks_of, remember_link
from cms.guest.pages import page, page_path, part, private_view, reservation_path, wants_json
from cms.guest.remembered import forgetting, recalled, remembering
from cms.guest.summary import choice, facts
from festivals.catalog import Catalog
from festivals.refusals import Code, Refusal
from festivals.text import Text
from tenants.addresses import client_address
from tenants.middleware import acts_once

_CONTACT = ("name", "phone", "email", "whatsapp", "agree")
_AFTERWARDS = {"book": "confirmation/", "change": "?changed", "cancel": ""}
_CONFIRMED_ELSEWHERE = Text(
    "This was confirmed already. The guest is sent the link to the booking.",
    "此项已经确认。订位链接会发送给客人。",
)


def _path(review: Review) -> str:
    return f"{page_path(review.catalog)}review/{review.token}/"


def show_review(request: HttpRequest, review: Review, own: Reservation | None) -> HttpResponse:
    """Send the guest to a review that their own form has just opened."""
    address = _path(review) + (f"?r={token_in_hand(own)}" if own else "")
    if "HX-Request" in request.headers:
        return trigger_client_event(HttpResponse(status=204), "review", {"url": address})
    return HttpResponseRedirect(address, status=303)


@acts_once
@require_http_methods(["GET", "HEAD", "POST"])
@private_view
def review_view(request: HttpRequest, _: Catalog, token: str) -> HttpResponse:
    review, form = reviews.find_review(token), Form(request.POST)
    try:
        outcome = _post(request, review, form) if request.method == "POST" else None
        if review.state == Review.State.CONFIRMED:
            outcome = reviews.outcome(review, browser=_browser(request))
        elif outcome is None:
            reviews.require_open(review)
    except Refusal as refusal:
        form.refusal = refusal
        return remembering(request, _refused(request, review, form))
    if outcome:
        response = forgetting(request, _confirmed(request, outcome))
        if outcome.mine and isinstance(outcome, reviews.Outcome):
            remember_link(request, response, outcome.reservation.token)
        return response
    return _shown(request, review, Form(QueryDict(urlencode(review.prefill)) or recalled(request)))


def _browser(request: HttpRequest) -> str:
    """The CSRF cookie is a secret that one browser alone has."""
    return str(request.META.get("CSRF_COOKIE", ""))


def _proof(request: HttpRequest, review: Review) -> Proof:
    marks = [*marks_of(request), holders_mark(_own_token(request, review))]
    press = "" if wants_json(request) else request.POST.get("csrfmiddlewaretoken", "")
    return Proof(marks, request.POST.get(FIELD, ""), press)


def _post(
    request: HttpRequest, review: Review, form: Form
) -> reviews.Outcome | reviews.Queued | None:
    if review.state == Review.State.CONFIRMED:
        return None
    if "confirm" in request.POST:
        reviews.require_open(review)
        contact = form.contact(review.catalog) if review.is_new else None
        return reviews.confirm(
            review.token,
            contact=contact,
            browser=_browser(request),
            address=client_address(request),
            proof=_proof(request, review),
        )
    if "decline" not in request.POST:
        raise invalid("confirm", "Press the button to confirm.", "请按确认键。")
    reviews.decline(review.token)
    review.refresh_from_db()
    return None


def _confirmed(request: HttpRequest, outcome: reviews.Outcome | reviews.Queued) -> HttpResponse:
    review, result = outcome.review, outcome.as_result()
    if wants_json(request):
        return JsonResponse(result)
    if not outcome.mine:
        return _shown(request, review, Form(), result, ended=_CONFIRMED_ELSEWHERE, back="")
    if isinstance(outcome, reviews.Queued):
        following = f"{page_path(review.catalog)}waitlist/{outcome.entry.token}/"
    else:
        following = reservation_path(outcome.reservation) + _AFTERWARDS[review.kind]
    if "dialog" in request.GET:
        return JsonResponse({"result": result, "next": following})
    return HttpResponseRedirect(following, status=303)


def _refused(request: HttpRequest, review: Review, form: Form) -> HttpResponse:
    assert form.refusal is not None
    refusal, result = form.refusal, form.refusal.as_result()
    if wants_json(request):
        return JsonResponse(result, status=form.status)
    back = _way_back(request, review)
    if "decline" in request.POST and "dialog" not in request.GET:
        return HttpResponseRedirect(back, status=303)
    if fresh := refusal.details.get("confirmUrl"):
        return _shown(request, reviews.find_review(fresh.split("/")[-2]), form, result)
    mistyped = refusal.code == Code.INVALID_INPUT and refusal.field in (*_CONTACT, "confirm")
    if mistyped or refusal.field == FIELD:
        return _shown(request, review, form)
    alternatives = [choice(review.catalog, each) for each in refusal.alternatives]
    ended = {"ended": refusal.message, "alternatives": alternatives if "review=" in back else []}
    return _shown(request, review, form, result, back=back, **ended)


def _own_token(request: HttpRequest, review: Review) -> str:
    """The reservation's token, if this guest came with it. A review never gives it away."""
    given = request.GET.get("r", "")
    if not (given and (reservation := review.reservation)):
        return ""
    either = (reservation.token, lookup_token(reservation))
    return given if any(constant_time_compare(given, each) for each in either) else ""


def _verification(request: HttpRequest, review: Review, form: Form) -> str:
    """Whether a code is `needed` to confirm it, or has been `sent`."""
    reservation = review.reservation
    if reservation is None or _proof(request, review).holds_link_of(reservation):
        return ""
    return "sent" if FIELD in form.errors or live_codes(reservation).exists() else "needed"


def _way_back(request: HttpRequest, review: Review) -> str:
    """The form that the review came from, filled in as it was."""
    home = page_path(review.catalog)
    if review.is_new:
        form = "takeaway" if review.proposal.quote.is_takeaway else "book"
        return f"{home}{form}/?review={review.token}"
    if not (token := _own_token(request, review)):
        return f"{home}find/"
    form = f"change/?review={review.token}" if review.kind == Review.Kind.CHANGE else ""
    return f"{home}r/{token}/{form}"


def _shown(
    request: HttpRequest,
    review: Review,
    form: Form,
    result: dict[str, Any] | None = None,
    **context: Any,
) -> HttpResponse:
    """The review itself. A `result` ends the call of an agent that waits on the dialog."""
    catalog, quote = review.catalog, review.proposal.quote
    changed = review.reservation if review.kind == Review.Kind.CHANGE else None
    before = bought(changed) if changed and "ended" not in context else None
    token = _own_token(request, review)
    context |= {
        "review": review,
        "form": form,
        "verification": _verification(request, review, form),
        "action": _path(review) + (f"?r={token}" if token else ""),
        "seconds": str(max(0, int((review.expires_at - now()).total_seconds()))),
        "proposal": review.proposal,
        "quote": quote,
        "before": before,
        "facts": facts(catalog, quote, before),
        "unmet": unmet_needs(quote),
        "refunds": quote.terms.refund_text(),
        "menu_deadline": quote.terms.menu_deadline(quote.starts_at),
    }
    if "dialog" in request.GET:
        html = part("review", catalog=catalog, csrf_token=get_token(request), **context)
        return JsonResponse({"html": html, "result": result})
    return page(request, "review", catalog, status=form.status, **context)
