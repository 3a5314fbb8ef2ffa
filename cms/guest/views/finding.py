"""Find a table: `findTables` as a page at the platform's own address."""

from itertools import islice

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from booking.guests.links import page_url
from booking.ordering.inputs import parse_form
from booking.planning.listings import CURRENCIES, find_tables
from cms.guest.forms import Form
from cms.guest.order_form import USUAL_PARTY
from cms.guest.summary import choice
from festivals.dietary import DIETARY_TEXT
from festivals.refusals import Refusal
from webmcp.tools.finding import Search

A_PAGE = 20


@require_safe
@gzip_page
def tables(request: HttpRequest) -> HttpResponse:
    form, context = Form(request.GET.copy()), {}
    if "partySize" not in form.typed:
        form.typed["partySize"] = str(USUAL_PARTY)
    else:
        try:
            context = _found(form)
        except Refusal as refusal:
            form.refusal = refusal
    context |= {"form": form, "currencies": CURRENCIES, "diets": DIETARY_TEXT}
    context["ticked"] = form.typed.getlist("dietary")
    return render(request, "guest/tables.html", context, status=form.status)


def _found(form: Form) -> dict[str, object]:
    values = form.values("partySize", "date", "currency", "query", "offset")
    currency = form.typed.get("currency", "")
    values["maxTotal"] = form.budget(currency if currency in CURRENCIES else CURRENCIES[0])
    search = parse_form(Search, values | {"dietary": form.typed.getlist("dietary")})
    found = list(islice(find_tables(search), search.offset, search.offset + A_PAGE + 1))
    carried = {"partySize": search.party_size, "dietary": search.dietary}
    return {
        "searched": True,
        "places": [
            (catalog, page_url(catalog, "book/"), choice(catalog, option.as_json() | carried))
            for catalog, option in found[:A_PAGE]
        ],
        "following": search.offset + A_PAGE if found[A_PAGE:] else None,
    }
