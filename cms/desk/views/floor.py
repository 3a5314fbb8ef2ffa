"""Naming the tables on the floor."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from wagtail.admin import messages

from booking.desk.models import NamedTable
from booking.desk.named_tables import name_tables, read_names
from cms.desk.festival import catalog_named, chosen_catalog, screen
from cms.desk.wording import said
from cms.staff.access import requires
from cms.staff.roles import EDIT_FESTIVALS
from festivals.refusals import Refusal


@requires(EDIT_FESTIVALS)
def table_names(request: HttpRequest) -> HttpResponse:
    posted, error = request.method == "POST", ""
    catalog = catalog_named(request.POST.get("of", "")) if posted else chosen_catalog(request)
    if catalog is None:
        return screen(request, "table_names", None)
    if posted:
        typed = {key: request.POST.get(f"names-{key}", "") for key in catalog.seatings}
        try:
            name_tables(catalog.outlet.pk, {key: read_names(text) for key, text in typed.items()})
        except Refusal as refusal:
            error = said(refusal)
        else:
            messages.success(request, _("The tables' names are saved."))
            return redirect("desk:table_names")
    else:
        tables = list(NamedTable.objects.filter(outlet=catalog.outlet))
        typed = {
            key: ", ".join(table.name for table in tables if table.seating_key == key)
            for key in catalog.seatings
        }
    rows = [(seating, typed[key]) for key, seating in catalog.seatings.items()]
    return screen(request, "table_names", catalog, rows=rows, error=error)
