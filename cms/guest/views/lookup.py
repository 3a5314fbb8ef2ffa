"""Finding one's reservation without its link."""

import json

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from booking.actions.request_links import mail_links
from booking.guests.lookup import by_reference
from booking.ordering.inputs import Input, Key, parse_form
from cms.guest.forms import Form
from cms.guest.pages import page, private_view, reservation_path
from festivals.catalog import Catalog
from festivals.refusals import Refusal
from tenants.addresses import client_address


class Lookup(Input):
    reference: Key | None = None
    phone: Key


@csrf_exempt  # it acts for no session, and tells another site nothing
@require_http_methods(["GET", "HEAD", "POST"])
@private_view
def lookup(request: HttpRequest, catalog: Catalog) -> HttpResponse:
    if request.method != "POST":
        typed = QueryDict(mutable=True)
        reference = typed["reference"] = request.GET.get("ref", "")[:40]
        selection = json.dumps({"reference": reference} if reference else {})
        return page(request, "lookup", catalog, form=Form(typed), selection=selection)
    form, address = Form(request.POST), client_address(request)
    try:
        asked = parse_form(Lookup, form.values("reference", "phone"))
        if asked.reference:
            found = by_reference(
                catalog, reference=asked.reference, phone=asked.phone, address=address
            )
            return HttpResponseRedirect(reservation_path(found), status=303)
        mail_links(catalog, phone=asked.phone, address=address)
    except Refusal as refusal:
        form.refusal = refusal
    return page(request, "lookup", catalog, status=form.status, form=form, mailed=not form.refusal)
